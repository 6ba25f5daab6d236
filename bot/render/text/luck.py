"""A player's faces against fair dice, in words that claim no more than the test does."""

from bot.core.markup import escape, numeral, percent, typeset
from bot.dice.tree import Span
from bot.play.rolls.fairness import Bar, Fairness
from bot.play.rolls.luck import MOST_COUNTED, Tally
from bot.render.text.changes import plural
from bot.store.upkeep.expiry import KEEP_DAYS

_ORDINARY, _RARE = 0.05, 0.001
_RAREST_TOLD = 1_000


def die_name(die: Span) -> str:
    low, high = die
    if die == (-1, 1):
        return "dF"
    return f"d{high - low + 1}" + f" ({low}–{high})" * (low != 1)


def bar_label(bar: Bar) -> str:
    return numeral(bar.low) if bar.low == bar.high else f"{bar.low}–{bar.high}"


def verdict(test: Fairness) -> tuple[str, str]:
    """A word or two, and what stands behind them."""
    chance = test.p_value
    if chance is None:
        more = test.needed - test.throws
        return "Too few to tell", f"A verdict takes {test.needed} throws, so {more} more."
    if chance >= _ORDINARY:
        return "Looks fair", f"Fair dice are at least this uneven {percent(chance)} of the time."
    if chance >= _RARE:
        return "Unusual", (
            f"Fair dice are this uneven about 1 time in {round(1 / chance)}, so among many players "
            "and dice it does happen."
        )
    return "Very unusual", f"Fair dice are this uneven less than 1 time in {_RAREST_TOLD:,}."


def _mean_text(test: Fairness) -> str:
    text = typeset(f"Average **{test.mean:,.2f}**, against a fair {test.fair_mean:,g}")
    if test.p_value is None or test.mean == test.fair_mean:
        return text + "."
    rank = min(max(test.mean_rank, 0.001), 0.999)
    way, share = ("higher", rank) if rank > 0.5 else ("lower", 1 - rank)
    return f"{text}: {way} than {percent(share)} of fair runs."


def _counted(tally: Tally) -> str:
    where = "this server" if tally.whole_server else "this channel"
    when = (
        f"the latest {MOST_COUNTED:,} at most" if tally.cut_short else f"the last {KEEP_DAYS} days"
    )
    return f"Open rolls in {where}, {when}; none entered by hand."


def luck_text(name: str, tally: Tally, test: Fairness) -> str:
    word, reason = verdict(test)
    method = ""
    if test.p_value is not None:
        method = (
            f"χ² {test.chi_square:,.1f} with {plural(len(test.bars) - 1, 'degree')} of freedom. "
        )
    return (
        f"**{escape(name)}** · {plural(test.throws, 'throw')} of a "
        f"{die_name((test.low, test.high))}\n**{word}.** {reason}\n{_mean_text(test)}\n"
        f"-# {method}{_counted(tally)}"
    )


def nothing_text(name: str, tally: Tally) -> str:
    return f"I have thrown no dice for **{escape(name)}** yet.\n-# {_counted(tally)}"


def alt_text(test: Fairness) -> str:
    counts = ", ".join(f"{bar_label(bar)}: {bar.thrown}" for bar in test.bars)
    return f"How often each face came up. {counts}."
