"""A procedure as one message: its title, its working, what it changes and what it waits for."""

from msgspec.structs import replace

from bot.core.markup import escape
from bot.play.context import Context
from bot.play.procedures.procedure_view import Outcome, PlayView
from bot.render.text.changes import revision_text
from bot.render.text.looks import for_chat
from bot.render.text.roll_line import FULL, NO_DICE, TOTALS, result_text
from bot.render.text.rolls import MESSAGE_LIMIT
from bot.render.wording import plain, tr, word
from bot.rules.procedures.lines import Line, Say, Shown


def _line_text(line: Line, detail: int) -> str:
    if isinstance(line, Say):
        return word(line.sentence)
    result = line.result if line.verdict else replace(line.result, outcome=None)
    label = f"{word(line.label)} " if line.label else ""
    return result_text(result, detail, line.verdict, plain(line.against), line.by, label)


def _outcome_text(outcome: Outcome) -> str:
    what = revision_text(outcome.revision) if outcome.revision else word(outcome.word)
    return f"{escape(outcome.name)}: {what}"


def _whole(view: PlayView, detail: int) -> tuple[list[str], list[str]]:
    head = [word(view.title.sentence)] if view.title else []
    head += [_line_text(line, detail) for line in view.lines]
    tail = []
    for settled in view.applied:
        for outcome in settled.outcomes:
            text = _outcome_text(outcome)
            tail.append(tr("> ↩ {who}: undone", who=outcome) if settled.undone else f"> ✓ {text}")
    tail += [f"> ☐ {_outcome_text(outcome)}" for outcome in view.proposed]
    tail += [tr("> ✗ {who}: dismissed", who=name) for name in view.dismissed if not view.withdrawn]
    if view.withdrawn:
        tail.append(tr("-# Withdrawn."))
    if view.prompt:
        tail.append(word(view.prompt.question.sentence))
    return head, tail


def play_text(view: PlayView, room: int = MESSAGE_LIMIT) -> tuple[str, str | None]:
    """What fits in a message, and the whole of it as an attachment if anything was shed."""
    whole = None
    for detail in (FULL, NO_DICE, TOTALS):
        head, tail = _whole(view, detail)
        text = "\n".join(head + tail)
        if len(text) <= room:
            return text, whole
        whole = whole or text
    return "\n".join([*head[:1], tr("The working is in the file."), *tail[-1:]])[:room], whole


def play_in_chat(
    context: Context, view: PlayView, room: int = MESSAGE_LIMIT
) -> tuple[str, str | None]:
    results = (line.result for line in view.lines if isinstance(line, Shown))
    return for_chat(context, results, lambda: play_text(view, room))
