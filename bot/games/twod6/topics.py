"""The pages of `/rules` that are written from the tables."""

from collections.abc import Iterable

from bot.core.message import Message, declared, figures, msg, term
from bot.games.twod6.difficulties import table_text
from bot.games.twod6.spells import tables
from bot.games.twod6.spells.tables import EP_A_TIER, INSTANT, SAMPLE, TORATA, time_text
from bot.rules.declaration import Topic, load

_PAGES = load("bot.games.twod6", "pages.toml", dict[str, str])


def table_topics() -> list[Topic]:
    difficulties = declared(_PAGES["difficulties"], table=table_text())
    spells = (msg("**{spell}** {does}", spell=each, does=each.says(1)) for each in SAMPLE.spells)
    return [
        Topic(term("Difficulties"), difficulties, rule="difficulty"),
        Topic(term("Sample magic"), _sample(), rule="amplifiers"),
        Topic(term("Sample spells"), declared(_PAGES["sample_spells"], spells=spells)),
        Topic(term("Instant magic"), _instant(), rule="schools"),
        *(Topic(f"{spell.name} (Torata)", _torata(spell)) for spell in TORATA),
    ]


def _sample() -> Message:
    paces = (msg("{time} {by:+}", time=declared(each.time), by=each.bonus) for each in SAMPLE.paces)
    limits = (msg("+{stat}: {most}", stat=at, most=most) for at, most in enumerate(SAMPLE.limits))
    return declared(_PAGES["sample"], dc=SAMPLE.dc, paces=paces, limits=limits)


def _numbered(rows: Iterable[Message]) -> list[Message]:
    return [msg("`+{at}` {row}", at=at, row=row) for at, row in enumerate(rows, 1)]


def _range(row: tables.Range) -> Message:
    name, base, more = declared(row.name), f"{row.metres:,}", f"{row.each_level:,g}"
    far = msg("{name} {base} m + {more} a level", name=name, base=figures(base), more=figures(more))
    return far if row.metres else name


def _instant() -> Message:
    durations = (msg("{time} a level", time=time_text(each)) for each in INSTANT.durations[1:])
    areas = (
        msg("{people} / {m} m / {time}", people=row.people, m=row.radius, time=declared(row.time))
        for row in INSTANT.areas
    )
    effects = (
        msg("{harm} / {heal} / {word}", harm=row.damage, heal=row.healing, word=declared(row.other))
        for row in INSTANT.effects
    )
    return declared(
        _PAGES["instant"],
        times=_numbered(map(declared, INSTANT.times)),
        ranges=_numbered(map(_range, INSTANT.ranges)),
        most=INSTANT.most_units,
        durations=_numbered([msg("Instant"), *durations]),
        areas=_numbered(areas),
        effects=_numbered(effects),
        off_school=INSTANT.off_school,
        painful=INSTANT.painful_ep,
    )


def _torata(spell: tables.TorataSpell) -> Message:
    costs = (msg("{tier} ({ep} EP)", tier=tier, ep=EP_A_TIER * tier) for tier in spell.tiers)
    tiers = spell.tiers if spell.uses[0].does == "shunt" else costs
    lines = [line for use in spell.uses for line in _use(spell, use)]
    return msg("Tiers: {tiers:dots}\n{lines:lines}", tiers=tiers, lines=lines)


def _use(spell: tables.TorataSpell, use: tables.Use) -> list[Message]:
    facts = [msg("**{use}**", use=use), *[msg("resisted with Resolve")] * use.resisted]
    if use.takes:
        facts.append(msg("takes {time}", time=declared(use.takes)))
    if rounds := use.lasts(1):
        time = time_text(rounds)
        facts.append(msg("lasts {time} a tier" if use.rounds_a_tier else "lasts {time}", time=time))
    lines = [msg("{facts:dots}", facts=facts)]
    if len(use.says) == 1 and not use.tiers:
        return [*lines, declared(use.says[0])]
    for tier in spell.tiers_of(use):
        line = msg("`{tier}` {says}", tier=tier, says=spell.says(use, tier))
        harm = spell.amount(use, tier) if use.does == "harm" else 0
        lines.append(msg("{line} {harm} HP a round.", line=line, harm=harm) if harm else line)
    return lines
