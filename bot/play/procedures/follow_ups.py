"""Following a roll up, once, whether it was typed or made in a procedure."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from bot.core.refusal import Refusal
from bot.dice.rolling.results import Result
from bot.dice.schemes.following import closed, on_offer
from bot.dice.schemes.scheme import FollowUp
from bot.play import audience
from bot.play.characters import finding, rights
from bot.play.context import Context
from bot.play.procedures import runner, stored
from bot.play.procedures.runner import Played
from bot.play.rolls import rolling
from bot.rules.planning.planner import made_by
from bot.rules.procedures.exerting import Exerting
from bot.rules.procedures.follow_up import NOT_ON_OFFER, Following, open_to
from bot.rules.procedures.lines import Line, Shown
from bot.sheets.character import Character
from bot.store import plays, rolls, sheets
from bot.store.plays import Play
from bot.store.records import Record, To

_MOST_OFFERED = 5


def _open_in(record: Record) -> list[tuple[int, Result]]:
    """By the place of each result. Real dice cannot be rerolled here, nor a spoiler kept."""
    if record.entered or record.spoiler or not record.texts:
        return []
    results = enumerate(record.results[:_MOST_OFFERED])
    return [(at, it) for at, it in results if it.check.left.scheme and at not in record.followed]


async def offered_for(context: Context, record: Record) -> list[tuple[int, FollowUp]]:
    """What can be done about a record's rolls and paid for now, with the place of each."""
    if not (results := _open_in(record)):
        return []
    who = await sheets.get(context.reader, record.sheet) if record.sheet else None
    return [(at, each) for at, it in results for each in open_to(it, who)][:_MOST_OFFERED]


async def offered_in(context: Context, lines: Iterable[Line]) -> tuple[FollowUp, ...]:
    """Each kind that any of a procedure's rolls offers."""
    offers: dict[str, FollowUp] = {}
    for seat in _seats(lines):
        who = await _roller(context, seat.line)
        if who or seat.line.user:
            payable = open_to(seat.line.result, who)
            offers |= {each.key: each for each in seat.allowed if each in payable}
    return tuple(offers.values())


class _Seat(Struct, frozen=True):
    """A side that can be followed up, with its line turned so that it comes first."""

    at: int
    line: Shown
    is_turned: bool
    allowed: list[FollowUp]


def _seats(lines: Iterable[Line]) -> Iterator[_Seat]:
    for at, line in enumerate(lines):
        if isinstance(line, Shown):
            for each in (line, line.turned()) if _has_two_rollers(line) else (line,):
                if allowed := _allowed(each):
                    yield _Seat(at, each, each is not line, allowed)


def _has_two_rollers(line: Shown) -> bool:
    left, right = line.result.check.left, line.result.check.right
    if not (line.result.check.contest and right and right.scheme) or line.secret_target:
        return False
    return bool(line.other_user) or right.sheets[:1] != left.sheets[:1]


def _allowed(line: Shown) -> list[FollowUp]:
    """A hidden target counts as none, since what depends on it would give it away."""
    if line.followed or not line.result.check.left.scheme:
        return []
    return on_offer(audience.without_target(line.result) if line.secret_target else line.result)


async def follow_record(context: Context, id: int, at: int, key: str) -> tuple[Record, Played]:
    async with context.transaction() as inside:
        record = await rolling.view(inside, id)
        result = dict(_open_in(record)).get(at)
        if result is None:
            raise Refusal(NOT_ON_OFFER)
        who = await finding.load(inside, record.sheet, "change") if record.sheet else None
        if who is None and record.user != context.caller.user:
            raise Refusal("Only whoever made that roll can do that.")
        result = replace(result, check=made_by(result.check, who.id)) if who else result
        step = Following(result, key, record.who, private=record.secret)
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
        seat, who = await _seat_of_user(inside, play, key)
        line, name = seat.line, who.name if who else context.caller.name
        step = Following(
            line.result, key, name, line.secret_target, play.private, line.against, line.other_user
        )
        only_pays = any(each.only_pays for each in seat.allowed if each.key == key)
        played = await runner.start(
            inside, step, [who] if who else [], to=play.to, follows=0 if only_pays else id
        )
        lines = (*play.lines[: seat.at], _after(seat, only_pays), *play.lines[seat.at + 1 :])
        later = play.followed_by if only_pays else (*play.followed_by, played.play.id)
        await plays.put(inside.writer, replace(play, lines=lines, followed_by=later))
    return played


async def _seat_of_user(context: Context, play: Play, key: str) -> tuple[_Seat, Character | None]:
    user, theirs = context.caller.user, []
    for seat in _seats(play.lines):
        if key in [each.key for each in seat.allowed]:
            who = await _roller(context, seat.line)
            if await rights.controls(context, who.sheet) if who else seat.line.user == user:
                theirs.append((seat, who))
    own = [(seat, who) for seat, who in theirs if not who or who.sheet.owner == user]
    if not own and len(theirs) != 1:
        raise Refusal("You have no roll here that this can be done to.")
    return (own or theirs)[0]


def _after(seat: _Seat, only_pays: bool) -> Shown:
    """A line once it is followed up. A payment leaves a contest open to its other side."""
    if only_pays and seat.line.result.check.contest:
        line = replace(seat.line, result=closed(seat.line.result))
    else:
        line = replace(seat.line, followed=True)
    return line.turned() if seat.is_turned else line


async def exert(context: Context, sheet: int, to: To, text: str) -> Played:
    """Make a typed roll with what its roller can pay to add to it."""
    if to == "blind":
        raise Refusal("A blind roll cannot be paid for here. Make it with `to:gm`.")
    who = await finding.load(context, sheet, "change")
    return await runner.start(context, Exerting(text, to != "everyone"), [who], to=to)


async def _roller(context: Context, line: Shown) -> Character | None:
    id = 0 if line.user else next(iter(line.result.check.left.sheets), 0)
    return await sheets.get(context.reader, id) if id > 0 else None
