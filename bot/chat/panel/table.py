"""The panel's screen for choosing whom to play and, for a GM, for running the table."""

from bot.chat.panel import controls
from bot.chat.panel.menus import windowed
from bot.chat.runtime.controls import Item, Row, button, menu
from bot.chat.runtime.replies import Reply
from bot.chat.start.controls import MAKE
from bot.core.message import msg
from bot.core.refusal import MAKE_A_CHARACTER
from bot.play.characters import lookups
from bot.play.context import Context
from bot.render.wording import tr
from bot.rules.procedures.lines import MOST_OPTIONS, Option
from bot.store import fights, sheets


async def table_screen(context: Context, sheet: int, window: int) -> Reply:
    caller = context.caller
    fight = await fights.get(context.reader, caller.channel)
    fighting = {each.id for each in await sheets.fighting_in(context.reader, caller.channel)}
    npcs = await lookups.npcs(context) if context.is_gm else []
    npcs = [each for each in npcs if each.home in context.homes or each.id in fighting]
    playable = sorted(npcs, key=lambda each: each.id not in fighting) + await lookups.owned_by(
        context, caller.user
    )
    items: list[Item] = []
    if playable:
        options = [
            Option(str(each.id), each.name, msg("NPC") if each.npc else "") for each in playable
        ]
        items.append(
            menu(msg("Play as…"), windowed(options, window), controls.SWITCH, sheet, window)
        )
    chores = []
    if context.is_gm:
        waiting = [Option(str(it.id), it.name) for it in reversed(npcs) if it.id not in fighting]
        if waiting := waiting[:MOST_OPTIONS]:
            title = msg("⚔️ Bring into the fight…" if fight else "⚔️ Start a fight against…")
            items.append(menu(title, waiting, controls.FIGHT_WITH, sheet, most=MOST_OPTIONS))
        if (
            usual := context.game.usual_rolls()[:MOST_OPTIONS]
            if context.game and not context.alone
            else []
        ):
            asks = [Option(text, text) for text in usual]
            items.append(menu(msg("🎲 Ask everyone to roll…"), asks, controls.ASK, sheet))
        chores = [
            (msg("Add an NPC"), "npc"),
            (msg("Rest the party"), "party"),
            (msg("Post a pad"), "pad"),
        ]
        chores += [(msg("End the fight"), "end")] * bool(fight)
        items.append(Row(tuple(button(label, controls.CHORE, sheet, it) for label, it in chores)))
    if not sheet:
        items.append(button(MAKE_A_CHARACTER.label, MAKE, primary=not context.is_gm))
    else:
        items.append(button(msg("◀ Back"), controls.SCREEN, sheet, 0, controls.HOME))
    if context.is_gm:
        text = tr(
            "**The table** · pick an NPC to act as it."
            if npcs
            else "**The table** · add an NPC to begin."
        )
    else:
        text = tr("Pick whom to play here." if playable else "You have no character here yet.")
    return Reply(text, items, private=True)
