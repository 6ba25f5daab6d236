"""Storing a finished character, on the sheet that its maker has begun if there is one."""

from msgspec.structs import replace

from bot.core.markup import tidy_name
from bot.core.message import Text
from bot.core.names import name_key
from bot.play.characters import finding, ledger
from bot.play.characters.ledger import Done
from bot.play.context import Context
from bot.rules.creation import is_unbuilt
from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Change, Put, SetTrack, Shift, creation
from bot.sheets.character import Character
from bot.sheets.sheet import TRACK, VALUE, Sheet
from bot.store import sheets


async def begun(context: Context, sheet: Sheet) -> Character | None:
    """The user's own character of this name and game, if it has no stats yet."""
    wanted = name_key(tidy_name(sheet.name)), sheet.game
    for each in await sheets.owned_by(context.reader, context.caller.user):
        is_player = not (each.deleted or each.npc or sheet.npc)
        if is_player and (name_key(each.name), each.game) == wanted:
            who = await finding.load(context, each.id, "change")
            return who if is_unbuilt(who) else None
    return None


async def require_room(context: Context, sheet: Sheet) -> None:
    if not await begun(context, sheet):
        await ledger.require_room(context, sheet)


def changes(who: Character, made: Sheet) -> list[Change]:
    """What gives a begun sheet the entries of a made one. Gear and gains since then are kept."""
    new = [it for it in made.entries if it.kind == VALUE or not who.sheet.entry(it.kind, it.name)]
    found: list[Change] = [Put(who.id, entry) for entry in new]
    filled = apply(who, found)[0]
    for name, gauge in Character(made, who.game).gauges.items():
        granted = who.rules.track_rule(name).granted
        if granted and who.sheet.entry(TRACK, name):
            found += [Shift(who.id, name, gauge.current - granted)] * (gauge.current != granted)
        elif filled.gauge(name).current != gauge.current:
            found.append(SetTrack(who.id, name, gauge.current))
    return found


async def store(context: Context, title: Text, made: Sheet) -> Done:
    if who := await begun(context, made):
        done = await ledger.commit(context, title, changes(who, made))
        # It is told as a new sheet is, since a list of every entry would repeat the report.
        return replace(done, changed=tuple((it, creation(it.sheet)) for it, _ in done.changed))
    return await ledger.create(context, title, [made])
