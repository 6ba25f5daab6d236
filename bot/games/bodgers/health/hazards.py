"""Poison, disease, fire and smothering."""

from typing import Annotated

from msgspec.structs import replace

from bot.core.message import Message, declared, msg, term
from bot.core.names import name_key
from bot.games.bodgers import weapons
from bot.games.bodgers.combat import gear_questions
from bot.games.bodgers.health import diseases, harm
from bot.games.bodgers.health.diseases import DISEASE, FORMS, PERIODS, WAITED
from bot.games.bodgers.magic import concentration
from bot.games.bodgers.magic.spells import warded
from bot.games.bodgers.options import a_name, actor, other
from bot.games.bodgers.rolls import resist, roll, throw
from bot.games.bodgers.tables import STATS, TABLES
from bot.games.bodgers.values import divided, number, one_of, stat_called
from bot.rules.actions import Numeric, Parameter, Typing, action
from bot.rules.procedures.lines import Answer, Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changing.changes import Change, Put, Raise, Remove
from bot.sheets.changing.validation import check_name
from bot.sheets.character import Character
from bot.sheets.sheet import Entry

POISON = "Poison"
"""The name of a wound that poison has dealt."""
_COURSES = (
    term("**{name}, normal**: 1 {stat} every week."),
    term("**{name}, acute**: 1 {stat} every day."),
    term("**{name}, terminal**: 1 {stat} every four hours."),
)
_MOST_ROLLS = 8
_AGAIN, _OUT = Option("again", msg("Another round")), Option("out", msg("It ends"))


def _against_poison(scene: Scene, who: Character, pot: int, source: Character) -> tuple[int, bool]:
    """The poison's roll, and whether CON beat it. `source` is whose sheet the POT comes from."""
    total = resist(scene, source, (pot, term("POT")), label=msg("Poison"))
    return total, resist(scene, who, "CON") > total


def poisoned(scene: Scene, who: Character, potency: int, source: Character) -> list[Change]:
    total, resisted = _against_poison(scene, who, potency, source)
    amount = max(0, divided(total, 2 if resisted else 1))
    scene.announce(
        "Resisted, so halved: **{hp}** damage" if resisted else "Not resisted: **{hp}** damage",
        hp=amount,
    )
    return harm.sapped(scene, who, POISON, amount)


@action("Resist a poison")
def poison(
    scene: Scene,
    *,
    potency: Annotated[int, Numeric("Its POT", 1, 1000)],
    damaging: Annotated[bool, Parameter("False if it does something else")] = True,
    target: Annotated[Character, other(term("If not yourself"), "CON", left_out="own")],
) -> None:
    scene.title("**{who}** is poisoned", who=target)
    if damaging:
        scene.propose(target, *poisoned(scene, target, potency, target))
    elif _against_poison(scene, target, potency, target)[1]:
        scene.announce("**Resisted**: only a little sick.")
    else:
        scene.announce("**The poison takes hold.**")


def with_severity(scene: Scene, who: Character, illness: Entry, level: int) -> list[Change]:
    """Give a disease another form. Below the normal one it is cured."""
    if level < 0:
        scene.say("**{name} is cured.**", name=illness, about=who)
        return [Remove(who.id, DISEASE, illness.name)]
    level = min(level, len(FORMS) - 1)
    stat = illness.data.get("takes", msg("stat point"))
    scene.say(declared(_COURSES[level], name=illness, stat=stat), about=who)
    return [
        Put(who.id, replace(illness, data={**illness.data, "form": FORMS[level]}), adds=(WAITED,))
    ]


def _run_its_course(scene: Scene, who: Character, illness: Entry, stat: str) -> list[Change]:
    """Lose a point and roll: once, and again for each further period that has passed."""
    has = number(who.unaffected, stat)  # A stat that was never set cannot be lowered.
    level, waited, lost = diseases.severity(illness), diseases.waited(illness), 0
    # How many rolls are due would tell which form a hidden NPC has.
    most = min(has, 1 if who.sheet.hidden else _MOST_ROLLS)
    while not lost or (level >= 0 and waited >= PERIODS[level] and lost < most):
        waited, lost = max(0, waited - PERIODS[level]), lost + 1
        result = roll(scene, who, "CON", (-lost * (stat == "CON"), term("just lost")))
        level = min(level - result.succeeded + (result.total <= 0), len(FORMS) - 1)
    lost = min(lost, max(0, has))
    scene.say("{name} takes **{lost} {stat}**.", name=illness, lost=lost, stat=stat)
    if lost >= has:
        scene.say("{who} has no {stat} left: the GM says what comes of that.", who=who, stat=stat)
    illness = replace(illness, data={**illness.data, WAITED: waited})
    changes = with_severity(scene, who, illness, level)
    if level >= 0 and waited >= PERIODS[level] and lost < has:
        scene.say("-# More rolls are due. Apply this, then run it again.")
    return [Raise(who.id, stat, -lost), *changes]


def _disease_names(typing: Typing) -> list[str]:
    return [*(each.name for each in typing.who.sheet.all(DISEASE)), *TABLES.diseases]


@action("Be exposed to a disease, or lose a point to one you have")
def disease(
    scene: Scene,
    *,
    name: Annotated[str, a_name(term("Which"), _disease_names)],
    stat: Annotated[str, a_name(term("What it takes, if it is a new one"), lambda _: STATS)] = "",
    character: Annotated[Character, actor("CON")],
) -> None:
    who, had = character, {each.name: each for each in character.sheet.all(DISEASE)}
    if stat:
        check_name(name)
        name = next((each for each in had if name_key(each) == name_key(name)), name)
        stat = stat_called(who, stat)
    else:
        unknown = term("{typed:code} is not a disease that I know, so give its `stat`.")
        name = one_of(name, [*TABLES.diseases, *had], unknown)
        stat = str(had[name].data.get("takes", "")) if name in had else ""
        stat = one_of(stat or TABLES.diseases.get(name, name), STATS, unknown)
    scene.title("**{who}** against disease", who=who)
    if name in had:
        scene.propose(who, *_run_its_course(scene, who, had[name], stat))
    elif (result := roll(scene, who, "CON")).succeeded:
        scene.announce("**Not caught.**")
    else:
        caught = Entry(DISEASE, name, data={"takes": stat})
        level = (result.total <= 0) + (result.total <= -10)
        scene.propose(who, *with_severity(scene, who, caught, level))
        scene.announce("-# `/rest` counts the time, and says when a roll is due.")


@action("Be engulfed in fire")
def fire(
    scene: Scene,
    *,
    strength: Annotated[int, Numeric("Its damage each round", 1, 1000)],
    target: Annotated[Character, other(term("If not yourself"), "HP", left_out="own")],
) -> None:
    scene.title("**{who}** in a fire of strength {strength}", who=target, strength=strength)
    Fire(target.id, strength).run(scene, Answer())


class Fire(Step, frozen=True, tag="bodgers.fire"):
    """One round in a fire. A button brings the next, so that the heat in the armour adds up."""

    who: int
    strength: int
    round: int = 1

    def run(self, scene: Scene, answer: Answer) -> None:
        who = scene[self.who]
        if answer.key == _OUT.key:
            return scene.announce("Out of the fire.")
        gear_questions.about_armour(who)
        left = max(0, weapons.armour(who, against_fire=True) - self.strength * (self.round - 1))
        scene.announce("-# Round {round}", round=self.round)
        stopped = min(left, self.strength), harm.ARMOUR
        scene.propose(who, *harm.hurt(scene, who, self.strength, [stopped]))
        return _ask_for_another(scene, self, msg("Still in the fire?"))


class Smother(Step, frozen=True, tag="bodgers.smother"):
    """One round under the Smother spell."""

    who: int
    caster: int
    intensity: int
    round: int = 1
    held: bool = False
    """The caster's sheet notes their concentration on it, and it ends with that."""

    def run(self, scene: Scene, answer: Answer) -> None:
        who = scene[self.who]
        caster, spell = scene[self.caster], concentration.SMOTHER
        has_lapsed = answer.key and self.held and not concentration.is_holding(caster, spell)
        if answer.key == _OUT.key or has_lapsed:
            scene.charge(*concentration.release(caster, spell, who))
            return scene.announce("The smothering ends.")
        ease = 5 - (self.round - 1) - 2 * (self.intensity - 1), "Smother"
        label = msg("Round {round}: {who}", round=self.round, who=who)
        if not roll(scene, who, "CON", ease, label=label, reads=[scene[self.caster]]).succeeded:
            face = throw(scene)
            amount = 0 if warded(who, "breath")[0] else divided(face, 2)
            scene.say("Half of a {face}: **{hp}** damage", face=face, hp=amount, about=who)
            scene.propose(who, *harm.sapped(scene, who, "Smothering", amount))
        return _ask_for_another(scene, self, msg("Does the smothering go on?"))


def _ask_for_another(scene: Scene, step: Fire | Smother, question: Message) -> None:
    following = replace(step, round=step.round + 1)
    scene.ask(question, following, _AGAIN, _OUT, of=scene[step.who], users=[scene.starter])
