"""Progress clocks, drawn as segments."""

from bot.core.message import Message, msg
from bot.store.campaign.clocks import Progress

_A_GROUP = 5
_MOST_UNGROUPED = 8


def _segments(progress: Progress) -> str:
    """Many are set in fives, so that they can be counted and can wrap."""
    drawn = "●" * progress.filled + "○" * (progress.size - progress.filled)
    if progress.size <= _MOST_UNGROUPED:
        return drawn
    return " ".join(drawn[at : at + _A_GROUP] for at in range(0, progress.size, _A_GROUP))


def clock_line(progress: Progress, was: int | None = None) -> Message:
    count = f"{progress.filled}/{progress.size}"
    count = f"{was} → {count}" if was not in (None, progress.filled) else count
    parts = [
        msg("**{name}** {drawn} {count}", name=progress, drawn=_segments(progress), count=count)
    ]
    parts += [msg("**Full!**")] * (progress.filled == progress.size)
    parts += [msg("🔒 hidden")] * progress.hidden
    return msg("🕒 {parts:dots}", parts=parts)


def clock_change(before: Progress | None, after: Progress | None) -> Message:
    if after:
        # What it stood at while hidden stays so.
        return clock_line(after, before.filled if before and not before.hidden else None)
    assert before
    return msg("The clock **{name}** is removed.", name=before)
