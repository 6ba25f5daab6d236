"""Following a roll up, once, whether it was typed or made in a procedure."""

from collections.abc import Iterable

from msgspec.structs import replace

from bot.core.message import Text
from bot.core.refusal import Refusal
from bot.dice.rolling.results import Result
from bot.dice.schemes.following import on_offer
from bot.dice.schemes.scheme import FollowUp
from bot.play.characters import finding, rights
from bot.play.context import Context
from bot.play.procedures import runner, stored
from bot.play.procedures.runner import Played
from bot.play.rolls import rolling
from bot.rules.procedures.exerting import Exerting
from bot.rules.procedures.follow_up import NOT_ON_OFFER, Following
from bot.rules.procedures.lines import Line, Shown
from bot.sheets.character import Character
from bot.store import plays, rolls, sheets
from bot.store.records import Record, To

_MOST_OFFERED = 5


def offered_for(record: Record) -> list[tuple[int, FollowUp]]:
    """By the place of each result. Real dice cannot be rerolled here, nor a spoiler kept."""
    if record.entered or record.spoiler or not record.texts:
        return []
    results = enumerate(record.results[:_MOST_OFFERED])
    offers = [
        (at, each)
        for at, result in results
        if at not in record.followed
        for each in on_offer(result)
    ]
    return offers[:_MOST_OFFERED]


def offered_in(lines: Iterable[Line]) -> list[FollowUp]:
    """Each kind that any of a procedure's rolls offers."""
    rolls = (line.result for line in lines if isinstance(line, Shown) and not line.followed)
    return [*{each.key: each for result in rolls for each in on_offer(result)}.values()]


async def follow_record(context: Context, id: int, at: int, key: str) -> tuple[Record, Played]:
    async with context.transaction() as inside:
        record = await rolling.view(inside, id)
        if (at, key) not in [(place, each.key) for place, each in offered_for(record)]:
            raise Refusal(NOT_ON_OFFER)
        who = await finding.load(inside, record.sheet, "change") if record.sheet else None
        if who is None and record.user != context.caller.user:
            raise Refusal("Only whoever made that roll can do that.")
        step = Following(record.results[at], key, record.who, private=record.secret)
        played = await runner.start(
            inside, step, [who] if who else [], to=record.to if record.secret else "everyone"
        )
        record = replace(record, followed=(*record.followed, at))
        await rolls.put(inside.writer, record)
    return record, played


async def follow_line(context: Context, id: int, key: str) -> Played:
    """Follow up the user's own roll in a procedure, or for a GM the only one that they could."""
    async with context.transaction() as inside:
        play = await stored.unwithdrawn(inside, id)
        open_to: dict[int, tuple[Shown, Character | None]] = {}
        for at, line in enumerate(play.lines):
            if isinstance(line, Shown) and key in [each.key for each in offered_in([line])]:
                who = await _roller(inside, line.result, play.cast)
                if (
                    await rights.controls(inside, who.sheet)
                    if who
                    else not play.players and play.starter == context.caller.user
                ):
                    open_to[at] = line, who
        own = [
            at
            for at, (_, who) in open_to.items()
            if not who or who.sheet.owner == context.caller.user
        ]
        if not own and len(open_to) != 1:
            raise Refusal("You have no roll here that this can be done to.")
        at = (own or [*open_to])[0]
        line, who = open_to[at]
        name: Text = who.name if who else context.caller.name
        step = Following(line.result, key, name, line.secret_target, play.private)
        played = await runner.start(inside, step, [who] if who else [], to=play.to)
        lines = (*play.lines[:at], replace(line, followed=True), *play.lines[at + 1 :])
        await plays.put(inside.writer, replace(play, lines=lines))
    return played


async def exert(context: Context, sheet: int, to: To, text: str) -> Played:
    """Make a typed roll with what its roller can pay to add to it."""
    if to == "blind":
        raise Refusal("A blind roll cannot be paid for here. Make it with `to:gm`.")
    who = await finding.load(context, sheet, "change")
    return await runner.start(context, Exerting(text, to != "everyone"), [who], to=to)


async def _roller(context: Context, result: Result, cast: tuple[int, ...]) -> Character | None:
    id = next(iter(result.check.left.sheets or cast), 0)
    return await sheets.get(context.reader, id) if id > 0 else None
