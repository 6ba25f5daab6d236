"""The pages of `/rules` that are written from the data."""

from collections.abc import Iterator

from bot.core.markup import with_sign
from bot.games.bodgers.spells import SPELLS, Spell
from bot.games.bodgers.tables import TABLES, Template
from bot.rules.declaration import Topic

_SCHOOLS = {
    "spirit": "Spirit magic",
    "sorcery": "Sorcery",
    "divine": "Divine magic",
    "ritual": "Ritual magic",
}


def _spell_page(spell: Spell) -> Topic:
    facts = [_SCHOOLS[spell.school]]
    if spell.points:
        facts.append(f"{spell.points} point" + "s" * (spell.points > 1))
    else:
        facts.append("intensity n" if spell.school == "sorcery" else "n points")
    facts += ["touch"] * spell.touch + ["needs concentration"] * spell.active
    facts += [f"resisted ({spell.resist})"] * bool(spell.resist)
    each = "" if spell.points else " a point"
    adds = [
        f"{spell.subject if name == 'subject' else name} {with_sign(by)}{each}"
        for name, by in spell.each.items()
    ]
    adds += [f"{name} {with_sign(by)}" for name, by in spell.fixed.items()]
    lines = [", ".join(adds), spell.told(spell.points or None)]
    body = "\n".join(filter(None, lines)) or "The text gives only its name: the GM says the rest."
    return Topic(spell.title, f"{' · '.join(facts)}\n{body}")


def _template_line(name: str, template: Template) -> str:
    facts = [f"age {template.age}", f"{template.points} points", f"skills to {template.limit}"]
    facts += [f"POW {with_sign(template.pow)}"] * bool(template.pow)
    facts += [f"{template.pow_rolls} POW rolls"] * bool(template.pow_rolls)
    return f"**{name}**: {', '.join(facts)}"


def generated() -> Iterator[Topic]:
    rows = [f"{face} {name}" for face, name in enumerate(TABLES.stand_in_locations)]
    yield Topic(
        "Hit locations",
        "The last digit of the attack roll says where it lands. The game's table is lost; this "
        f"**stand-in** is used until a GM supplies one.\n{' · '.join(rows)}",
        "ruling",
        "locations",
    )
    births = [
        f"**{name.title()}**: "
        + ", ".join(
            [f"{stat} {with_sign(by)}" for stat, by in birth.bonus.items()]
            + [f"{stat} ÷ {by}" for stat, by in birth.divisors.items()]
        )
        for name, birth in TABLES.births.items()
    ]
    yield Topic(
        "Making a character",
        "Each stat is two dice + 1, halved; TSM is divided by 4 and ESP by 5.\n"
        + "\n".join(births)
        + "\nEach year past 14 gives 30 improvement points, each worth a week of training: up to "
        "3 a year on one skill, and 3 on magic. A spirit spell's points cost 2, 4, 6 and so on. "
        "An initiate pays 1 POW and 4 points a year, for a yearly POW roll and a week of Ceremony."
        "\n`/bodgers create`, `/bodgers improve`, `/bodgers convert`",
        rule="pow_rolls",
    )
    templates = [_template_line(name, each) for name, each in TABLES.templates.items()]
    yield Topic("Templates", "\n".join([*templates, "Their own skill lists are lost."]))
    yield Topic(
        "Diseases", "\n".join(f"**{name}** takes {stat}" for name, stat in TABLES.diseases.items())
    )
    for school, title in _SCHOOLS.items():
        names = [spell.title for spell in SPELLS.values() if spell.school == school]
        yield Topic(title, ", ".join(names) + ".\nEach has a page of its own.")
    yield from map(_spell_page, SPELLS.values())
