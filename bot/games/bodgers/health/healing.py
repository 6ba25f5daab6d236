"""Choosing what to heal, and First Aid and Physician."""

from collections.abc import Sequence
from typing import Annotated, Literal

from bot.core.message import Message, Text, declared, msg, term
from bot.core.refusal import Refusal
from bot.games.bodgers.advancement.experience import offer_checks
from bot.games.bodgers.health import hazards, wounds
from bot.games.bodgers.options import Modifier, actor, other
from bot.games.bodgers.rolls import roll
from bot.games.bodgers.values import divided
from bot.rules.actions import Parameter, action
from bot.rules.procedures.lines import MOST_OPTIONS, Answer, Menu, Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changes import Change
from bot.sheets.character import Character
from bot.sheets.sheet import Entry

Skill = Literal["First Aid", "Physician"]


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
    scene: Scene, who: Character, entry: Entry | None, points: int, up_to: wounds.Grade
) -> list[Change]:
    """Give HP back to one wound, and mend it if it is no graver than `up_to`."""
    if entry is None:
        return []
    if healed := wounds.heal(who, entry, points):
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
        wounds.require_able(healer)
        whom = msg("themself") if healer is patient else patient.name
        if skill == "Physician":
            scene.title("**{who}** treats {whom} as a physician", who=healer, whom=whom)
            lack = msg("{who} has no untreated grave wound, poison or disease.", who=patient)
            ills = treatable(patient, "critical")
            among = [e for e in ills if wounds.untreated(patient, e) or _is_poison(e)]
            among += patient.sheet.all(hazards.DISEASE)
        else:
            scene.title("**{who}** gives First Aid to {whom}", who=healer, whom=whom)
            lack = msg("{who} has no wound for First Aid.", who=patient)
            among = treatable(patient, "major")
        chosen = choose(scene, patient, among, answer, self, lack)
        if scene.prompt:
            return
        if roll(scene, healer, skill, self.modifier, calm=self.calm).succeeded:
            scene.propose(patient, *_treated(scene, patient, chosen, skill))
        offer_checks(scene, [(healer.id, skill)], calm=self.calm)


def _is_poison(entry: Entry) -> bool:
    return entry.name.startswith(hazards.POISON)


def _treated(scene: Scene, patient: Character, entry: Entry | None, skill: str) -> list[Change]:
    if entry is None or skill != "Physician":
        return cure(scene, patient, entry, 1, "major")
    if entry.kind == hazards.DISEASE:
        return hazards.with_severity(scene, patient, entry, hazards.severity(entry) - 1)
    return cure(scene, patient, entry, divided(entry.amount, 2) * _is_poison(entry), "critical")
