"""A user's own edits for play by post: their mute and their prefixes. Their place is the user."""

from bot.core.refusal import Refusal
from bot.play.context import Context, Transaction
from bot.store import sheets
from bot.store.journal import SettingEdit
from bot.store.post import pings, prefixes

MUTED = "muted"
MAX_PREFIXES = 100


def muting(user: int, muted: bool) -> SettingEdit:
    return SettingEdit("mute", user, "pings", None, MUTED if muted else None)


async def current(context: Context, edit: SettingEdit) -> str | None:
    if edit.of == "mute":
        return MUTED if await pings.is_muted(context.reader, edit.place) else None
    sheet = (await prefixes.of(context.reader, edit.place)).get(edit.key)
    return str(sheet) if sheet else None


async def write(context: Transaction, edit: SettingEdit) -> None:
    if edit.of == "mute":
        await pings.mute(context.writer, edit.place, edit.after is not None)
        return
    sheet = int(edit.after) if edit.after else None
    if sheet and not await sheets.headings(context.reader, [sheet]):
        raise Refusal("That character is gone for good.")
    await prefixes.put(context.writer, edit.place, edit.key, sheet)
    if sheet and len(await prefixes.of(context.reader, edit.place)) > MAX_PREFIXES:
        raise Refusal(
            "You can have {most} prefixes in a server. Take some off with `remove`.",
            most=MAX_PREFIXES,
        )
