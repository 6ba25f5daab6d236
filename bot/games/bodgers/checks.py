"""Skill checks, lifting and running."""

import re
from collections.abc import Sequence
from fractions import Fraction

from bot.dice.arithmetic import decimal
from bot.dice.names import name_key
from bot.games.bodgers import gear, wounds
from bot.games.bodgers.advancement import offer_checks
from bot.games.bodgers.game import SUCCESS
from bot.games.bodgers.rolls import BODGERS, Part, ability, average, counted, joined, roll, told
from bot.games.bodgers.tables import part_of
from bot.games.bodgers.values import divided, encumbrance, number
from bot.games.procedure import Answer, Report, Scene, Step, say
from bot.refusal import Refusal
from bot.sheets.character import Character

_DISTRACTED = -5
_MOST_NAMES = 12
_BETWEEN_NAMES = re.compile(r"[,;](?![^(]*\))")


def typed_names(line: str) -> tuple[str, ...]:
    """Names with commas between them; a comma in brackets is part of its name."""
    names = tuple(filter(name_key, map(str.strip, _BETWEEN_NAMES.split(line))))
    if not 0 < len(names) <= _MOST_NAMES:
        raise Refusal(f"Give 1 to {_MOST_NAMES} names, with commas between them.")
    return names


def abilities(who: Character, typed: Sequence[str]) -> tuple[str, ...]:
    """Proper names. A hidden sheet is never searched, or asking would tell what is on it."""
    if who.sheet.hidden:
        return tuple(who.vocabulary.exact(name) or name for name in typed)
    return tuple(map(who.proper, typed))


def check_parts(who: Character, names: Sequence[str]) -> list[Part]:
    """The average of the abilities, less what a load and wounded limbs take off them."""
    parts: list[Part] = [average([ability(who, name) for name in names])]
    if any(gear.is_physical(who, name) for name in names):
        parts.append((-encumbrance(who), "EM"))
    return [*parts, *dict.fromkeys(t for name in names for t in wounds.hindrance(who, name))]


class Test(Step, frozen=True, tag="bodgers.check"):
    who: int
    names: tuple[str, ...]
    calm: bool = False
    modifier: int = 0
    parrying: bool = False
    against: int = 0
    against_names: tuple[str, ...] = ()

    def run(self, scene: Scene, answer: Answer) -> Report:
        who = scene[self.who]
        parts = check_parts(who, self.names)
        parts += [(self.modifier, ""), (_DISTRACTED * self.parrying, "parrying")]
        plain = told("**{}** rolls", who.name)
        title = say("**{}** · {}", who.name, " and ".join(self.names), about=[who], otherwise=plain)
        used = [(who.id, name) for name in self.names]
        if not self.against:
            report = joined(roll(scene, who, parts, label="", target=SUCCESS, calm=self.calm))
        else:
            foe = scene[self.against]
            theirs = check_parts(foe, self.against_names)
            ours, other = (
                roll(scene, who, parts, calm=self.calm),
                roll(scene, foe, theirs, calm=self.calm),
            )
            margin = ours.result.total - other.result.total
            winner = who if margin > 0 else foe
            verdict = (
                told("**{} wins** by {}", winner.name, abs(margin)) if margin else told("**Tie**")
            )
            report = joined(ours, other, verdict)
            used += [(foe.id, name) for name in self.against_names]
        return joined(Report(title), report, offer_checks(scene, [] if self.calm else used))


class Lift(Step, frozen=True, tag="bodgers.lift"):
    who: int
    kilograms: int
    calm: bool = False

    def run(self, scene: Scene, answer: Answer) -> Report:
        who = scene[self.who]
        target = divided(self.kilograms, 5)
        shown = roll(scene, who, check_parts(who, ["STR"]), label="", target=target, calm=self.calm)
        title = told("**{}** lifts {} kg", who.name, self.kilograms)
        used = [] if self.calm else [(who.id, "STR")]
        return joined(Report(title), shown, offer_checks(scene, used))


class Move(Step, frozen=True, tag="bodgers.move"):
    who: int

    def run(self, scene: Scene, answer: Answer) -> Report:
        who = scene[self.who]
        title = told("**{}** on foot", who.name)
        legless = any(part_of(at) == "leg" for at in wounds.severed(who))
        if state := wounds.state(who) or "short of a leg" * legless:
            return Report(title, (say("Cannot run: {}.", state, about=[who]),))
        burden, pace = encumbrance(who), int(scene.rule(BODGERS, "pace"))
        move = who.value("Move") + sum(by for by, _ in wounds.hindrance(who, "Move"))
        speed = max(1, max(0, move) * pace + number(who, "Speed"))
        minutes = max(0, number(who, "CON") - burden)
        rounds = max(0, number(who, "STR") - burden)
        carried = f"{gear.load(who):g}", number(who, "EA"), burden
        sprint = decimal(speed * Fraction(3, 2))
        lines = (
            say(
                "Run **{} m** a round for {}",
                decimal(speed),
                counted(minutes, "minute"),
                about=[who],
            ),
            say("Sprint **{} m** a round for {}", sprint, counted(rounds, "round"), about=[who]),
            told("Then rest a minute for each minute run or round sprinted."),
            say("Carrying {} kg against EA {} · EM {}", *carried, about=[who]),
            say(
                "-# Move {} at {} m a point, a house rule. The GM sets EM, and any slowing by it.",
                decimal(max(0, move)),
                pace,
                about=[who],
            ),
        )
        return Report(title, lines)
