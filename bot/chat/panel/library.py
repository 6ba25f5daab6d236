"""The panel's menu of saved monsters or items."""

from bot.chat.commands.campaign.shelves import numbers_of
from bot.chat.panel import controls
from bot.chat.panel.menus import MORE
from bot.chat.runtime.messages.controls import Item, button, menu
from bot.chat.runtime.messages.replies import Reply
from bot.core.message import key_text, msg
from bot.play.campaign.library import armoury, shelves
from bot.play.characters import finding
from bot.play.context import Context
from bot.render.wording import tr
from bot.rules.procedures.lines import MOST_OPTIONS, Option
from bot.store.campaign import library

_A_WINDOW = MOST_OPTIONS - 1


async def saved_menu(context: Context, sheet: int, what: str, window: int = 0) -> Reply | None:
    """The choice of an `npc` or an `item`, or None if none is saved."""
    of_items, skip = what == "item", window * _A_WINDOW
    if of_items:
        game = await armoury.game_of(context, (await finding.load(context, sheet, "change")).sheet)
        found = await shelves.search(context, "armoury", "", game, MOST_OPTIONS, skip)
        saved = await library.whole(context.reader, found[:_A_WINDOW])
        options = [*{it.name: Option(it.name, it.name, numbers_of(it)) for it in saved}.values()]
    else:
        found = await shelves.search(context, "bestiary", "", "", MOST_OPTIONS, skip)
        options = [
            Option(str(each.id), each.name, key_text(context.games[each.game].title))
            for each in found[:_A_WINDOW]
        ]
    if not options:
        return await saved_menu(context, sheet, what) if window else None
    if window or len(found) > _A_WINDOW:
        options.append(Option(MORE, msg("More…")))
    title = msg("From the armoury…" if of_items else "From the bestiary…")
    items: list[Item] = [
        menu(title, options, controls.SAVED, sheet, window, what),
        button(msg("Type a new one"), controls.CHORE, sheet, f"new {what}"),
        controls.to(msg("◀ Back"), sheet, controls.THINGS if of_items else controls.TABLE),
    ]
    return Reply(tr("Pick a saved one, or type a new one."), items, private=True)
