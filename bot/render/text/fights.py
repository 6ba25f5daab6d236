"""The tracker: a line a fighter, shedding detail until it fits one message."""

from bot.core.markup import either, escape, numeral, shorten
from bot.play.fights.fight_view import FightView, Row
from bot.play.fights.fighting import Joined
from bot.render.text.changes import duration_text, gauge_text, paged, plural
from bot.render.text.rolls import MESSAGE_LIMIT, result_text
from bot.render.wording import tr_term

_FULL, _NO_EFFECTS, _BARE = range(3)
_SHORT_NAME = 16


def _row_text(row: Row, detail: int, numbered: bool) -> str:
    name = escape(shorten(row.name, _SHORT_NAME) if detail == _BARE else row.name)
    order = f"`{'·' if row.order is None else numeral(row.order):>2}` " * numbered
    parts = [f"{order}▶️ **{name}**" if row.has_turn else order + name]
    if row.health and detail != _BARE:
        parts.append(f"{escape(row.health.name)}\u00a0{gauge_text(row.health)}")
    if row.condition and (row.health is None or not row.condition.is_unhurt):
        parts.append(tr_term(row.condition.word))
    text = " · ".join(parts)
    if row.effects and detail == _FULL:
        text += "\n-# ↳ " + ", ".join(
            escape(each.name) + f" ({duration_text(each.amount)})" * bool(each.amount)
            for each in row.effects
        )
    return text


def _ended_lines(view: FightView) -> list[str]:
    ended = ", ".join(f"{effect} on {name}" for name, effect in view.ended)
    return [f"⌛ Ended: {escape(shorten(ended, 200))}"] if ended else []


def tracker_text(view: FightView) -> str:
    head = f"⚔️ **Round {view.round}**" + " · everyone acts at once" * view.simultaneous
    if not view.rows:
        return f"{head}\nNobody has joined yet."
    tail = _ended_lines(view)
    numbered = any(row.order is not None for row in view.rows)
    for detail in (_FULL, _NO_EFFECTS, _BARE):
        lines = [_row_text(row, detail, numbered) for row in view.rows]
        if len(text := "\n".join([head, *lines, *tail])) <= MESSAGE_LIMIT:
            return text
    turn = next((at for at, row in enumerate(view.rows) if row.has_turn), 0)
    first = paged(lines[turn:] + lines[:turn], MESSAGE_LIMIT - 100)[0]
    return f"{head}\n{first}\n… and {len(lines) - len(first.splitlines())} more"


def turn_text(view: FightView) -> str:
    """Where the fight stands, in a line."""
    whose = "".join(f" · **{escape(row.name)}**'s turn" for row in view.rows if row.has_turn)
    return "\n".join([f"⚔️ Round {view.round}{whose}", *_ended_lines(view)])


def joined_text(joined: Joined) -> str:
    lines = [f"**{escape(name)}** joins · {result_text(roll)}" for name, roll in joined if roll]
    if others := [f"**{escape(name)}**" for name, roll in joined if roll is None]:
        lines.append(f"{either(others, 'and')} join{'s' * (len(others) == 1)}.")
    first, *more = paged(lines, MESSAGE_LIMIT - 50)
    return first + "\n… and the rest are on the tracker." * bool(more)


def over_text(rounds: int) -> str:
    return f"🏁 The fight is over, after {plural(rounds, 'round')}."
