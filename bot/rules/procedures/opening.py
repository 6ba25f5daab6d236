"""An action as a procedure's first step."""

from typing import Any

from bot.core.frozen import Frozen
from bot.rules.procedures.lines import Answer
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.character import Character


class Members(Frozen, frozen=True):
    """An argument that is some of the cast, who are read afresh inside the transaction."""

    ids: tuple[int, ...]
    several: bool

    def of(self, scene: Scene) -> list[Character] | Character | None:
        found = [scene[id] for id in self.ids]
        return found if self.several else next(iter(found), None)


class Opening(Step, frozen=True, tag="opening"):
    game: str
    action: str
    arguments: dict[str, Any]
    members: dict[str, Members]
    """The arguments that name characters."""
    rolls: tuple[str, ...] = ()
    """The arguments that are typed rolls."""

    @property
    def dictates(self) -> tuple[str, ...]:
        return self.rolls

    def run(self, scene: Scene, answer: Answer) -> None:
        members = {name: each.of(scene) for name, each in self.members.items()}
        scene.game(self.game).action(self.action).run(scene, **(self.arguments | members))
