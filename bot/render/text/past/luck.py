"""A player's faces against fair dice, in words that claim no more than the test does."""

from bot.core.markup import numeral, typeset
from bot.core.message import Message, msg, plural
from bot.dice.tree import Span
from bot.play.rolls.fairness import Bar, Fairness
from bot.play.rolls.luck import MOST_COUNTED, Tally
from bot.render.wording import plain, tr, tr_plural, with_marks, word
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


def verdict(test: Fairness) -> tuple[Message, Message]:
    """The verdict on a die in a word or two, and a sentence that gives the reason."""
    chance = test.p_value
    if chance is None:
        return msg("Too few to tell"), plural(
            "A verdict takes {count} throw, so {more} more.",
            "A verdict takes {count} throws, so {more} more.",
            test.needed,
            more=test.needed - test.throws,
        )
    if chance >= _ORDINARY:
        return msg("Looks fair"), msg(
            "Fair dice are at least this uneven {chance:%} of the time.", chance=chance
        )
    if chance >= _RARE:
        return msg("Unusual"), msg(
            "Fair dice are this uneven about 1 time in {times}, so among many players and dice it "
            "does happen.",
            times=round(1 / chance),
        )
    return msg("Very unusual"), msg(
        "Fair dice are this uneven less than 1 time in {times:,}.", times=_RAREST_TOLD
    )


def _mean_text(test: Fairness) -> str:
    mean, fair = (with_marks(typeset(it)) for it in (f"{test.mean:,.2f}", f"{test.fair_mean:,g}"))
    if test.p_value is None or test.mean == test.fair_mean:
        return tr("Average **{mean:raw}**, against a fair {fair:raw}.", mean=mean, fair=fair)
    rank = min(max(test.mean_rank, 0.001), 0.999)
    return tr(
        "Average **{mean:raw}**, against a fair {fair:raw}: higher than {share:%} of fair runs."
        if rank > 0.5
        else "Average **{mean:raw}**, against a fair {fair:raw}: lower than {share:%} of "
        "fair runs.",
        mean=mean,
        fair=fair,
        share=max(rank, 1 - rank),
    )


def _counted(tally: Tally) -> str:
    """Say which rolls were counted."""
    if tally.cut_short:
        return tr(
            "Open rolls in this server, the latest {most:,} at most; none entered by hand."
            if tally.whole_server
            else "Open rolls in this channel, the latest {most:,} at most; none entered by hand.",
            most=MOST_COUNTED,
        )
    return tr(
        "Open rolls in this server, the last {days} days; none entered by hand."
        if tally.whole_server
        else "Open rolls in this channel, the last {days} days; none entered by hand.",
        days=KEEP_DAYS,
    )


def luck_text(name: str, tally: Tally, test: Fairness) -> str:
    head = tr_plural(
        "**{who}** · {count:,} throw of a {die:raw}",
        "**{who}** · {count:,} throws of a {die:raw}",
        test.throws,
        who=name,
        die=die_name((test.low, test.high)),
    )
    found, reason = map(word, verdict(test))
    small = _counted(tally)
    if test.p_value is not None:
        method = tr_plural(
            "χ² {statistic:raw} with {count} degree of freedom.",
            "χ² {statistic:raw} with {count} degrees of freedom.",
            len(test.bars) - 1,
            statistic=with_marks(f"{test.chi_square:,.1f}"),
        )
        small = f"{method} {small}"
    return f"{head}\n**{found}.** {reason}\n{_mean_text(test)}\n-# {small}"


def nothing_text(name: str, tally: Tally) -> str:
    return tr("I have thrown no dice for **{who}** yet.", who=name) + f"\n-# {_counted(tally)}"


def alt_text(test: Fairness) -> str:
    counts = [f"{bar_label(bar)}: {bar.thrown}" for bar in test.bars]
    return plain(msg("How often each face came up. {counts}.", counts=counts))
