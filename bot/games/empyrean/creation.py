"""Making a character by ranking the five Aspects, highest first."""

from msgspec.structs import replace

from bot.games.empyrean.effort import DRIVE
from bot.games.empyrean.game import ASPECTS
from bot.games.empyrean.pools import LEVELS, pool_words
from bot.rules.procedures.procedure import (
    Answer,
    Menu,
    Option,
    Prompt,
    Report,
    Say,
    Scene,
    Step,
    say,
)
from bot.games.shipped import GAMES
from bot.sheets.applying import apply
from bot.sheets.changes import Put
from bot.sheets.character import Character
from bot.sheets.sheet import VALUE, Entry, Sheet

EMPYREAN = GAMES["empyrean"]
_ABOUT = {
    "Force": "Melee, strength, nerve. At 4 or 5: more Might",
    "Adeptness": "Shooting, dodging, charm. At 4 or 5: more Movement, and Finesse in melee",
    "Fortitude": "Soaking, resisting. At 4 or 5: more Health, and Resolve in melee",
    "Insight": "Knowing, noticing, acting first",
    "Spirit": "Faith, the mystical. At 4 or 5, as is recommended: more Willpower",
}
_DERIVED = (("Health", "Willpower"), ("Might", "Movement"))
_BACK = Option("back", "Back")


class Create(Step, frozen=True, tag="empyrean.create"):
    name: str
    drives: tuple[str, ...] = ()
    ranked: tuple[str, ...] = ()

    def run(self, scene: Scene, answer: Answer) -> Report:
        if answer.key == "create":
            return self._created()
        # The last Aspect takes what is left, so it comes and goes with the one before it.
        ranked = self.ranked[: len(ASPECTS) - 1]
        ranked = ranked[:-1] if answer.key == _BACK.key else ranked + answer.values
        left = tuple(aspect for aspect in ASPECTS if aspect not in ranked)
        after = replace(self, ranked=ranked + left if len(left) == 1 else ranked)
        return Report(
            say("**{}** · a new Empyrean character", self.name, about=[]),
            after._lines(),
            restart=True,
            prompt=after._prompt(),
            then=after,
            private=True,
        )

    def _levels(self) -> dict[str, int]:
        return dict(zip(self.ranked, reversed(LEVELS), strict=False))

    def _character(self) -> Character:
        entries = [Entry(VALUE, name, text=str(level)) for name, level in self._levels().items()]
        entries += [Entry(DRIVE, drive) for drive in self.drives]
        blank = EMPYREAN.character(Sheet(self.name, EMPYREAN.key))
        return apply(blank, [Put(blank.id, entry) for entry in entries])[0]

    def _lines(self) -> tuple[Say, ...]:
        character = self._character()
        lines = [
            say("{} **{}** · {}", aspect, level, pool_words(level), about=[])
            for aspect, level in self._levels().items()
        ]
        if len(self.ranked) == len(ASPECTS):
            for row in _DERIVED:
                derived = (f"{name} **{character.whole(name)}**" for name in row)
                lines.append(say(" · ".join(derived), about=[]))
            if self.drives:
                lines.append(say("Drives: {}", ", ".join(self.drives), about=[]))
        return tuple(lines)

    def _prompt(self) -> Prompt:
        back = (_BACK,) * bool(self.ranked)
        left = [aspect for aspect in ASPECTS if aspect not in self.ranked]
        if not left:
            low = self._levels()["Spirit"] < max(LEVELS) - 1
            question = "The rules recommend Spirit at 4 or 5. Create anyway?" if low else "Ready?"
            return Prompt(say(question, about=[]), (Option("create", "Create", chosen=True), *back))
        level = len(left)
        options = tuple(Option(aspect, aspect, _ABOUT[aspect]) for aspect in left)
        question = f"Which Aspect gets **level {level}**?\n-# {pool_words(level)}"
        return Prompt(say(question, about=[]), back, (Menu("aspect", f"Level {level}", options),))

    def _created(self) -> Report:
        hint = "-# Next: `/empyrean test`, `/item` for a weapon, `/sheet entry` for a Drive."
        lines = (*self._lines(), say(hint, about=[]))
        return Report(lines=lines, restart=True, creates=self._character().sheet)
