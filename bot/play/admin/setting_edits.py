"""Changes to what is on no sheet: set-up, GMs, the party, tables, decks and shared macros."""

from msgspec.structs import replace

from bot.core.message import Text, msg
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.play.campaign import clock_edits, founding, membership
from bot.play.campaign.library import shelves
from bot.play.campaign.post import preferences
from bot.play.campaign.post.pings import PINGS
from bot.play.characters import ledger
from bot.play.characters.ledger import Done
from bot.play.context import Context, Transaction
from bot.play.games import keeping as games
from bot.play.tables import keeping
from bot.store import macros, settings
from bot.store.journal import VERSIONED, SettingEdit
from bot.store.settings import CAMPAIGN, SERVER, Gm

MAX_GMS = 25
MAX_MACROS = 200
NAMED = "named"
"""The value of a GM's edit while they are one."""


def require_right(context: Context, edit: SettingEdit) -> None:
    if edit.of in (*VERSIONED, "party"):
        return  # Rights go with each stored version or sheet, so `write` checks them.
    if edit.of == "clock":
        clock_edits.require_right(context, edit.place, hidden=clock_edits.has_secret(edit))
    elif edit.of in ("mute", "prefix"):
        if edit.place != context.caller.user:
            raise Refusal("That choice is someone else's to make.")
    elif edit.of == "macro":
        if edit.place == macros.SERVER:
            context.require_gm(msg("A server's macro"))
        elif edit.place != context.caller.user:
            raise Refusal("That macro is someone else's.")
    elif not (context.alone or context.caller.manages_server):
        if "." not in edit.key and edit.key not in ("npcs", PINGS):
            raise Refusal("You need the Manage Server permission for that.")
        if not context.is_gm_of(edit.place):
            raise Refusal(
                "You need the Manage Server permission for that, or to be the server's GM."
                if edit.place == SERVER
                else "You need the Manage Server permission for that, or to be the channel's GM."
            )


def _gm(edit: SettingEdit) -> Gm:
    return Gm(int(edit.key), edit.of == "role")


async def current(context: Context, edit: SettingEdit) -> str | None:
    if edit.of == "game":
        return await games.current(context, edit.key)
    if edit.of == "bestiary" or edit.of == "armoury":
        return await shelves.current(context, edit.of, edit)
    if edit.of == "table" or edit.of == "deck":
        return await keeping.current(context, edit.of, edit.key)
    if edit.of == "clock":
        return await clock_edits.current(context, edit)
    if edit.of == "party":
        return await membership.current(context, edit)
    if edit.of in ("mute", "prefix"):
        return await preferences.current(context, edit)
    if edit.of == "macro":
        entry = (await macros.of(context.reader, edit.place)).get(name_key(edit.key))
        return entry.text if entry else None
    chosen = await settings.load(context.reader)
    if edit.of == "setting":
        return chosen.values.get(edit.place, {}).get(edit.key)
    return NAMED if _gm(edit) in chosen.gms.get(edit.place, ()) else None


async def write(context: Transaction, edit: SettingEdit) -> None:
    if edit.of == "game":
        await games.switch(context, edit)
    elif edit.of == "bestiary" or edit.of == "armoury":
        await shelves.switch(context, edit.of, edit)
    elif edit.of in ("table", "deck"):
        await keeping.switch(context, edit)
    elif edit.of == "macro":
        await macros.put(context.writer, edit.place, edit.key, edit.after)
        if edit.after and len(await macros.of(context.reader, edit.place)) > MAX_MACROS:
            raise Refusal(
                "A player or a server can keep {most} macros. Delete some first.", most=MAX_MACROS
            )
    elif edit.of == "clock":
        await clock_edits.write(context, edit)
    elif edit.of == "party":
        await membership.write(context, edit)
    elif edit.of in ("mute", "prefix"):
        await preferences.write(context, edit)
    elif edit.of == "setting":
        if edit.key == CAMPAIGN and edit.after:
            await founding.bring(context, edit.place, edit.after)
        await settings.put(context.writer, edit.place, edit.key, edit.after)
    else:
        await settings.put_gm(context.writer, edit.place, _gm(edit), edit.after is not None)
        if len((await settings.load(context.reader)).gms.get(edit.place, ())) > MAX_GMS:
            raise Refusal("Name up to {most} GMs here, or name a role.", most=MAX_GMS)


async def make(context: Context, title: Text, edit: SettingEdit) -> Done:
    """Check the user's right to it, make it, and journal it."""
    require_right(context, edit)
    async with context.transaction() as inside:
        edit = replace(edit, before=await current(inside, edit))
        await write(inside, edit)
        return await ledger.record_setting(inside, title, edit)
