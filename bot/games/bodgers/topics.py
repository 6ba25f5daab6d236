"""The pages of `/rules` that are written from the data."""

from collections.abc import Iterator

from bot.core.message import Message, Text, declared, msg, plural, term
from bot.games.bodgers.magic.spells import SPELLS, Spell
from bot.games.bodgers.tables import TABLES, Birth, Template
from bot.rules.declaration import Topic

_SCHOOLS = {
    "spirit": term("Spirit magic"),
    "sorcery": term("Sorcery"),
    "divine": term("Divine magic"),
    "ritual": term("Ritual magic"),
}


def _page(*lines: Text | None) -> Message:
    return msg("{lines:lines}", lines=filter(None, lines))


def _bonuses(bonuses: dict[str, int]) -> list[Message]:
    return [msg("{name} {by:+}", name=name, by=by) for name, by in bonuses.items() if by]


def _spell_page(spell: Spell) -> Topic:
    any_size = msg("intensity n" if spell.school == "sorcery" else "n points")
    size = plural("{count} point", "{count} points", spell.points) if spell.points else any_size
    facts = [declared(_SCHOOLS[spell.school]), size]
    facts += [msg("touch")] * spell.touch + [msg("needs concentration")] * spell.active
    facts += [msg("instant")] * spell.instant
    facts += [msg("stays until ended (a ruling)")] * spell.endless
    facts += [msg("resisted ({by})", by=spell.resist)] * bool(spell.resist)
    adds = _bonuses({spell.subject if n == "subject" else n: by for n, by in spell.each.items()})
    adds = [each if spell.points else msg("{bonus} a point", bonus=each) for each in adds]
    adds += _bonuses(spell.fixed)
    lines = [msg("{adds}", adds=adds) if adds else None, spell.described(spell.points or None)]
    if not any(lines):
        lines = [msg("The text gives only its name: the GM says the rest.")]
    return Topic(spell.title, _page(msg("{facts:dots}", facts=facts), *lines))


def _birth_line(name: str, birth: Birth) -> Message:
    divisors = [msg("{stat} ÷ {by}", stat=stat, by=by) for stat, by in birth.divisors.items()]
    return msg("**{name}**: {facts}", name=name.title(), facts=_bonuses(birth.bonus) + divisors)


def _template_line(name: str, template: Template) -> Message:
    age, points, limit = template.age, template.points, template.limit
    facts = [msg("age {age}, {points} points, skills to {top}", age=age, points=points, top=limit)]
    facts += _bonuses({"POW": template.pow})
    if template.pow_rolls:
        facts.append(plural("{count} POW roll", "{count} POW rolls", template.pow_rolls))
    return msg("**{name}**: {facts}", name=name, facts=facts)


def generated() -> Iterator[Topic]:
    body = msg(
        "The last digit of the attack roll says where it lands. The game's table is lost; this "
        "**stand-in** is used until a GM supplies one.\n{rows:dots}",
        rows=[f"{face} {name}" for face, name in enumerate(TABLES.stand_in_locations)],
    )
    yield Topic(term("Hit locations"), body, "ruling", "locations")
    body = msg(
        "Each stat is two dice + 1, halved; TSM is divided by 4 and ESP by 5.\n{births:lines}\n"
        "Each year past 14 gives 30 improvement points, each worth a week of training: up to "
        "3 a year on one skill, and 3 on magic. A spirit spell's points cost 2, 4, 6 and so on. "
        "An initiate pays 1 POW and 4 points a year, for a yearly POW roll and a week of Ceremony, "
        "and can turn each POW gained into a point of divine magic for 1 point."
        "\n`/bodgers create`, `/bodgers improve`, `/bodgers convert`",
        births=[_birth_line(*each) for each in TABLES.births.items()],
    )
    yield Topic(term("Making a character"), body, rule="pow_rolls")
    rows = [_template_line(*each) for each in TABLES.templates.items()]
    yield Topic(term("Templates"), _page(*rows, msg("Their own skill lists are lost.")))
    rows = [msg("**{name}** takes {stat}", name=n, stat=s) for n, s in TABLES.diseases.items()]
    yield Topic(term("Diseases"), _page(*rows))
    for school, title in _SCHOOLS.items():
        names = [spell.title for spell in SPELLS.values() if spell.school == school]
        yield Topic(title, msg("{names}.\nEach has a page of its own.", names=names))
    yield from map(_spell_page, SPELLS.values())
