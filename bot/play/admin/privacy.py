"""All that is stored of one user, in every server and their DMs: gathering it, and erasing it."""

import msgspec
from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.refusal import Refusal
from bot.play import audience
from bot.play.context import Caller, Context, Services
from bot.play.procedures import procedure_view
from bot.play.procedures.procedure_view import PlayView
from bot.rules.fight import Clock, Fight, Fighter
from bot.rules.procedures.lines import Shown
from bot.sheets.sheet import Entry, Sheet
from bot.store import fights, macros, rolls, settings, sheets
from bot.store.engine.database import Reader, Writer
from bot.store.engine.failures import Unavailable
from bot.store.journal import NOBODY
from bot.store.plays import Play
from bot.store.rolls import Record
from bot.store.settings import Gm, Settings
from bot.store.upkeep import personal

_decode_play = msgspec.json.Decoder(Play).decode


class Holding(Frozen, frozen=True):
    """What one guild holds of a user, less what they may not see."""

    guild: int
    sheets: list[Sheet]
    playing: list[tuple[int, int]]
    macros: list[Entry]
    gm_of: list[int]
    settings: dict[int, dict[str, str]]
    journal: list[tuple[int, str, int, str | None]]
    rolls: list[Record]
    """A blind one has no results."""
    plays: list[tuple[int, PlayView]]
    fights: list[tuple[int, bool, list[Fighter]]]
    """Its channel, whether they started it, and their own fighters."""


async def _guilds(services: Services, user: int) -> list[int]:
    if not await services.log.flush():
        raise Refusal("I can't reach all of your data just now. Try again in a minute.")
    return await personal.guilds_of(services.database, user)


async def characters_at_stake(services: Services, user: int) -> list[Sheet]:
    return [
        sheet
        for guild in await personal.guilds_of(services.database, user)
        for sheet in await sheets.owned_by(services.database.read(guild), user)
        if not sheet.deleted
    ]


async def gather(services: Services, user: int) -> list[Holding]:
    return [await _holding(services, user, guild) for guild in await _guilds(services, user)]


async def _holding(services: Services, user: int, guild: int) -> Holding:
    reader = services.database.read(guild)
    # With no GMs, since being one does not make other people's secrets the user's data.
    context = Context(services, Caller(guild, 0, 0, user, ""), reader, Settings({}, {}))
    chosen = await settings.load(reader)
    ids = [each.id for each in await sheets.owned_by(reader, user)]
    owned = [await sheets.get(reader, id) for id in ids]
    return Holding(
        guild,
        [character.sheet for character in owned if character],
        await personal.playing(reader, user),
        list((await macros.of(reader, user)).values()),
        [channel for channel, gms in chosen.gms.items() if Gm(user, False) in gms],
        chosen.values if guild == -user else {},
        await personal.journal(reader, user),
        [
            await _seen(context, rolls.decode(data))
            async for page in personal.pages(reader, "rolls", user)
            for _, _, data in page
        ],
        [
            (at, await procedure_view.view(context, play, public=True))
            async for page in personal.pages(reader, "plays")
            for _, at, data in page
            if str(user) in data
            and ((play := _decode_play(data)).starter == user or not play.private)
        ],
        [
            (channel, fight.user == user, own)
            for channel, fight in await _fights(reader)
            if (own := _fighters_of(fight, user, set(ids))) or fight.user == user
        ],
    )


async def _fights(reader: Reader) -> list[tuple[int, Fight]]:
    channels = await personal.fight_channels(reader)
    return [(id, fight) for id in channels if (fight := await fights.get(reader, id))]


def _fighters_of(fight: Fight, user: int, owned: set[int]) -> list[Fighter]:
    return [each for each in fight.fighters if each.user == user or each.sheet in owned]


async def _seen(context: Context, record: Record) -> Record:
    # Outside a server everyone is a GM, which holds only in their own DMs.
    public = context.alone and context.caller.guild != -context.caller.user
    shown = await audience.seen(context, record, public=public)
    return replace(shown, results=(), thrown=()) if shown.secret and shown.to == "blind" else shown


async def erase(services: Services, user: int) -> None:
    """In small transactions, in an order that lets a second try finish an interrupted one."""
    database = services.database
    try:
        for guild in await _guilds(services, user):
            reader = database.read(guild)
            owned = {sheet.id for sheet in await sheets.owned_by(reader, user)}
            await _erase_plays(reader, user, owned)
            await _erase_rolls(reader, user, owned)
            async with database.write(guild) as writer:
                await _leave_fights(writer, user, owned)
            for sheet in owned:
                async with database.write(guild) as writer:
                    await personal.erase_sheet(writer, user, sheet)
            async with database.write(guild) as writer:
                await personal.erase_the_rest(writer, user)
    except Unavailable:
        raise Refusal(
            "The database failed before all of your data was deleted. Run `/privacy delete` again "
            "soon, or tell whoever hosts me."
        ) from None
    await database.empty_log()


async def _erase_plays(reader: Reader, user: int, owned: set[int]) -> None:
    """Any that names the user or one of their characters: a step's state cannot be picked apart."""
    async for page in personal.pages(reader, "plays"):
        theirs = [
            id for id, _, data in page if str(user) in data or owned & _cast(_decode_play(data))
        ]
        if theirs:
            async with reader.database.write(reader.guild) as writer:
                await personal.delete(writer, "plays", theirs)


def _cast(play: Play) -> set[int]:
    rolled = audience.sheets_in(line.result for line in play.lines if isinstance(line, Shown))
    return {*play.cast, *rolled, *(r.sheet for each in play.applied for r in each.revisions)}


async def _erase_rolls(reader: Reader, user: int, owned: set[int]) -> None:
    """Theirs and their characters' go. Other people's secrets no longer list them as a GM."""
    as_gm = Gm(user, False)
    async for page in personal.pages(reader, "rolls"):
        theirs, shown_to_them = [], []
        for record in (rolls.decode(data) for _, _, data in page):
            if record.user == user or owned & {record.sheet, *audience.sheets_in(record.results)}:
                theirs.append(record.id)
            elif as_gm in record.gms:
                shown_to_them.append(record.id)
        if theirs or shown_to_them:
            async with reader.database.write(reader.guild) as writer:
                await personal.delete(writer, "rolls", theirs)
                for id in shown_to_them:
                    for record in await rolls.latest(writer, "id = :id", 1, id=id):
                        gms = tuple(gm for gm in record.gms if gm != as_gm)
                        await rolls.put(writer, replace(record, gms=gms))


async def _leave_fights(writer: Writer, user: int, owned: set[int]) -> None:
    def without_theirs(clock: Clock) -> Clock:
        timers = tuple(each for each in clock.timers if each.sheet not in owned)
        ticks = tuple(each for each in clock.ticks if each.sheet not in owned)
        return replace(clock, timers=timers, ticks=ticks)

    for channel, fight in await _fights(writer):
        leaving = _fighters_of(fight, user, owned)
        after = replace(
            fight,
            user=NOBODY if fight.user == user else fight.user,
            fighters=tuple(each for each in fight.fighters if each not in leaving),
            clock=without_theirs(fight.clock),
            before=fight.before and without_theirs(fight.before),
        )
        if writer.guild == -user or not (after.user or after.fighters):
            await fights.remove(writer, channel)
        elif after != fight:
            await fights.put(writer, channel, after)
