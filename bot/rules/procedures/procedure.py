"""The report of a step that does not yet write to its scene."""

from __future__ import annotations

from collections.abc import Iterable

from bot.core.frozen import Frozen
from bot.rules.procedures.lines import Line, Prompt, Say
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changes import Change
from bot.sheets.character import Character
from bot.sheets.sheet import Sheet


def say(
    template: str,
    *values: str | int,
    about: Iterable[Character],
    gm_only: bool = False,
    otherwise: Say | None = None,
) -> Say:
    return Say(template, values, tuple(each.id for each in about), gm_only, otherwise)


class Report(Frozen, frozen=True):
    title: Say | None = None
    """Replaces the title so far."""
    lines: tuple[Line, ...] = ()
    restart: bool = False
    """The lines replace those so far, instead of following them."""
    paid: tuple[Change, ...] = ()
    """Applied at once. Whoever acted must be allowed to change these sheets."""
    proposed: tuple[Change, ...] = ()
    """Offered as one Apply, together with any that earlier steps proposed."""
    creates: Sheet | None = None
    """A new character for whoever acted, made at once."""
    prompt: Prompt | None = None
    then: Step | None = None
    """The step that takes the prompt's answer."""
    private: bool = False
    """Seen only by whoever began it. A later public report is posted as a new message."""
    ping: tuple[int, ...] = ()
    """Users to notify."""
    is_cost: bool = True
    """Undoing `paid` withdraws the whole procedure. False where it stands by itself."""


def absorb(scene: Scene, report: Report) -> None:
    scene.heading = report.title or scene.heading
    scene.lines += report.lines
    scene.paid += report.paid
    scene.proposed += report.proposed
    scene.restart, scene.creates, scene.prompt = report.restart, report.creates, report.prompt
    scene.then, scene.private, scene.ping = report.then, report.private, report.ping
    scene.is_cost = report.is_cost
