"""What the procedures share: building a roll from a sheet, and gathering a report."""

from collections.abc import Iterable

from msgspec.structs import replace

from bot.core.names import name_key
from bot.dice.notation.spelling import spell_name
from bot.dice.rolling.results import Result
from bot.dice.tree import Check, Side
from bot.games.twod6 import game
from bot.rules.planning.planner import opposed
from bot.rules.procedures.lines import Line, Option, Prompt, Say, Shown
from bot.rules.procedures.procedure import Report, say
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changes import Change, Shift
from bot.sheets.character import Character
from bot.sheets.ruleset import split_subject
from bot.sheets.sheet import VALUE, Entry

GAME = game.GAME


def term(amount: int, label: str = "") -> str:
    """`+3[tier]`, or nothing for 0."""
    return f"{amount:+}" + f"[{label}]" * bool(label) if amount else ""


def named(*names: str) -> str:
    return "".join(f"+{spell_name(name)}" for name in names if name)


def item_term(character: Character, item: Entry | None) -> str:
    if item is None or not item.number("bonus"):
        return ""
    # A skill of the same name would be read in the item's place.
    shadowed = character.role(character.vocabulary.exact(item.name) or item.name) != "item"
    return term(item.number("bonus"), "item") if shadowed else named(item.name)


def twice(*, better: bool = False, worse: bool = False) -> str:
    return "" if better == worse else " adv" if better else " dis"


def asked_twice(manner: str) -> str:
    return twice(better=manner == "better", worse=manner == "worse")


def subjects(character: Character, skill: str) -> list[str]:
    """The skill and its subjects, as far as the sheet has them, best first."""
    names = [entry.name for entry in character.sheet.all(VALUE)]
    return sorted(
        (name for name in names if split_subject(name)[0] == skill),
        key=lambda name: -character.whole(name),
    )


def fitting_skill(character: Character, skill: str, subject: str = "") -> str:
    """The subject that fits, else the plain skill, else the best subject, else nothing."""
    known, key = subjects(character, skill), name_key(subject)
    own = {name: name_key(split_subject(name)[1]).removesuffix("s") for name in known}
    fitting = [name for name in known if own[name] and own[name] in key]
    return next(iter(fitting or [name for name in known if name == skill] or known), "")


def skill_terms(character: Character, skill: str, subject: str = "") -> str:
    """The fitting skill and its stat."""
    chosen = fitting_skill(character, skill, subject)
    shown = chosen or (skill if character.boost(skill) else "")
    # An effect on Melee helps Melee (Sword) as well.
    boost = int(character.boost(skill)) if shown != skill else 0
    return named(character.governing_stat(chosen or skill), shown) + term(boost, "effects")


def side(scene: Scene, text: str, character: Character) -> Side:
    """One side of a contest. A bare number is a total that was rolled earlier."""
    planned = scene.plan(text, character).left
    return planned if planned.dice else replace(planned, reading="")


def versus(scene: Scene, text: str, who: Character, against: str, other: Character) -> Result:
    return scene.roller.roll(opposed(side(scene, text, who), side(scene, against, other)))


def snake_eyes(result: Result) -> bool:
    return "snake eyes" in result.flags


def heading(template: str, *values: str | int) -> Say:
    """A title that tells nothing of any sheet, so the journal can keep it."""
    return say(template, *values, about=[])


class Working:
    """A report in the making."""

    def __init__(self, scene: Scene, title: Say | None = None) -> None:
        self.scene = scene
        self.title = title
        self.lines: list[Line] = []
        self.paid: list[Change] = []
        self.proposed: list[Change] = []
        self.prompt: Prompt | None = None
        self.then: Step | None = None
        self.ping: tuple[int, ...] = ()

    def say(
        self, template: str, *values: str | int, about: Iterable[Character], otherwise: str = ""
    ) -> None:
        instead = say(otherwise, about=[]) if otherwise else None
        self.lines.append(say(template, *values, about=about, otherwise=instead))

    def show(self, result: Result, label: str = "", against: str = "") -> Result:
        """`against` names the other side of a contest, where that is a thing or a spell."""
        roller, other = self.scene[result.check.left.sheets[0]], result.check.right
        if not against and other and result.check.contest:
            against = self.scene[other.sheets[0]].name
        # Without its working, a line would start with a bare total.
        self.lines.append(
            Shown(label or roller.name * roller.sheet.hidden, result, against=against)
        )
        return result

    def show_alone(self, result: Result, label: str = "") -> None:
        """The roller's side without what it was set against."""
        self.show(Result(Check(result.check.left), result.left), label)

    def show_mishap(self, result: Result, character: Character) -> None:
        """Snake eyes that everyone hears of. The total would give a hidden bonus away."""
        if character.sheet.hidden:
            self.say("Snake eyes, for a total of {}.", result.total, about=[character])
        else:
            self.show_alone(result)

    def charge(self, character: Character, *changes: Change) -> None:
        """A cost is paid at once, unless it is someone else's to agree to.

        By then it takes what is left, so that it cannot hold up the rest of their Apply.
        """
        if self.scene.controls(character):
            self.paid += changes
        else:
            self.proposed += [
                replace(c, cost=False) if isinstance(c, Shift) else c for c in changes
            ]

    def affect(self, actor: Character, target: Character, *changes: Change) -> None:
        """What actors do to themselves needs no Apply."""
        if target.id == actor.id:
            self.charge(actor, *changes)
        else:
            self.proposed += changes

    def keep_guessing(self, target: Character) -> None:
        """An Apply that comes only when a hidden sheet changes would tell what is on it."""
        if target.sheet.hidden:
            self.proposed.append(Shift(target.id, "HP", 0))

    def ask(self, prompt: Prompt, then: Step) -> None:
        self.prompt, self.then = prompt, then

    def ask_owner(
        self, character: Character, question: Say, buttons: Iterable[Option], then: Step
    ) -> None:
        self.ask(Prompt(question, tuple(buttons), owners_of=(character.id,)), then)
        self.ping = (character.sheet.owner,) * (not self.scene.controls(character))

    def report(self, *, restart: bool = False, private: bool = False) -> Report:
        return Report(
            self.title,
            tuple(self.lines),
            restart,
            tuple(self.paid),
            tuple(self.proposed),
            prompt=self.prompt,
            then=self.then,
            private=private,
            ping=self.ping,
        )
