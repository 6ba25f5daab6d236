"""Choosing what to heal; First Aid and Physician; Heal Body and Resurrect."""

from collections.abc import Sequence
from typing import Annotated, Literal

from bot.core.message import Message, Text, declared, msg, term
from bot.core.refusal import Refusal
from bot.games.bodgers.advancement.experience import offer_checks
from bot.games.bodgers.combat import rounds
from bot.games.bodgers.game import GAME
from bot.games.bodgers.health import death, diseases, hazards, wounds
from bot.games.bodgers.options import Modifier, actor, other
from bot.games.bodgers.rolls import roll
from bot.games.bodgers.values import divided
from bot.rules.actions import Parameter, action
from bot.rules.procedures.lines import MOST_OPTIONS, Answer, Menu, Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changing.changes import Change, Remove
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Entry

Skill = Literal["First Aid", "Physician"]
_AIDED, _TREATED = term("aided"), term("treated")
"""The marks on a wound that First Aid, or a physician, has given HP back to."""


def _option(entry: Entry) -> Option:
    """An entry as a line of a menu. Its key keeps the end of a long name, where the number is."""
    facts: list[Text] = [msg("{hp} HP", hp=entry.amount)] if entry.kind == wounds.WOUND else []
    facts += [declared(grade)] if (grade := wounds.grade(entry)) else []
    facts += [at] if (at := wounds.location(entry)) else []
    label = msg("{name}: {facts}", name=entry, facts=facts) if facts else entry.name
    return Option(f"{entry.kind[0]} {entry.name[-38:]}", label)


def choose(
    scene: Scene, who: Character, among: Sequence[Entry], answer: Answer, then: Step, lack: Message
) -> Entry | None:
    """The entry to work on. With several it asks which, and the caller must stop at that prompt.

    Everyone sees a menu, so a hidden NPC's is the first. With none it refuses with `lack`, unless
    there is no sheet or the user may not see it.
    """
    if scene.sees(who) and any(each.kind in (wounds.WOUND, wounds.INJURY) for each in among):
        death.require_living(who)
    if answer.values:
        if chosen := [each for each in among if _option(each).key == answer.values[0]]:
            return chosen[0]
        raise Refusal("That is no longer on the sheet. Pick another, or start again.")
    if not among and who.id > 0 and scene.sees(who):
        raise Refusal(lack)
    if len(among) > 1 and not who.sheet.hidden:
        options = tuple(map(_option, among[:MOST_OPTIONS]))
        scene.ask(msg("Which one?"), then, Menu("which", msg("Pick one"), options))
    return next(iter(among), None)


def treatable(who: Character, up_to: wounds.Grade) -> list[Entry]:
    """Open wounds, then what closed ones still need if that is no graver than `up_to`."""
    open_wounds = wounds.worst_first(who)
    spoken_for = [wounds.untreated(who, wound) for wound in open_wounds]
    needs = [need for need in who.sheet.all(wounds.INJURY) if need not in spoken_for]
    return open_wounds + [need for need in needs if wounds.mend(who, need, up_to)]


def cure(
    scene: Scene,
    who: Character,
    entry: Entry | None,
    points: int,
    up_to: wounds.Grade,
    once: str = "",
) -> list[Change]:
    """Give HP back to one wound, and mend it if it is no graver than `up_to`."""
    if entry is None:
        return []
    if death.is_dead(who):
        scene.say(death.past_healing(who), about=who)
        return []
    if healed := wounds.heal(who, entry, points, once):
        hp, what = min(points, entry.amount), wounds.location(entry) or entry.name
        scene.say("**{hp} HP** healed: {what}", hp=hp, what=what, about=who)
    mended, need = wounds.mend(who, entry, up_to), wounds.untreated(who, entry)
    if mended:
        scene.say("It will mend properly.", about=who)
    elif need:
        scene.say(
            "To mend properly it still needs Physician or Heal Body."
            if wounds.grade(need) == "critical"
            else "To mend properly it still needs First Aid, Physician or divine healing.",
            about=who,
        )
    return healed + mended


def heal_body(scene: Scene, who: Character) -> list[Change]:
    """Close every wound, and mend every grave one. It makes a corpse whole, but no less dead."""
    changes: list[Change] = [
        Remove(who.id, wounds.WOUND, each.name) for each in who.sheet.all(wounds.WOUND)
    ]
    for need in who.sheet.all(wounds.INJURY):
        changes += wounds.mend(who, need, "critical")
    if death.is_dead(who):
        scene.say(death.past_healing(who), about=who)
    return changes


def require_dead(scene: Scene, who: Character) -> None:
    """Refuse Resurrect on someone who is known to be alive."""
    if who.id > 0 and scene.sees(who) and not death.is_dead(who):
        raise Refusal("{who} is not dead. Name someone who is as the `target`.", who=who)


def resurrect(scene: Scene, who: Character) -> list[Change]:
    """Bring someone back with at least 1 HP. Their grave wounds still need mending."""
    if who.id > 0 and not death.is_dead(who):
        scene.say("{who} is not dead.", who=who, about=who)
        return []
    scene.say("**{who} lives again.**", who=who, about=who)
    short = 1 - who.health.current if who.health else 0
    return [Remove(who.id, EFFECT, death.DEAD), *wounds.heal_worst(who, short)]


@action("Use First Aid or Physician")
def treat(
    scene: Scene,
    *,
    patient: Annotated[Character, other(term("If not yourself"), "HP", term("a patient"), "actor")],
    skill: Annotated[Skill, Parameter("If not First Aid")] = "First Aid",
    calm: Annotated[bool, Parameter("No stress")] = False,
    modifier: Modifier = 0,
    character: Annotated[Character, actor(lambda given: [given["skill"]])],
) -> None:
    Treat(character.id, patient.id, skill, calm, modifier).run(scene, Answer())


class Treat(Step, frozen=True, tag="bodgers.treat"):
    """First Aid or Physician. It waits if there is a choice of what to treat."""

    healer: int
    patient: int
    skill: str = ""
    calm: bool = False
    modifier: int = 0

    def run(self, scene: Scene, answer: Answer) -> None:
        healer, patient, skill = scene[self.healer], scene[self.patient], self.skill or "First Aid"
        GAME.require_able(healer)
        rounds.require_free(scene, healer)
        if scene.sees(patient):
            death.require_living(patient)
        whom = msg("themself") if healer is patient else patient.name
        if skill == "Physician":
            scene.title("**{who}** treats {whom} as a physician", who=healer, whom=whom)
            lack = msg("{who} has no untreated grave wound, poison or disease.", who=patient)
            ills = treatable(patient, "critical")
            among = [e for e in ills if wounds.untreated(patient, e) or _holds_poison(e)]
            among += patient.sheet.all(diseases.DISEASE)
        else:
            scene.title("**{who}** gives First Aid to {whom}", who=healer, whom=whom)
            lack = msg("{who} has no wound for First Aid.", who=patient)
            if patient.sheet.all(wounds.WOUND):
                lack = msg("Each of {who}'s wounds has had its First Aid.", who=patient)
            among = _for_first_aid(patient)
        chosen = choose(scene, patient, among, answer, self, lack)
        if scene.prompt:
            return
        rounds.spend(scene, healer)
        if roll(scene, healer, skill, self.modifier, calm=self.calm).succeeded:
            scene.propose(patient, *_treated(scene, patient, chosen, skill))
        offer_checks(scene, [(healer.id, skill)], calm=self.calm)


def _for_first_aid(who: Character) -> list[Entry]:
    """The wounds that have not had it yet, and the major ones that have closed without it."""
    fresh = [each for each in wounds.worst_first(who) if _AIDED not in each.data]
    spoken_for = [wounds.untreated(who, wound) for wound in fresh]
    needs = [need for need in who.sheet.all(wounds.INJURY) if need not in spoken_for]
    return fresh + [need for need in needs if wounds.mend(who, need, "major")]


def _holds_poison(entry: Entry) -> bool:
    return entry.name.startswith(hazards.POISON) and _TREATED not in entry.data


def _treated(scene: Scene, patient: Character, entry: Entry | None, skill: str) -> list[Change]:
    if entry is None or skill != "Physician":
        return cure(scene, patient, entry, 1, "major", _AIDED)
    if entry.kind == diseases.DISEASE:
        return hazards.with_severity(scene, patient, entry, diseases.severity(entry) - 1)
    points = divided(entry.amount, 2) * _holds_poison(entry)
    return cure(scene, patient, entry, points, "critical", _TREATED)
