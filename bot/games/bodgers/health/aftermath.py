"""What comes of damage that has got through: Damage Resistance, a location, a wound and a fall.

An action and `/damage` both come here, so they give the same results in the same words.
"""

from collections.abc import Sequence
from contextlib import suppress

from bot.core.message import Message, msg, sentences
from bot.core.refusal import Refusal
from bot.dice.rolling.roller import Roller
from bot.dice.tree import Side
from bot.games.bodgers import tables
from bot.games.bodgers.health import death, wounds
from bot.games.bodgers.magic import concentration
from bot.games.bodgers.magic.spells import warded
from bot.games.bodgers.values import D10, STRESS_DIE
from bot.rules.game import Assessment
from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Change, Facts
from bot.sheets.character import Character

MAJOR = {
    "head": msg("unconscious"),
    "chest": msg("incapacitated, but for healing magic on themself"),
    "abdomen": msg("on the ground, unable to walk"),
}
_CRITICAL = {"head": msg("unconscious"), "chest": msg("bedridden"), "abdomen": msg("bedridden")}


def resisted(roller: Roller, who: Character, amount: int) -> tuple[int, list[Message]]:
    """What is left of some damage after any Damage Resistance, and a line that tells its roll."""
    intensity, spell = warded(who, "damage")
    if amount <= 0 or not intensity:
        return amount, []
    held, force = (roller.attempt(Side(STRESS_DIE, "")).total + n for n in (intensity, amount))
    line = msg(
        "{spell} rolls {held} against {force}: **all stopped**."
        if held > force
        else "{spell} rolls {held} against {force}: no help.",
        spell=spell,
        held=held,
        force=force,
    )
    return 0 if held > force else amount, [line]


def located(table: str, score: int) -> tuple[str, Message]:
    """Where the last digit of a roll lands on the house's table, and a line that says so."""
    face = abs(score) % 10
    at = tables.locations(table)[face]
    line = msg(
        "Location {face}: **{at}**" if table else "Location {face} on the stand-in table: **{at}**",
        face=face,
        at=at,
    )
    return at, line


def _has_known_health(who: Character) -> bool:
    """False for someone with no sheet whose HP would only follow from average stats."""
    return who.id > 0 or who.is_set("HP") or who.is_set("CON")


def is_grave(who: Character, amount: int, death_rule: str) -> bool:
    """Whether a blow is a major or critical wound, whose effect depends on where it lands."""
    return _has_known_health(who) and bool(wounds.grade_dealt(who, amount, death_rule))


def consequences(
    who: Character, amount: int, at: str, death_rule: str, earlier: Sequence[Change] = ()
) -> list[Message]:
    """What a wound does. One with no location is no blow. `earlier` are changes still to apply."""
    if amount <= 0 or not _has_known_health(who) or death.is_dead(who):
        return []
    dealt = (
        wounds.inflict(who, amount, at, death_rule)
        if at
        else wounds.sap(who, "Wound", amount, death_rule)
    )
    before = _after(who, [each for each in earlier if each.sheet == who.id])
    after = _after(before, dealt)
    if death.is_dead(after):
        return [] if death.is_dead(before) else [msg("**{who} dies.**", who=who)]
    lines = _grave_wound(who, amount, at) if at else []
    if before.health and after.health and after.health.current <= 0 < before.health.current:
        lines.append(msg("**{who} is down.**", who=who))
    return lines


def _after(who: Character, changes: Sequence[Change]) -> Character:
    with suppress(Refusal):  # Whoever applies them is told.
        return apply(who, changes)[0] if changes else who
    return who


def _grave_wound(who: Character, amount: int, at: str) -> list[Message]:
    grade, levels, part = wounds.grade_of_blow(who, amount), wounds.levels(who), tables.part_of(at)
    if not (grade and levels):
        return []
    if grade == "major":
        what = MAJOR.get(part, msg("−{by} to whatever uses that limb", by=amount - levels[0]))
        line = msg("**Major wound** (over {over}): {what}.", over=levels[0], what=what)
    else:
        harms = [_CRITICAL.get(part, msg("the limb is severed, and they are incapacitated"))]
        lost = wounds.stats_lost(who, amount, at)
        harms += [msg("{stat} −{by}", stat=stat, by=by) for by, stat in lost]
        line = msg("**Critical wound** (over {over}): {what}.", over=levels[1], what=harms)
    frenzy = msg("It does not hinder them until the frenzy ends.")
    return [sentences(line, frenzy) if wounds.is_tireless(who) else line]


def assess(
    roller: Roller, who: Character, amount: int, table: str, death_rule: str, *, exact: bool
) -> Assessment:
    """Throw the dice for typed damage. Its facts are the location, the death rule and any lapse."""
    amount, lines = (amount, []) if exact else resisted(roller, who, amount)
    at = ""
    if is_grave(who, amount, death_rule):
        at, line = located(table, roller.attempt(Side(D10, "")).total)
        lines.append(line)
    lines += consequences(who, amount, at, death_rule)
    dealt = wounds.inflict(who, amount, at, death_rule)
    lapses, rolled = concentration.is_broken(roller, who, amount, dealt)
    lines += rolled + [concentration.lapsed(each) for each in concentration.kept_up(who) if lapses]
    # Several may be hurt at once, so each line names whom it is about.
    notes = tuple(
        line if "who" in dict(line.values) else msg("{who}: {line}", who=who, line=line)
        for line in lines
    )
    return Assessment(amount, {death.RULE: death_rule, "at": at, "lapses": int(lapses)}, notes)


def assessed(who: Character, amount: int, facts: Facts) -> list[Change]:
    """The wound of damage that has been assessed, perhaps on a sheet that an undo has changed."""
    death_rule, at = str(facts[death.RULE]), str(facts["at"])
    grave = is_grave(who, amount, death_rule)
    if grave and not at:
        raise Refusal("That would be a major wound to {who}, with no location rolled.", who=who)
    ended = concentration.ending(who) if facts.get("lapses") else []
    return wounds.inflict(who, amount, at if grave else "", death_rule) + ended
