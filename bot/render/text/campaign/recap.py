"""A recap, in one message."""

import re
from collections import Counter
from functools import partial

from bot.core.message import Message, Text, msg, plural
from bot.play.campaign.recap import Recap
from bot.play.campaign.summing import Fared
from bot.render.text.campaign.clocks import clock_line
from bot.render.text.changes import paged, revision_text
from bot.render.text.looks import signed
from bot.render.text.past.records import record_within
from bot.render.text.rolls import MESSAGE_LIMIT
from bot.render.wording import tr, tr_plural, word
from bot.store.fights import PastFight

_NUMBER = re.compile(r" [0-9]+$")
_MOST_FOES = 6
_A_ROLL, _A_CHARACTER = 260, 600


def _foes(names: tuple[str, ...]) -> list[Text]:
    """`Goblin 1` and `Goblin 2` are `Goblin ×2`."""
    groups = Counter(_NUMBER.sub("", name) for name in names)
    foes: list[Text] = [
        msg("{name} ×{count}", name=name, count=count) if count > 1 else name
        for name, count in groups.items()
    ]
    more = len(foes) - _MOST_FOES
    return foes[:_MOST_FOES] + [plural("{count} more", "{count} more", more)] * (more > 0)


def _fight(fight: PastFight, *, is_over: bool) -> Message:
    title = msg("A fight with {foes:and}", foes=_foes(fight.foes)) if fight.foes else msg("A fight")
    if is_over:
        length = plural("{count:,} round", "{count:,} rounds", fight.rounds)
    else:
        length = msg("still on, in round {round}", round=fight.rounds)
    return msg("⚔️ {parts:dots}", parts=[title, length])


def _fared(who: Fared) -> str:
    parts = [tr("**{who}**", who=who), *[tr("new")] * who.is_new]
    parts += [tr("took {damage} damage", damage=who.damage)] * bool(who.damage)
    head = " · ".join(parts)
    if who.net.edits or who.net.gauges:
        return f"{head}\n-# {revision_text(who.net, _A_CHARACTER)}"
    return head


def recap_text(recap: Recap) -> tuple[str, str | None]:
    """What fits in a message, and the whole of it if that is not all."""
    lines = [word(_fight(each, is_over=True)) for each in recap.fights]
    lines += [word(_fight(recap.fighting, is_over=False))] if recap.fighting else []
    lines += map(_fared, recap.party)
    lines += [word(clock_line(each)) for each in recap.clocks]
    if recap.rolls:
        lines.append(tr_plural("🎲 **{count:,} roll**", "🎲 **{count:,} rolls**", recap.rolls))
    rolls = (signed(partial(record_within, each.record, _A_ROLL)) for each in recap.highlights)
    lines += filter(None, rolls)
    head = tr("📖 **Recap** since {at:date} ({at:ago})", at=recap.since)
    lines = [head, *(lines or [tr("Nothing has happened that you can see.")])]
    if recap.cut_short:
        lines.insert(1, tr("-# That is as far back as one recap goes."))
    rest = "\n" + tr("-# The rest is in the attached file.")
    text, *more = paged(lines, MESSAGE_LIMIT - len(rest))
    return (text + rest, "\n".join(lines)) if more else (text, None)
