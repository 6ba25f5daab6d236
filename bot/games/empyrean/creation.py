"""Making a character by ranking the five Aspects, highest first."""

import re
from typing import Annotated

from msgspec.structs import replace

from bot.core.markup import tidy_name
from bot.core.message import msg
from bot.games.empyrean.game import ASPECTS, DRIVE, GAME
from bot.games.empyrean.pools import LEVELS, pool_words
from bot.rules.actions import Words, action
from bot.rules.procedures.lines import Answer, Menu, Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Put
from bot.sheets.sheet import VALUE, Entry, Sheet

_ABOUT = {
    "Force": msg("Melee, strength, nerve. At 4 or 5: more Might"),
    "Adeptness": msg("Shooting, dodging, charm. At 4 or 5: more Movement, and Finesse in melee"),
    "Fortitude": msg("Soaking, resisting. At 4 or 5: more Health, and Resolve in melee"),
    "Insight": msg("Knowing, noticing, acting first"),
    "Spirit": msg("Faith, the mystical. At 4 or 5, as is recommended: more Willpower"),
}
_DERIVED = (("Health", "Willpower"), ("Might", "Movement"))
_BACK = Option("back", msg("Back"))
_CREATE = Option("create", msg("Create"), chosen=True)


@action("Make a character by ranking the five Aspects")
def create(
    scene: Scene,
    *,
    name: Annotated[str, Words("The character's name", new_character=True)],
    drives: Annotated[str, Words("Developed Drives, with commas between")] = "",
) -> None:
    scene.title("**{name}** · a new Empyrean character", name=name)
    listed = dict.fromkeys(filter(None, map(tidy_name, re.split("[,;]", drives))))
    Create(name, tuple(listed)).run(scene, Answer())


class Create(Step, frozen=True, tag="empyrean.create"):
    name: str
    drives: tuple[str, ...] = ()
    ranked: tuple[str, ...] = ()

    def run(self, scene: Scene, answer: Answer) -> None:
        scene.restart = True
        if answer.key == _CREATE.key:
            scene.creates = self._describe(scene)
            return
        # The last Aspect takes what is left, so it comes and goes with the one before it.
        ranked = self.ranked[: len(ASPECTS) - 1]
        ranked = ranked[:-1] if answer.key == _BACK.key else ranked + answer.values
        left = tuple(aspect for aspect in ASPECTS if aspect not in ranked)
        step = replace(self, ranked=ranked + left if len(left) == 1 else ranked)
        step._describe(scene)
        scene.private = True
        if len(left) > 1:
            level, pool = len(left), pool_words(len(left))
            options = tuple(Option(aspect, aspect, _ABOUT[aspect]) for aspect in left)
            menu = Menu("aspect", msg("Level {level}", level=level), options)
            question = msg(
                "Which Aspect gets **level {level}**?\n-# {pool}", level=level, pool=pool
            )
            scene.ask(question, step, menu, *[_BACK] * bool(ranked))
        else:
            is_low = "Spirit" not in ranked[:2]
            question = msg(
                "The rules recommend Spirit at 4 or 5. Create anyway?" if is_low else "Ready?"
            )
            scene.ask(question, step, _CREATE, _BACK)

    def _describe(self, scene: Scene) -> Sheet:
        """Show the character so far, and return its sheet."""
        entries = []
        for aspect, level in zip(self.ranked, reversed(LEVELS), strict=False):
            entries.append(Entry(VALUE, aspect, text=str(level)))
            scene.announce(
                "{aspect} **{level}** · {pool}", aspect=aspect, level=level, pool=pool_words(level)
            )
        entries += [Entry(DRIVE, drive) for drive in self.drives]
        who, _ = apply(
            GAME.character(Sheet(self.name, GAME.key)), [Put(0, each) for each in entries]
        )
        if len(self.ranked) == len(ASPECTS):
            for row in _DERIVED:
                derived = [
                    msg("{name} **{value}**", name=name, value=who.whole(name)) for name in row
                ]
                scene.announce("{derived:dots}", derived=derived)
            if self.drives:
                scene.announce("Drives: {drives}", drives=self.drives)
        return who.sheet
