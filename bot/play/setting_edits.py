"""Changes to what is on no sheet: set-up, GMs, and players' and servers' macros."""

from msgspec.structs import replace

from bot.dice.names import name_key
from bot.play import ledger
from bot.play.ledger import Done
from bot.play.table import Table, Transaction
from bot.refusal import Refusal
from bot.store import macros, settings
from bot.store.journal import SettingEdit
from bot.store.settings import SERVER, Gm

MAX_GMS = 25
MAX_MACROS = 200
NAMED = "named"
"""The value of a GM's edit while they are one."""


def require_right(table: Table, edit: SettingEdit) -> None:
    if edit.of == "macro":
        if edit.place == macros.SERVER:
            table.require_gm("A server's macro")
        elif edit.place != table.seat.user:
            raise Refusal("That macro is someone else's.")
    elif not (table.alone or table.seat.manages_server):
        if "." not in edit.key:
            raise Refusal("You need the Manage Server permission for that.")
        if not table.is_gm_of(edit.place):
            raise Refusal(
                "You need the Manage Server permission for that, or to be the server's GM."
                if edit.place == SERVER
                else "You need the Manage Server permission for that, or to be the channel's GM."
            )


def _gm(edit: SettingEdit) -> Gm:
    return Gm(int(edit.key), edit.of == "role")


async def current(table: Table, edit: SettingEdit) -> str | None:
    if edit.of == "macro":
        entry = (await macros.of(table.reader, edit.place)).get(name_key(edit.key))
        return entry.text if entry else None
    chosen = await settings.load(table.reader)
    if edit.of == "setting":
        return chosen.values.get(edit.place, {}).get(edit.key)
    return NAMED if _gm(edit) in chosen.gms.get(edit.place, ()) else None


async def write(table: Transaction, edit: SettingEdit) -> None:
    if edit.of == "macro":
        await macros.put(table.writer, edit.place, edit.key, edit.after)
        if edit.after and len(await macros.of(table.reader, edit.place)) > MAX_MACROS:
            raise Refusal(f"A player or a server can keep {MAX_MACROS} macros. Delete some first.")
    elif edit.of == "setting":
        await settings.put(table.writer, edit.place, edit.key, edit.after)
    else:
        await settings.put_gm(table.writer, edit.place, _gm(edit), edit.after is not None)
        if len((await settings.load(table.reader)).gms.get(edit.place, ())) > MAX_GMS:
            raise Refusal(f"Name up to {MAX_GMS} GMs here, or name a role.")


async def make(table: Table, title: str, edit: SettingEdit) -> Done:
    """Check the user's right to it, make it, and journal it."""
    require_right(table, edit)
    async with table.transaction() as inside:
        edit = replace(edit, before=await current(inside, edit))
        await write(inside, edit)
        return await ledger.record_setting(inside, title, edit)
