"""Choosing what to heal, and First Aid and Physician."""

from collections.abc import Sequence

from bot.core.markup import escape, shorten
from bot.core.refusal import Refusal
from bot.games.bodgers import hazards, wounds
from bot.games.bodgers.advancement import offer_checks
from bot.games.bodgers.game import SUCCESS
from bot.games.bodgers.rolls import ability, joined, proposing, require_able, roll, told, unseen
from bot.games.bodgers.values import divided
from bot.rules.procedures.lines import Answer, Menu, Option, Prompt, Say
from bot.rules.procedures.procedure import Report, say
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.character import Character
from bot.sheets.sheet import Entry

FIRST_AID = "First Aid"
PHYSICIAN = "Physician"
_MOST_OPTIONS = 25


def _key(entry: Entry) -> str:
    """Short enough for a menu, and keeping the number at the end of a long name."""
    return f"{entry.kind[0]} {entry.name[-38:]}"


def _label(entry: Entry) -> str:
    facts = [f"{entry.amount} HP"] * (entry.kind == wounds.WOUND)
    facts += filter(None, (wounds.grade(entry), wounds.location(entry)))
    return shorten(entry.name + f": {', '.join(facts)}" * bool(facts), 100)


def choose(
    scene: Scene, who: Character, among: Sequence[Entry], answer: Answer, lacking: str
) -> Entry | Prompt | None:
    """The one to work on, or a menu of them. Everyone sees a menu, so a hidden NPC's is the first.

    None is for someone with no sheet, or a hidden NPC whose lack a refusal would give away.
    """
    if answer.values:
        chosen = next((each for each in among if _key(each) == answer.values[0]), None)
        if chosen is None:
            raise Refusal("That is no longer on the sheet. Pick another, or start again.")
        return chosen
    if not among and who.id > 0 and not unseen(scene, who):
        raise Refusal(f"{escape(who.name)} has {lacking}.")
    if len(among) < 2 or who.sheet.hidden:
        return next(iter(among), None)
    options = tuple(Option(_key(each), _label(each)) for each in among[:_MOST_OPTIONS])
    return Prompt(told("Which one?"), menus=(Menu("which", "Pick one", options),))


def treatable(who: Character, up_to: wounds.Grade) -> list[Entry]:
    """Wounds, and what closed ones still need that this much skill can give."""
    open_wounds = wounds.worst_first(who)
    spoken_for = [wounds.untreated(who, wound) for wound in open_wounds]
    needs = [need for need in who.sheet.all(wounds.INJURY) if need not in spoken_for]
    return open_wounds + [need for need in needs if up_to and wounds.mend(who, need, up_to)]


def cure(who: Character, entry: Entry, points: int, up_to: wounds.Grade) -> Report:
    """Give HP back to one wound, and mend it if it is no graver than `up_to`."""
    mended = wounds.mend(who, entry, up_to) if up_to else []
    healed = min(points, entry.amount) if entry.kind == wounds.WOUND else 0
    lines: list[Say] = []
    if healed:
        lines.append(
            say("**{} HP** healed: {}", healed, wounds.location(entry) or entry.name, about=[who])
        )
    need = wounds.untreated(who, entry)
    if mended:
        lines.append(say("It will mend properly.", about=[who]))
    elif need:
        critical = wounds.grade(need) == "critical"
        what = "Physician or Heal Body" if critical else "First Aid, Physician or divine healing"
        lines.append(say("To mend properly it still needs {}.", what, about=[who]))
    return proposing(who, [*wounds.heal(who, entry, points), *mended], *lines)


def _for_physician(who: Character) -> list[Entry]:
    ills = [
        each
        for each in treatable(who, "critical")
        if wounds.untreated(who, each) or each.name.startswith(wounds.POISON)
    ]
    return ills + who.sheet.all(hazards.DISEASE)


class Treat(Step, frozen=True, tag="bodgers.treat"):
    healer: int
    patient: int
    skill: str = ""
    calm: bool = False
    modifier: int = 0

    def run(self, scene: Scene, answer: Answer) -> Report:
        healer, patient = scene[self.healer], scene[self.patient]
        require_able(healer)
        skill = self.skill or FIRST_AID
        whom = ("themself",) if healer is patient else (patient.name,)
        title = told("**{}** gives {} to {}", healer.name, skill, *whom)
        if skill == PHYSICIAN:
            title = told("**{}** treats {} as a physician", healer.name, *whom)
            among, lacking = _for_physician(patient), "no untreated grave wound, poison or disease"
        else:
            among, lacking = treatable(patient, "major"), "no wound for First Aid"
        chosen = choose(scene, patient, among, answer, lacking)
        if isinstance(chosen, Prompt):
            return Report(title, prompt=chosen, then=self)
        parts = ability(healer, skill), (self.modifier, "")
        shown = roll(scene, healer, parts, label="", target=SUCCESS, calm=self.calm)
        report = joined(Report(title), shown)
        if shown.result.succeeded:
            report = joined(report, _treated(patient, chosen, skill))
        return joined(report, offer_checks(scene, [] if self.calm else [(healer.id, skill)]))


def _treated(patient: Character, entry: Entry | None, skill: str) -> Report:
    if entry is None:
        return proposing(patient, [])
    if skill == FIRST_AID:
        return cure(patient, entry, 1, "major")
    if entry.kind == hazards.DISEASE:
        return hazards.with_severity(patient, entry, hazards.severity(entry) - 1)
    poison = entry.name.startswith(wounds.POISON)
    return cure(patient, entry, divided(entry.amount, 2) * poison, "critical")
