"""Awarding experience, and spending it on values, talents and anything else."""

import re
from typing import Annotated

from msgspec.structs import replace

from bot.core.message import Message, msg, term
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.games.twod6.options import Actor, abilities, naming
from bot.games.twod6.rolls import better_skill
from bot.games.twod6.spells.spellbook import TALENT, TALENTS, has_talent
from bot.rules.actions import Numeric, Who, Words, action
from bot.rules.procedures.lines import Answer, Menu, Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changing.changes import Change, Put, Raise, Shift
from bot.sheets.changing.validation import check_name
from bot.sheets.character import Character
from bot.sheets.sheet import VALUE, Entry

XP = "XP"
STATS = ("STR", "AGI", "DEX", "TOU", "INT", "WIL", "CHA", "EMP")
_KINDS = (
    Option("skill", msg("A new skill")),
    Option("talent", msg("A talent")),
    Option("other", msg("Something else")),
)
_NO_STAT = "none"
_STATS = Menu(
    "stat",
    msg("Its stat"),
    (
        *(Option(stat, stat) for stat in STATS),
        Option(_NO_STAT, msg("No stat")),
    ),
)
_WITH_STAT = re.compile(r"(.+?) *([\[(]) *([^][()]+?) *[])]")
_EARNERS = Who(
    "One or several, or party; by default your own, or for a GM the party",
    need="see",
    left_out="party",
)


def shortfall(who: Character, cost: int) -> Message | None:
    has = who.gauge(XP).current
    line = msg("That costs {cost} XP, and the sheet has {has}.", cost=cost, has=has)
    return line if cost > max(0, has) else None


def xp_cost(who: Character, cost: int, hint: Message | None = None) -> list[Change]:
    """The payment, or a refusal that ends with the hint."""
    if short := shortfall(who, cost):
        more = msg("`/2d6 xp award` gives more (characters start with 50).")
        raise Refusal(short).plus(more, hint)
    return [Shift(who.id, XP, -cost, cost=True)] if cost else []


@action("Give XP", name="xp award")
def award(
    scene: Scene,
    *,
    amount: Annotated[int, Numeric("To each of them", 1, 100_000)],
    character: Annotated[list[Character], _EARNERS],
    reason: Annotated[str, Words("For the ledger", longest=100)] = "",
) -> None:
    scene.title("**{xp} XP** · {reason}" if reason else "**{xp} XP**", xp=amount, reason=reason)
    scene.charge(*(Shift(each.id, XP, amount) for each in character))
    scene.confide(*character)


@action("Spend XP to raise a stat or skill by 1, or on anything else", name="xp spend")
def spend(
    scene: Scene,
    *,
    on: Annotated[
        str,
        naming(
            term("A stat, a skill such as Stealth [AGI], a talent, or anything else"),
            lambda who: [*abilities(who), *TALENTS],
        ),
    ],
    cost: Annotated[int, Numeric("Its price in XP", 0, 100_000)],
    character: Actor,
) -> None:
    Spend(character.id, cost, on).run(scene, Answer())


def _name_and_stat(who: Character, typed: str) -> tuple[str, str]:
    """Split `Stealth [AGI]` into a name and its stat. `Stealth (AGI)` is the same."""
    found = _WITH_STAT.fullmatch(typed)
    stat = who.vocabulary.exact(found[3]) if found else None
    if found and stat and who.role(stat) == "stat":
        return found[1], stat
    if found and found[2] == "[":
        raise Refusal("{stat:code} is not a stat.", stat=found[3])
    return typed, ""


def _raising(who: Character, name: str, stat: str) -> list[Change]:
    """Raise a value by 1. A speciality goes on from its plain skill, where that is the better."""
    changes: list[Change] = []
    if stat:
        if who.role(name) != "skill" and name in who.vocabulary.every_name:
            raise Refusal("{name:code} is not a skill, so it takes no stat.", name=name)
        old = who.sheet.entry(VALUE, name)
        new = old or Entry(VALUE, name, text="0")
        changes.append(Put(who.id, replace(new, data={**new.data, "stat": stat}), base=old))
    plain = who.unaffected
    better = better_skill(plain, name)
    head_start = max(0, plain.whole(better) - plain.whole(name)) if better != name else 0
    return [*changes, Raise(who.id, name, head_start + 1)]


class Spend(Step, frozen=True, tag="2d6.spend"):
    """Spending XP. It waits to be told what a new name is, and which stat a new skill has."""

    character: int
    cost: int
    on: str

    def run(self, scene: Scene, answer: Answer) -> None:
        who = scene[self.character]
        payment = xp_cost(who, self.cost)
        typed, stat = _name_and_stat(who, self.on)
        check_name(typed)
        same = who.vocabulary.same(typed)
        values = [same] if same else who.vocabulary.meant(typed, prefixes=False)
        values = [name for name in values if who.role(name) != "item" and name != XP]
        talents = [name for name in TALENTS if name_key(name) == name_key(typed)]
        name = values[0] if len(values) == 1 else next(iter(talents), typed)
        name = name[0].upper() + name[1:] if name.islower() else name
        kind = answer.key or ("talent" if talents else "")
        scene.title("**{who}** spends XP on **{name}**", who=who, name=name)
        scene.confide(who)
        if kind == "stat":
            stat = answer.values[0].removeprefix(_NO_STAT)
        if kind == "stat" or (kind in ("", "skill") and (stat or len(values) == 1)):
            scene.paid += [*payment, *_raising(who, name, stat)]
        elif kind == "skill":
            scene.ask(msg("Which stat goes with it?"), self, _STATS)
        elif kind == "talent":
            if has_talent(who, name):
                raise Refusal("{who} has {talent} already.", who=who, talent=name)
            scene.paid += [*payment, Put(who.id, Entry(TALENT, name))]
        elif kind:
            scene.paid += payment
        else:
            question = msg("That is not on the sheet. What is it?")
            if like := values or who.vocabulary.like(typed)[:4]:
                question = msg("That is not on the sheet (it has {like}). What is it?", like=like)
            note = msg("-# Spells are bought with `/2d6 learn`, and items with `/2d6 gear`.")
            scene.ask(scene.line("{lines:lines}", lines=[question, note]), self, *_KINDS)
