"""Deleting all that is stored of one user, while other people's games go on."""

import asyncio
from collections.abc import AsyncIterator, Collection, Iterable
from functools import partial

from msgspec.structs import replace

from bot.core import workload
from bot.core.message import Text, msg, with_texts
from bot.core.refusal import Refusal
from bot.play.admin import anonymity, privacy
from bot.play.admin.anonymity import UNTITLED, Leaver
from bot.play.characters import ledger
from bot.play.context import Services, Transaction
from bot.rules.fight import Clock
from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Relabel
from bot.sheets.sheet import Sheet
from bot.store import fights, plays, rolls, sheets
from bot.store.engine.database import Reader, Writer
from bot.store.engine.failures import Unavailable
from bot.store.journal import NOBODY, Deed
from bot.store.plays import Play
from bot.store.rolls import Record
from bot.store.upkeep import erasure, expiry, paging, personal


async def characters_at_stake(services: Services, user: int) -> list[Sheet]:
    """Those that would be deleted, and not given back to someone they were taken from."""
    found = []
    for guild in await personal.guilds_of(services.database, user):
        reader = services.database.read(guild)
        taken = await personal.taken_sheets(reader, user)
        owned = await sheets.owned_by(reader, user)
        found += [sheet for sheet in owned if not sheet.deleted and sheet.id not in taken]
    return found


async def erase(services: Services, user: int, names: Collection[str], here: int | None) -> bool:
    """Delete their data. False if the file's unused space could not be overwritten yet.

    `names` are what Discord now calls them. The server that they are in, `here`, is searched even
    if no id of theirs is stored there.
    """
    try:
        async with workload.one_at_a_time():
            for guild in {*await privacy.guilds_of(services, user), here or -user}:
                if guild == -user:
                    await expiry.forget_guild(services.database, guild)
                else:
                    await _erase_in(services, services.database.read(guild), user, names)
    except Unavailable:
        raise Refusal(
            "The database failed before all of your data was deleted. Run `/privacy delete` again "
            "soon, or tell whoever hosts me."
        ) from None
    return await services.database.sweep()


async def _erase_in(services: Services, reader: Reader, user: int, names: Collection[str]) -> None:
    """What tells their names goes last, so that a second try can finish an interrupted one."""
    for sheet in await personal.taken_sheets(reader, user):
        async with services.database.write(reader.guild) as writer:
            context = await privacy.context_for(services, reader, user)
            await _give_back(await Transaction.begun(context, writer), sheet)
    leaver = await _leaver(reader, user, names)
    await _retitle(reader, leaver)
    await _leave_rolls(reader, leaver)
    await erasure.rewrite_texts(reader, user, leaver.scrubbed)
    await _leave_plays(reader, leaver)
    for channel in await personal.fight_channels(reader):
        async with services.database.write(reader.guild) as writer:
            await _leave_fight(writer, channel, leaver)
    await erasure.erase_rolls(reader, user)
    for sheet in leaver.sheets:
        await erasure.erase_sheet(reader, user, sheet)
    await erasure.erase_tables(reader, user)
    await erasure.erase_library(reader, user)
    await erasure.erase_deeds(reader, user)
    async with services.database.write(reader.guild) as writer:
        await erasure.erase_the_rest(writer, user)


async def _give_back(context: Transaction, id: int) -> None:
    """Where its owner has no room for it, it comes back deleted, for `/sheet restore`."""
    owner = (await personal.taken_sheets(context.reader, context.caller.user)).get(id)
    if owner and (before := await sheets.get(context.reader, id)):

        async def hand_over(*, deleted: bool) -> None:
            changed = apply(before, [Relabel(id, "deleted", deleted), Relabel(id, "owner", owner)])
            deed = Deed(0, NOBODY, 0, msg("Given back"), ())
            await ledger.save(context, deed, [before], [changed])

        try:
            await hand_over(deleted=False)
        except Unavailable:
            raise
        except Refusal:
            await hand_over(deleted=True)


async def _plays(reader: Reader) -> AsyncIterator[tuple[Play, str]]:
    """Each of the guild's plays, and its JSON."""
    async for page in paging.every_page(reader, paging.PLAYS):
        for id, _, data in page:
            yield replace(privacy.decode_play(data), id=id), data
            await asyncio.sleep(0)


async def _leaver(reader: Reader, user: int, known: Collection[str]) -> Leaver:
    """The user, with every name that they and their characters have gone by in this guild."""
    owned = await sheets.owned_by(reader, user)
    names = {*known, *(sheet.name for sheet in owned)}
    for sheet in owned:
        names |= await personal.former_names(reader, sheet.id)
    async for page in personal.packed_rolls(reader, user):
        names |= await workload.off_loop(partial(_names_in, page, user))
    async for play, _ in _plays(reader):
        entrants = (each for each in anonymity.entrants_of(play) if each.user == user)
        called = [play.players.get(user), *(each.name for each in entrants if not each.sheet)]
        # A message there is our own stand-in for a name, such as "Player 1".
        names |= {name for name in called if isinstance(name, str)}
    others = await personal.others_names(reader, user)
    leaver = Leaver(user, names, [sheet.id for sheet in owned], others)
    await workload.off_loop(leaver.prepare)
    return leaver


def _names_in(own_rolls: Iterable[bytes], user: int) -> set[str]:
    names = set()
    for record in map(rolls.decode, own_rolls):
        names |= {each.name for each in record.adjusted if each.user == user}
        if isinstance(record.who, str) and (record.texts or record.draws) and not record.sheet:
            names.add(record.who)
    return names


async def _retitle(reader: Reader, leaver: Leaver) -> None:
    """The titles of their own deeds and procedures may hold anything they typed, so all go."""
    begun, tied = set[int](), set[int]()
    async for play, _ in _plays(reader):
        if anonymity.involves(play, leaver):
            (begun if play.starter == leaver.user else tied).add(play.id)

    def title_for(title: Text, user: int, play: int) -> Text:
        if user == leaver.user or play in begun:
            return UNTITLED
        # The first release stored a command's title as text: `Rest` is no character called Rest.
        is_command = not play and title in leaver.names
        return (
            title if is_command else with_texts(title, partial(leaver.unnamed, tied=play in tied))
        )

    await erasure.retitle(reader, title_for)


async def _leave_rolls(reader: Reader, leaver: Leaver) -> None:
    """Take them out of other people's rolls."""

    def changed(page: list[bytes]) -> dict[int, Record | None]:
        others = (each for each in map(rolls.decode, page) if each.user != leaver.user)
        pairs = ((each, anonymity.without_user(each, leaver)) for each in others)
        return {old.id: new for old, new in pairs if new != old}

    async for page in personal.packed_rolls(reader):
        if ids := await workload.off_loop(partial(changed, page)):
            async with reader.database.write(reader.guild) as writer:
                # They are read again, since one may have been adjusted meanwhile.
                left = changed(await erasure.rolls_among(writer, ids))
                await erasure.delete(writer, "rolls", (id for id in left if left[id] is None))
                await erasure.replace_rolls(writer, filter(None, left.values()))


async def _leave_plays(reader: Reader, leaver: Leaver) -> None:
    async for seen, data in _plays(reader):
        if anonymity.play_without(seen, leaver, {}) == seen and leaver.scrubbed(data) == data:
            continue
        async with reader.database.write(reader.guild) as writer:
            if play := await plays.get(writer, seen.id):
                owners = {each.id: each.owner for each in await sheets.headings(writer, play.cast)}
                if left := anonymity.play_without(play, leaver, owners):
                    await erasure.replace_play(writer, play.id, left, leaver.scrubbed)
                else:
                    await erasure.delete(writer, "plays", [play.id])


async def _leave_fight(writer: Writer, channel: int, leaver: Leaver) -> None:
    def without_theirs(clock: Clock) -> Clock:
        timers = tuple(each for each in clock.timers if each.sheet not in leaver.sheets)
        ticks = tuple(each for each in clock.ticks if each.sheet not in leaver.sheets)
        untold = tuple(each for each in clock.untold if each.sheet not in leaver.sheets)
        acts = tuple(each for each in clock.acts if each.sheet not in leaver.sheets)
        return replace(clock, timers=timers, ticks=ticks, untold=untold, acts=acts)

    if (fight := await fights.get(writer, channel)) is None:
        return
    leaving = privacy.fighters_of(fight, leaver.user, leaver.sheets)
    after = replace(
        fight,
        fighters=tuple(each for each in fight.fighters if each not in leaving),
        clock=without_theirs(fight.clock),
        before=fight.before and without_theirs(fight.before),
        unpinged=tuple(user for user in fight.unpinged if user != leaver.user),
    )
    if fight.user == leaver.user:
        after = replace(after, user=NOBODY, order="", macros={})
    if not (after.user or after.fighters):
        await fights.remove(writer, channel)
    elif after != fight:
        await fights.put(writer, channel, after)
