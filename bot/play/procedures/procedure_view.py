"""A procedure as one audience sees it."""

from collections.abc import Mapping
from functools import partial

from msgspec.structs import replace

from bot.core import workload
from bot.core.frozen import Frozen
from bot.core.message import Text, declared, msg
from bot.core.refusal import Refusal
from bot.dice.schemes.scheme import FollowUp
from bot.play import audience
from bot.play.context import Context
from bot.play.procedures import follow_ups, pending_changes
from bot.rules.orders import order_of
from bot.rules.procedures.lines import Line, Prompt, Say, Shown
from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Change, Revision
from bot.sheets.character import Character
from bot.store import sheets
from bot.store.plays import Applied, Play


class Outcome(Frozen, frozen=True):
    """What a change does to one character. A hidden one has a word in place of the revision."""

    name: str
    revision: Revision | None = None
    word: Text = ""


class Settled(Frozen, frozen=True):
    deed: int
    outcomes: tuple[Outcome, ...]
    undone: bool
    is_cost: bool


class PlayView(Frozen, frozen=True):
    id: int
    turn: int
    title: Say | None
    lines: tuple[Line, ...]
    prompt: Prompt | None
    proposed: tuple[Outcome, ...]
    applied: tuple[Settled, ...]
    veiled: bool
    """Something may have been left out. Whether it was could itself tell of a hidden sheet."""
    dismissed: tuple[str, ...]
    """Names."""
    withdrawn: bool
    can_repeat: bool = False
    follow_ups: tuple[FollowUp, ...] = ()


async def view(context: Context, play: Play, *, public: bool) -> PlayView:
    changed = [change.sheet for change in play.proposed + play.dismissed]
    changed += [revision.sheet for each in play.applied for revision in each.revisions]
    rolled = audience.sheets_in(line.result for line in play.lines if isinstance(line, Shown))
    ids = {*play.cast, *changed, *rolled}
    hidden = await audience.hidden_among(context, ids, public=public)
    cast = {id: found for id in changed if (found := await sheets.get(context.reader, id))}
    is_gm = context.is_gm and not public

    lines = tuple(filter(None, (audience.veiled_line(line, hidden, is_gm) for line in play.lines)))
    prompt, waits = (None, ()) if play.withdrawn else (play.prompt, play.proposed)
    if prompt:
        question = audience.veiled_say(prompt.question, hidden, is_gm)
        prompt = replace(prompt, question=question or Say(message=msg("Waiting for an answer.")))
    meant = await pending_changes.still_meant(context, waits)
    proposed = [
        await workload.off_loop(partial(_preview, who, meant, id in hidden), when=who.is_heavy)
        for id in dict.fromkeys(change.sheet for change in waits)
        if (who := cast.get(id))
    ]
    settled = (_settled(each, cast, hidden) for each in play.applied)
    applied = tuple(each for each in settled if each.outcomes or each.undone)
    title = audience.veiled_say(play.title, hidden, is_gm)
    veiled = lines != play.lines or (bool(hidden) and not play.private)
    dismissed = {cast[each.sheet].name: None for each in play.dismissed if each.sheet in cast}
    shown = title, lines, prompt, tuple(proposed), applied, veiled, tuple(dismissed)
    has_rolled = any(isinstance(line, Shown) for line in lines)
    is_waiting = play.prompt and not play.prompt.is_aside
    can_repeat = bool(play.again) and has_rolled and not (is_waiting or play.withdrawn)
    offered = () if play.withdrawn else await follow_ups.offered_in(context, lines)
    return PlayView(play.id, play.turn, *shown, play.withdrawn, can_repeat, offered)


def _settled(applied: Applied, cast: Mapping[int, Character], hidden: frozenset[int]) -> Settled:
    """A hidden sheet's cost is left out, since that it paid at all tells what it chose."""
    outcomes = tuple(
        _outcome(cast[revision.sheet], revision, revision.sheet in hidden)
        for revision in applied.revisions
        if revision.sheet in cast and not (applied.is_cost and revision.sheet in hidden)
    )
    return Settled(applied.deed, outcomes, applied.undone, applied.is_cost)


def _preview(character: Character, meant: list[Change], hidden: bool) -> Outcome:
    if hidden:
        return Outcome(character.name, word=msg("for the GM"))
    try:
        _, revision = apply(character, order_of(character.id, meant).changes(character))
    except Refusal as refusal:
        return Outcome(character.name, word=refusal.message)
    return Outcome(character.name, revision)


def _outcome(character: Character, revision: Revision, hidden: bool) -> Outcome:
    if hidden:
        # Any finer word would tell whether its armour had stopped the blow.
        condition = character.game.condition(character)
        return Outcome(
            character.name,
            word=declared(condition.word) if condition and condition.is_down else msg("applied"),
        )
    return Outcome(character.name, revision)
