"""The panel's screen for choosing whom to play and, for a GM, for running the table."""

from collections.abc import Sequence

from bot.chat.panel import controls
from bot.chat.panel.menus import in_rows, windowed
from bot.chat.runtime.messages.controls import ROWS, Button, Menu, button, menu
from bot.chat.runtime.messages.replies import Reply
from bot.chat.runtime.registry import Control
from bot.chat.start.controls import MAKE
from bot.core.message import Text, msg
from bot.core.refusal import MAKE_A_CHARACTER
from bot.play.characters import lookups
from bot.play.context import Context
from bot.play.fights import fighting
from bot.render.text.panel import table_text
from bot.render.wording import tr
from bot.rules.procedures.lines import MOST_OPTIONS, Option
from bot.sheets.sheet import Sheet
from bot.store import fights, sheets


async def passing(context: Context, sheet: int, *, has_turn: bool = False) -> list[Button]:
    """The button that moves the fight on, for a user who may."""
    if (fight := await fighting.passable(context)) is None:
        return []
    label = msg("Next round" if fight.simultaneous else "End turn" if has_turn else "Next turn")
    return [button(label, controls.PASS, sheet, fight.id, fight.steps)]


def _long_menu(
    title: Text, lines: list[Option], control: Control[int, int], sheet: int, at: tuple[str, int]
) -> list[Menu]:
    window = at[1] if at[0] == control.name else 0
    return [menu(title, windowed(lines, window), control, sheet, window)] if lines else []


def _people(among: Sequence[Sheet]) -> list[Option]:
    return [Option(str(each.id), each.name, msg("NPC") if each.npc else "") for each in among]


def harming(fighters: Sequence[Sheet], sheet: int, screen: str, at: tuple[str, int]) -> list[Menu]:
    """The menu that picks a fighter to damage or heal, if there are any."""
    window = at[1] if at[0] == controls.HARM.name else 0
    lines = windowed(_people(sorted(fighters, key=lambda each: not each.npc)), window)
    title = msg("💥 Damage or heal…")
    return [menu(title, lines, controls.HARM, sheet, window, screen)] if lines else []


async def table_screen(context: Context, sheet: int, at: tuple[str, int]) -> Reply:
    own = await lookups.owned_by(context, context.caller.user)
    make = button(MAKE_A_CHARACTER.label, MAKE, primary=not context.is_gm)
    last = [controls.back(sheet) if sheet else make]
    if context.is_gm:
        return await _for_a_gm(context, sheet, at, own, last)
    text = tr("Pick whom to play here." if own else "You have no character here yet.")
    menus = _long_menu(msg("🎭 Play as…"), _people(own), controls.SWITCH, sheet, at)
    return Reply(text, [*menus, *last], private=True)


async def _for_a_gm(
    context: Context, sheet: int, at: tuple[str, int], own: list[Sheet], last: list[Button]
) -> Reply:
    fight = await fights.get(context.reader, context.caller.channel)
    fighters = await sheets.fighting_in(context.reader, context.caller.channel)
    in_fight = {each.id for each in fighters}
    npcs = await lookups.npcs(context)
    npcs = [each for each in npcs if each.home in context.homes or each.id in in_fight]
    playable = sorted(npcs, key=lambda each: each.id not in in_fight) + own
    menus = [
        *_long_menu(msg("🎭 Play as…"), _people(playable), controls.SWITCH, sheet, at),
        *harming(fighters, sheet, controls.TABLE, at),
    ]
    waiting = [Option(str(it.id), it.name) for it in reversed(npcs) if it.id not in in_fight]
    if waiting := waiting[:MOST_OPTIONS]:
        title = msg("⚔️ Bring into the fight…" if fight else "⚔️ Start a fight against…")
        menus.append(menu(title, waiting, controls.FIGHT_WITH, sheet, most=MOST_OPTIONS))
    if usual := context.game.usual_rolls() if context.game and not context.alone else []:
        asks = [Option(text, text.removeprefix("stress ")) for text in usual]
        menus += _long_menu(msg("🎲 Ask everyone to roll…"), asks, controls.ASK, sheet, at)
    chores = [(msg("Add an NPC"), "npc")]
    if fight:
        chores.append((msg("End the fight"), "end"))
        last = last if sheet else []
    else:
        chores += [(msg("Rest the party"), "party"), (msg("Post a pad"), "pad")]
    buttons = await passing(context, sheet)
    buttons += [button(label, controls.CHORE, sheet, chore) for label, chore in chores]
    rows = in_rows([*buttons, *last], most=ROWS - len(menus))
    return Reply(table_text([each.name for each in reversed(npcs)]), [*menus, *rows], private=True)
