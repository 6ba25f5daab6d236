"""The pages of `/rules` that are written from the tables."""

from collections.abc import Iterable

from bot.core.markup import typeset
from bot.games.twod6.difficulties import table_text
from bot.games.twod6.magic import EP_A_TIER, INSTANT, SAMPLE, TORATA, Range, TorataSpell, Use
from bot.rules.declaration import Topic

_UNITS = {unit.rounds: unit.unit for unit in reversed(INSTANT.durations) if unit.rounds}


def time_text(rounds: int) -> str:
    length = next(length for length in _UNITS if rounds % length == 0)
    return f"{rounds // length} {_UNITS[length]}" + "s" * (rounds != length)


def table_topics() -> list[Topic]:
    difficulties = (
        "The column is the roller's stat + skill + item, held to +0 to +5. The chance is the exact "
        f"one for a bonus in its own column.\n{table_text()}"
    )
    return [
        Topic("Difficulties", difficulties, rule="difficulty"),
        Topic("Sample magic", _sample(), rule="amplifiers"),
        Topic("Sample spells", _sample_spells()),
        Topic("Instant magic", _instant(), rule="schools"),
        *(Topic(f"{spell.name} (Torata)", _torata(spell)) for spell in TORATA),
    ]


def _sample() -> str:
    paces = " · ".join(typeset(f"{pace.name} {pace.bonus:+}") for pace in SAMPLE.paces)
    limits = " · ".join(f"+{row}: {limit}" for row, limit in enumerate(SAMPLE.limits))
    return (
        f"Roll 2d6 + WIL + Spellcasting − the spell's level against DC {SAMPLE.dc}. A level costs "
        "1 XP and doubles every figure of the spell.\n"
        f"**Time** {paces}. Fast Caster cancels the −3, and Faster Caster both (a ruling).\n"
        "**Blood** +1 for each HP, the caster's or a victim's, up to their Spellcasting.\n"
        "**Amplifiers** Items with a `casting` bonus add it.\n"
        f"**Spells known**, by INT: {limits}. They take an hour's meditation a day.\n"
        "Play it with `/2d6 learn` and `/2d6 cast`."
    )


def _sample_spells() -> str:
    lines = [f"**{spell.name}** {spell.does.format(1)}" for spell in SAMPLE.spells]
    doubling = "At level 1. Each figure doubles with every level after it."
    return "\n".join([doubling, *lines, "What a Fireball adds to damage is a ruling."])


def _numbered(title: str, rows: Iterable[str]) -> str:
    return f"**{title}**" + "".join(f"\n`+{at}` {row}" for at, row in enumerate(rows, 1))


def _range(row: Range) -> str:
    return row.name + f" {row.metres:,} m + {row.each_level:,g} a level" * bool(row.metres)


def _instant() -> str:
    durations = (f"1 {row.unit} a level" if row.unit else "Instant" for row in INSTANT.durations)
    areas = (f"{row.people} / {row.radius} m / {row.time}" for row in INSTANT.areas)
    effects = (f"{row.damage} / {row.healing} / {row.other}" for row in INSTANT.effects)
    return "\n".join(
        [
            "Add up one row of each table for the DC, and roll 2d6 + WIL + Spellcasting. A level "
            "is one of Spellcasting.",
            _numbered("Casting time", INSTANT.times),
            _numbered("Range", map(_range, INSTANT.ranges)),
            _numbered(f"Duration, counting up to {INSTANT.most_units} levels", durations),
            _numbered("Area: people / radius / time seen", areas),
            _numbered("Effect: damage / healing / other", effects),
            f"Another school's spell adds {INSTANT.off_school}. One that is Painful to its caster "
            f"costs {INSTANT.painful_ep} EP. An enchantment's bonus is its row. Damage cannot go "
            "anywhere on the planet. The +5 duration and the name of the +6 range are rulings. "
            "Build one with `/2d6 instant`.",
        ]
    )


def _torata(spell: TorataSpell) -> str:
    free = spell.uses[0].does == "shunt"
    costs = " · ".join(f"{tier}" + f" ({EP_A_TIER * tier} EP)" * (not free) for tier in spell.tiers)
    return "\n".join([f"Tiers: {costs}", *(_use(spell, use) for use in spell.uses)])


def _use(spell: TorataSpell, use: Use) -> str:
    facts = ["resisted with Resolve"] * use.resisted + [f"takes {use.takes}"] * bool(use.takes)
    if rounds := use.lasts(1):
        facts.append(f"lasts {time_text(rounds)}" + " a tier" * bool(use.rounds_a_tier))
    lines = [" · ".join([f"**{use.name}**", *facts])]
    if len(use.says) == 1 and not use.tiers:
        return f"{lines[0]}\n{use.says[0]}"
    for tier in spell.tiers_of(use):
        amount = spell.amount(use, tier)
        harm = f" {amount} HP a round." * (use.does == "harm" and amount > 0)
        lines.append(f"`{tier}` {spell.says(use, tier)}{harm}")
    return "\n".join(lines)
