"""Skill checks, lifting, running and flying."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated

from bot.core.message import declared, figures, msg, plural, term
from bot.core.refusal import Refusal
from bot.dice.arithmetic import decimal
from bot.games.bodgers.advancement.experience import offer_checks
from bot.games.bodgers.game import GAME
from bot.games.bodgers.health import wounds
from bot.games.bodgers.magic.spells import POINTS, working
from bot.games.bodgers.options import a_name, ability_names, actor, other
from bot.games.bodgers.rolls import plan, roll
from bot.games.bodgers.values import carried, divided, encumbrance, number, typed_names
from bot.games.bodgers.weapons import skill_meant
from bot.rules.actions import Numeric, Parameter, action
from bot.rules.checks import Average
from bot.rules.helplessness import Unable, is_allowed
from bot.rules.procedures.lines import ROLL, Answer
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.character import Character

Calm = Annotated[bool, Parameter("No stress: a plain 0–9 die")]
_DISTRACTED = -5
_SKILLS = a_name(term("Several are averaged: DEX, Climb"), ability_names, several=True)
_OPPONENT = other(
    term("A character, or a number"),
    lambda given: typed_names(given["their_skill"] or given["skill"]),
    term("Opposition"),
    "none",
)


@action("Roll a skill or stat, alone or opposed")
def check(
    scene: Scene,
    *,
    skill: Annotated[str, _SKILLS],
    modifier: Annotated[int, Numeric("For the conditions", -100, 100)] = 0,
    calm: Calm = False,
    against: Annotated[Character | None, _OPPONENT],
    their_skill: Annotated[str, a_name(term("If it is another"), ability_names, several=True)] = "",
    parrying: Annotated[bool, Parameter("A hard task while parrying: −5")] = False,
    character: Annotated[Character, actor(lambda given: typed_names(given["skill"]))],
) -> None:
    if their_skill and not against:
        raise Refusal("Say who rolls `their_skill`, as `against`.")
    if against is character:
        raise Refusal("Name someone else to roll `against`.")
    names = _abilities(character, typed_names(skill))
    foe, theirs = against.id if against else 0, typed_names(their_skill) if their_skill else ()
    Attempt(character.id, names, calm, modifier, parrying, foe, theirs).run(scene, Answer())


def _abilities(who: Character, typed: Sequence[str]) -> tuple[str, ...]:
    return tuple(skill_meant(who, name) or who.proper(name) for name in typed)


def _can_roll(scene: Scene, who: Character, names: Sequence[str]) -> bool:
    try:
        plan(scene, who, Average(names))
    except Unable:
        return False
    return True


class Attempt(Step, frozen=True, tag="bodgers.check"):
    """A check. An opposed one waits if the other side is not the user's to roll."""

    who: int
    names: tuple[str, ...]
    calm: bool = False
    modifier: int = 0
    parrying: bool = False
    against: int = 0
    against_names: tuple[str, ...] = ()

    def run(self, scene: Scene, answer: Answer) -> None:
        who, calm = scene[self.who], self.calm
        parts = Average(self.names), self.modifier, (_DISTRACTED * self.parrying, term("parrying"))
        scene.title("**{who}** rolls", who=who)
        scene.subtitle("**{who}** · {names:and}", who=who, names=self.names, about=who)
        used = [(who.id, name) for name in self.names]
        if not self.against:
            roll(scene, who, *parts, calm=calm)
            return offer_checks(scene, used, calm=calm)

        foe, wanted = scene[self.against], self.against_names or self.names
        # Refusing a name that a hidden NPC lacks would be a way to read its sheet.
        theirs = _abilities(foe, wanted) if scene.sees(foe) or answer.key else None
        opposes = theirs is None or _can_roll(scene, foe, theirs)
        if theirs is None or (scene.is_anothers(foe) and opposes and not answer.key):
            plan(scene, who, *parts)  # Whoever began it is told now if they cannot roll.
            asks = msg("{foe}, roll {names:and} against it.", foe=foe, names=wanted)
            plain = msg("{foe}, roll against it.", foe=foe)
            question = scene.line(asks, about=who, otherwise=plain)
            return scene.ask(question, self, ROLL, of=foe, is_defence=True)
        margin = roll(scene, who, *parts, label=who.name, vs=None, calm=calm).total
        if not opposes:
            scene.say("{who} is in no state to oppose it, so rolls a bare die.", who=foe, about=foe)
        against = [Average(theirs)] * opposes
        margin -= roll(scene, foe, *against, label=foe.name, vs=None, calm=calm).total
        won = msg(
            "🏆 **{who} wins** by {margin}", who=who if margin > 0 else foe, margin=abs(margin)
        )
        scene.announce(won if margin else msg("🟡 **Tie**"))
        return offer_checks(scene, used + [(foe.id, name) for name in theirs * opposes], calm=calm)


@action("Lift something very heavy")
def lift(
    scene: Scene,
    *,
    kg: Annotated[int, Numeric("Its mass", 1, 100_000)],
    calm: Calm = False,
    character: Annotated[Character, actor("STR")],
) -> None:
    scene.title("**{who}** lifts {kg} kg", who=character, kg=kg)
    roll(scene, character, "STR", vs=divided(kg, 5), calm=calm)
    offer_checks(scene, [(character.id, "STR")], calm=calm)


@action("How fast you can run or fly, and your load")
def move(scene: Scene, *, character: Annotated[Character, actor("Move")]) -> None:
    who, table = character, scene.rule(GAME, "encumbrance")
    scene.title("**{who}** on the move", who=who)
    scene.confide(who)
    if speed := _flight(who):
        scene.say("Fly **{speed} m** a round, while the caster concentrates", speed=speed)
    burden, label = encumbrance(who, table)
    state = wounds.state(who)
    why = declared(state.word) if state else wounds.out_of_use(who, wounds.limbs_for("Move"))
    if why and not is_allowed(who):
        scene.say("Cannot run: {why}.", why=why)
    else:
        _tell_pace(scene, who, burden)
    kg, allowance = figures(decimal(carried(who))), number(who, "EA")
    scene.say("Carrying {kg} kg against EA {ea} · EM {em}", kg=kg, ea=allowance, em=burden)
    if label != "EM":
        scene.say("-# That EM is from a stand-in table. A GM can supply one with `/setup rule`.")


def _flight(who: Character) -> int:
    """Metres a round under Fly, or 0: 10 to lift their SIZ, and 10 for each intensity to spare."""
    lift = max((e.number(POINTS) for spell, e in working(who) if spell.does == "fly"), default=0)
    if not lift or lift < (size := number(who, "SIZ")):
        return 0
    return max(1, 10 * (1 + lift - size) + number(who, "Speed"))


def _tell_pace(scene: Scene, who: Character, burden: int) -> None:
    legs, pace = wounds.limbs_for("Move"), int(scene.rule(GAME, "pace"))
    lame = wounds.handicaps(who, legs, int(scene.rule(GAME, "handicap")), trunk=False)
    rate = max(0, who.value("Move") + sum(by for by, _ in wounds.hindrance(who, legs) + lame))
    speed = max(1, rate * pace + number(who, "Speed"))
    minutes = plural("{count} minute", "{count} minutes", max(0, number(who, "CON") - burden))
    rounds = plural("{count} round", "{count} rounds", max(0, number(who, "STR") - burden))
    scene.say("Run **{speed} m** a round for {time}", speed=figures(decimal(speed)), time=minutes)
    sprint = figures(decimal(speed * Fraction(3, 2)))
    scene.say("Sprint **{speed} m** a round for {time}", speed=sprint, time=rounds)
    scene.say("Then rest a minute for each minute run or round sprinted.")
    move = figures(decimal(rate))
    scene.say("-# Move {rate} at {pace} m a point, a house rule.", rate=move, pace=pace)
