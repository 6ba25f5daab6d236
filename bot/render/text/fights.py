"""The tracker: a line a fighter, shedding detail until it fits one message."""

from collections.abc import Iterable, Sequence

from bot.core.markup import escape, numeral, shorten, shorten_name
from bot.core.message import Message, msg
from bot.play.context import Context
from bot.play.fights.fight_view import FightView, Row
from bot.play.fights.fighting import Joined
from bot.render.text.changes import duration_text, gauge_text, paged
from bot.render.text.looks import for_chat
from bot.render.text.roll_line import result_text
from bot.render.text.rolls import MESSAGE_LIMIT
from bot.render.wording import plain, tr, tr_plural, tr_term, word

_FULL, _NO_EFFECTS, _BARE = range(3)
_SHORT_NAME = 16
_ROOM = 3_000
"""For the fighters, out of the 4,000 characters of a laid-out message."""
_A_SCREEN = 10
"""Fighters that a phone shows along with the round and the buttons."""


def _row_text(row: Row, detail: int, numbered: bool) -> str:
    name = escape(shorten_name(row.name, _SHORT_NAME) if detail == _BARE else row.name)
    order = f"`{'·' if row.order is None else numeral(row.order):>2}` " * numbered
    parts = [f"{order}▶️ **{name}**" if row.has_turn else order + name]
    if row.health and detail != _BARE:
        parts.append(f"{escape(row.health.name)}\u00a0{gauge_text(row.health)}")
    if row.condition and (row.health is None or not row.condition.is_unhurt):
        parts.append(tr_term(row.condition.word))
    text = " · ".join(parts)
    if row.condition and row.condition.is_down and not row.has_turn:
        text = f"-# {text}"  # Small and grey, so that those still standing stand out.
    if row.effects and detail == _FULL:
        text += "\n-# ↳ " + ", ".join(
            escape(each.name) + f" ({duration_text(each.amount)})" * bool(each.amount)
            for each in row.effects
        )
    return text


def ended_note(ended: Iterable[tuple[str, str]], letters: int) -> Message:
    """List effects that have run out, each given as its bearer's name and its own."""
    each = [msg("{effect} on {who}", effect=effect, who=name) for name, effect in ended]
    return msg("⌛ Ended: {ended}", ended=shorten(plain(msg("{ended}", ended=each)), letters))


def _ended_lines(view: FightView) -> list[str]:
    return [word(ended_note(view.ended, 200))] if view.ended else []


def tracker_blocks(view: FightView) -> tuple[str, ...]:
    """The round, the fighters, and under them what has to be seen without scrolling."""
    head = tr(
        "⚔️ **Round {round}** · everyone acts at once"
        if view.simultaneous
        else "⚔️ **Round {round}**",
        round=view.round,
    )
    if not view.rows:
        return head, tr("Nobody has joined yet.")
    turn = next((at for at, row in enumerate(view.rows) if row.has_turn), 0)
    is_long = len(view.rows) > _A_SCREEN and view.rows[turn].has_turn
    foot = turn_text(view) if is_long else "\n".join(_ended_lines(view))
    return tuple(filter(None, [head, _rows_text(view.rows, turn), foot]))


def _rows_text(rows: Sequence[Row], turn: int) -> str:
    numbered = any(row.order is not None for row in rows)
    for detail in (_FULL, _NO_EFFECTS, _BARE):
        lines = [_row_text(row, detail, numbered) for row in rows]
        if len(text := "\n".join(lines)) <= _ROOM:
            return text
    first = paged(lines[turn:] + lines[:turn], _ROOM)[0]
    left = len(lines) - len(first.splitlines())
    return "\n".join([first, tr_plural("… and {count} more", "… and {count} more", left)])


def turn_text(view: FightView) -> str:
    """Where the fight stands, in a line."""
    head = tr("⚔️ Round {round}", round=view.round)
    for row in (row for row in view.rows if row.has_turn):
        head = tr("⚔️ Round {round} · **{who}**'s turn", round=view.round, who=row.name)
    return "\n".join([head, *_ended_lines(view)])


def joined_text(context: Context, joined: Joined, notes: Sequence[Message] = ()) -> str:
    """Who joined, followed by the notes on who did not."""
    rolls = (roll for _, roll in joined if roll)
    return for_chat(context, rolls, lambda: _joined(joined, notes))[0]


def _joined(joined: Joined, notes: Sequence[Message]) -> tuple[str, bool]:
    """The text, and whether some did not fit."""
    tail = "".join(f"\n-# {word(note)}" for note in notes)
    lines = [
        tr("**{who}** joins · {roll:raw}", who=name, roll=result_text(roll))
        for name, roll in joined
        if roll
    ]
    if others := [msg("**{who}**", who=name) for name, roll in joined if roll is None]:
        lines.append(tr_plural("{who:and} joins.", "{who:and} join.", len(others), who=others))
    room = MESSAGE_LIMIT - 50 - len(tail)
    first, *more = paged(lines, room)
    text = "\n".join([first, tr("… and the rest are on the tracker.")]) if more else first
    return (text + tail).lstrip(), first != "\n".join(lines)


def left_text(names: list[str]) -> str:
    who = shorten(plain(msg("{names:and}", names=names)), 900)
    return tr_plural("{who} left the fight.", "{who} left the fight.", len(names), who=who)


def over_text(rounds: int) -> str:
    return tr_plural(
        "🏁 The fight is over, after {count} round.",
        "🏁 The fight is over, after {count} rounds.",
        rounds,
    )
