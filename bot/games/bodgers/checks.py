"""Skill checks, lifting and running."""

import re
from collections.abc import Sequence
from fractions import Fraction

from msgspec.structs import replace

from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.arithmetic import decimal
from bot.games.bodgers import gear, wounds
from bot.games.bodgers.advancement import offer_checks
from bot.games.bodgers.game import SUCCESS
from bot.games.bodgers.rolls import (
    BODGERS,
    Part,
    ability,
    average,
    counted,
    is_anothers,
    joined,
    require_able,
    roll,
    told,
    unseen,
)
from bot.games.bodgers.values import divided, encumbrance, number
from bot.rules.procedures.lines import Answer, Option, Prompt
from bot.rules.procedures.procedure import Report, say
from bot.rules.procedures.scene import Scene, Step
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


def check_parts(who: Character, names: Sequence[str]) -> list[Part]:
    """The average of the abilities, less what a load and wounded limbs take off them."""
    parts: list[Part] = [average([ability(who, name) for name in names])]
    limbs: set[str] = set()
    for name in names:
        limbs |= (used := gear.limbs_for(who, name))
        wounds.require_use(who, used, name)
    if any(gear.is_physical(who, name) for name in names):
        require_able(who)
        parts.append((-encumbrance(who), "EM"))
    return [*parts, *wounds.hindrance(who, limbs)]


def can_evade(who: Character) -> bool:
    return not (wounds.helpless(who) or wounds.out_of_use(who, gear.limbs_for(who, "Evade")))


class Attempt(Step, frozen=True, tag="bodgers.check"):
    who: int
    names: tuple[str, ...]
    calm: bool = False
    modifier: int = 0
    parrying: bool = False
    against: int = 0
    against_names: tuple[str, ...] = ()

    def run(self, scene: Scene, answer: Answer) -> Report:
        who = scene[self.who]
        names = [*map(who.proper, self.names)] if not answer.key else [*self.names]
        parts = check_parts(who, names)
        parts += [(self.modifier, ""), (_DISTRACTED * self.parrying, "parrying")]
        plain = told("**{}** rolls", who.name)
        title = say("**{}** · {}", who.name, " and ".join(names), about=[who], otherwise=plain)
        used = [(who.id, name) for name in names]
        if not self.against:
            shown = roll(scene, who, parts, label="", target=SUCCESS, calm=self.calm)
            return joined(Report(title), shown, offer_checks(scene, [] if self.calm else used))

        foe = scene[self.against]
        if foe is who:
            raise Refusal("Name someone else to roll `against`.")
        wanted = self.against_names or names
        # Asking a hidden NPC for any value it has would be a way to read its sheet.
        if not unseen(scene, foe):
            wanted = [*map(foe.proper, wanted)]
        if not answer.key and (unseen(scene, foe) or is_anothers(scene, foe)):
            asks = told("{}, roll against it.", foe.name)
            what = " and ".join(self.against_names or names)
            question = say("{}, roll {} against it.", foe.name, what, about=[who], otherwise=asks)
            prompt = Prompt(question, (Option("roll", "Roll", chosen=True),), owners_of=(foe.id,))
            ping = () if foe.sheet.npc else (foe.sheet.owner,)
            return Report(title, prompt=prompt, then=replace(self, names=tuple(names)), ping=ping)
        ours = roll(scene, who, parts, calm=self.calm)
        theirs = roll(scene, foe, check_parts(foe, wanted), calm=self.calm)
        margin = ours.result.total - theirs.result.total
        winner = who if margin > 0 else foe
        verdict = told("**{} wins** by {}", winner.name, abs(margin)) if margin else told("**Tie**")
        used += [(foe.id, name) for name in wanted]
        offer = offer_checks(scene, [] if self.calm else used)
        return joined(Report(title), ours, theirs, verdict, offer)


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
        legs = gear.limbs_for(who, "Move")
        if state := wounds.state(who) or wounds.out_of_use(who, legs):
            line = say("Cannot run: {}.", state, about=[who])
            return Report(title, (line,), private=who.sheet.hidden)
        burden, pace = encumbrance(who), int(scene.rule(BODGERS, "pace"))
        move = who.value("Move") + sum(by for by, _ in wounds.hindrance(who, legs))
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
        return Report(title, lines, private=who.sheet.hidden)
