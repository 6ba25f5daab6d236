"""The panel's taps that give a thing, or take it from the stash."""

from bot.chat.commands.campaign.give import tell
from bot.chat.panel import controls
from bot.chat.panel.chores import change_things
from bot.chat.panel.controls import GIVING, STASH
from bot.chat.panel.menus import MORE
from bot.chat.panel.screens import Screen
from bot.chat.panel.showing import show
from bot.chat.runtime.answering import ask
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.replies import Field, chosen, filled_in
from bot.chat.runtime.tapping import acting, one_at_a_time
from bot.core.message import msg
from bot.play.campaign.goods import giving, stash
from bot.rules.orders import SetItem
from bot.sheets.goods.wishes import Wish, amount_in
from bot.sheets.sheet import ITEM, STOWED


async def _show(
    interaction: Interaction,
    sheet: int,
    from_stash: bool,
    thing: str = "",
    amount: int = 0,
    window: int = 0,
) -> None:
    screen = Screen(sheet, STASH if from_stash else GIVING, amount, (thing, window))
    await show(interaction, await context_of(interaction), screen)


@controls.THING.handler
async def pick_thing(interaction: Interaction, sheet: int, from_stash: bool, window: int) -> None:
    (thing,) = chosen(interaction)
    if thing == MORE:
        return await _show(interaction, sheet, from_stash, window=window + 1)
    return await _show(interaction, sheet, from_stash, thing)


@controls.HOW_MANY.handler
async def how_many(
    interaction: Interaction, sheet: int, from_stash: bool, amount: int, thing: str
) -> None:
    if amount:
        return await _show(interaction, sheet, from_stash, thing, amount)
    box = Field("amount", msg("How many"), 17, required=True)
    return await ask(interaction, thing, [box], controls.HOW_MANY_TYPED, sheet, from_stash, thing)


@controls.HOW_MANY_TYPED.handler
async def typed(interaction: Interaction, sheet: int, from_stash: bool, thing: str) -> None:
    await _show(interaction, sheet, from_stash, thing, amount_in(filled_in(interaction)["amount"]))


async def _hand(
    interaction: Interaction, sheet: int, from_stash: bool, wish: Wish, to: str
) -> None:
    context, _ = await acting(interaction, sheet)
    try:
        given = await giving.give(context, [wish], to, stash.EXACTLY if from_stash else f"#{sheet}")
    finally:
        await _show(interaction, sheet, from_stash)
    await tell(interaction, context, given)


@controls.HAND_TO.handler
@one_at_a_time
async def hand_to(
    interaction: Interaction, sheet: int, from_stash: bool, amount: int, window: int, thing: str
) -> None:
    (to,) = chosen(interaction)
    if to == MORE:
        return await _show(interaction, sheet, from_stash, thing, amount, window + 1)
    return await _hand(interaction, sheet, from_stash, Wish(thing, amount), to)


@controls.TAKE.handler
@one_at_a_time
async def take(interaction: Interaction, sheet: int, amount: int, thing: str) -> None:
    await _hand(interaction, sheet, True, Wish(thing, amount), f"#{sheet}")


@controls.READY.handler
async def ready(interaction: Interaction, sheet: int) -> None:
    (name,) = chosen(interaction)
    await change_things(
        interaction,
        sheet,
        msg("Item"),
        lambda who: SetItem(who.pick(ITEM, name).name, properties=f"{STOWED} no"),
    )
