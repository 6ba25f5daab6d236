"""Poison, disease, fire and smothering."""

from msgspec.structs import replace

from bot.core.markup import one_line
from bot.core.names import name_key
from bot.games.bodgers import gear, harm, wounds
from bot.games.bodgers.game import SUCCESS
from bot.games.bodgers.rolls import ability, attempt, joined, proposing, roll, throw, told
from bot.games.bodgers.spells import warded
from bot.games.bodgers.tables import STATS, TABLES
from bot.games.bodgers.values import divided, one_of
from bot.rules.procedures.lines import Answer, Option, Prompt
from bot.rules.procedures.procedure import Report, say
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changes import Append, Change, Put, Raise, Remove
from bot.sheets.character import Character
from bot.sheets.sheet import Entry
from bot.sheets.validation import check_name

DISEASE = "disease"
FORMS = ("normal", "acute", "terminal")
_EVERY = {"normal": "week", "acute": "day", "terminal": "four hours"}


def _inner_harm(who: Character, name: str, amount: int) -> Report:
    """Harm that is no blow, so it has no location and is never a major wound."""
    changes = [Append(who.id, Entry(wounds.WOUND, name, amount))] if amount > 0 else []
    return proposing(who, changes, *harm.falling(who, amount))


def poisoned(
    scene: Scene, who: Character, potency: int, source: Character, damaging: bool = True
) -> Report:
    """`source` is whose sheet the potency comes from."""
    poison = roll(scene, source, [(potency, "POT")], label="Poison", fumbles_at=None)
    body = roll(scene, who, [ability(who, "CON")], fumbles_at=None)
    resisted = body.result.total > poison.result.total
    if not damaging:
        verdict = "**Resisted**: only a little sick." if resisted else "**The poison takes hold.**"
        return joined(poison, body, told(verdict))
    amount = max(0, divided(poison.result.total, 2 if resisted else 1))
    verdict = "Resisted, so halved: **{}** damage" if resisted else "Not resisted: **{}** damage"
    return joined(poison, body, told(verdict, amount), _inner_harm(who, wounds.POISON, amount))


class Poison(Step, frozen=True, tag="bodgers.poison"):
    who: int
    potency: int
    damaging: bool = True

    def run(self, scene: Scene, answer: Answer) -> Report:
        who = scene[self.who]
        title = Report(told("**{}** is poisoned", who.name))
        return joined(title, poisoned(scene, who, self.potency, who, self.damaging))


def severity(disease: Entry) -> int:
    form = disease.data.get("form")
    return FORMS.index(form) if form in FORMS else 0


def with_severity(who: Character, disease: Entry, level: int) -> Report:
    """Below the normal form it is gone."""
    if level < 0:
        cured = say("**{} is cured.**", disease.name, about=[who])
        return proposing(who, [Remove(who.id, DISEASE, disease.name)], cured)
    form = FORMS[min(level, len(FORMS) - 1)]
    change: Change = Put(who.id, replace(disease, data={**disease.data, "form": form}))
    stat = disease.data.get("takes", "stat point")
    line = say(
        "**{}, {}**: 1 {} every {}.", disease.name, form, str(stat), _EVERY[form], about=[who]
    )
    return proposing(who, [change], line)


class Disease(Step, frozen=True, tag="bodgers.disease"):
    """Exposure; or, for someone who has it, the next point that it takes."""

    who: int
    name: str
    stat: str = ""

    def run(self, scene: Scene, answer: Answer) -> Report:
        who = scene[self.who]
        had = {each.name: each for each in who.sheet.all(DISEASE)}
        if self.stat:
            name = one_line(self.name)
            check_name(name)
            name = next((each for each in had if name_key(each) == name_key(name)), name)
            stat = one_of(who.vocabulary.exact(self.stat) or self.stat, STATS, "a stat")
        else:
            what = "a disease that I know, so give its `stat`"
            name = one_of(self.name, [*TABLES.diseases, *had], what)
            stat = str(had[name].data.get("takes", "")) if name in had else ""
            stat = one_of(stat or TABLES.diseases.get(name, name), STATS, what)
        title = told("**{}** against disease", who.name)
        if name in had:
            return joined(Report(title), _course(scene, who, had[name], stat))
        shown = attempt(scene, who, ability(who, "CON"), label="")
        total = shown.result.total
        if shown.result.succeeded:
            return joined(Report(title), shown, told("**Not caught.**"))
        caught = Entry(DISEASE, name, data={"takes": stat})
        hint = told("-# Run this again each time that comes round.")
        level = (total <= 0) + (total <= -10)
        return joined(Report(title), shown, with_severity(who, caught, level), hint)


def _course(scene: Scene, who: Character, disease: Entry, stat: str) -> Report:
    ability(who, stat)  # A stat that was never set cannot be lowered.
    lost = say("{} takes **1 {}**.", disease.name, stat, about=[who])
    shown = attempt(scene, who, ability(who, "CON"), (-(stat == "CON"), "just lost"), label="")
    level = severity(disease) - shown.result.succeeded + (shown.result.total <= 0)
    loss = proposing(who, [Raise(who.id, stat, -1)], lost)
    return joined(loss, shown, with_severity(who, disease, level))


class Fire(Step, frozen=True, tag="bodgers.fire"):
    """One round; a button brings the next, so that the heat in the armour adds up."""

    who: int
    strength: int
    round: int = 1

    def run(self, scene: Scene, answer: Answer) -> Report:
        who = scene[self.who]
        if answer.key == "out":
            return Report(lines=(told("Out of the fire."),))
        left = max(0, gear.armour(who, against_fire=True) - self.strength * (self.round - 1))
        return joined(
            Report(told("**{}** in a fire of strength {}", who.name, self.strength)),
            told("-# Round {}", self.round),
            harm.hurt(scene, who, self.strength, [(min(left, self.strength), "armour")]),
            _again(scene, who, replace(self, round=self.round + 1), "Still in the fire?"),
        )


class Smother(Step, frozen=True, tag="bodgers.smother"):
    who: int
    caster: int
    intensity: int
    round: int = 1

    def run(self, scene: Scene, answer: Answer) -> Report:
        who = scene[self.who]
        if answer.key == "out":
            return Report(lines=(told("The smothering ends."),))
        ease = 5 - (self.round - 1) - 2 * (self.intensity - 1)
        shown = roll(
            scene,
            who,
            [ability(who, "CON"), (ease, "Smother")],
            label=f"Round {self.round}: {who.name}",
            target=SUCCESS,
            reads=[scene[self.caster]],
        )
        report = joined(shown)
        if not shown.result.succeeded:
            face = throw(scene)
            amount = 0 if warded(who, "breath")[0] else divided(face, 2)
            line = say("Half of a {}: **{}** damage", face, amount, about=[who])
            report = joined(report, line, _inner_harm(who, "Smothering", amount))
        following = replace(self, round=self.round + 1)
        return joined(report, _again(scene, who, following, "Does the smothering go on?"))


def _again(scene: Scene, who: Character, step: Step, question: str) -> Report:
    buttons = (Option("again", "Another round"), Option("out", "It ends"))
    prompt = Prompt(told(question), buttons, owners_of=(who.id,), users=(scene.starter,))
    return Report(prompt=prompt, then=step)
