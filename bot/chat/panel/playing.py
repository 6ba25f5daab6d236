"""`/play`, and the taps that roll and act."""

from collections.abc import Awaitable

from discord import app_commands
from msgspec.structs import replace

from bot.chat.commands.fights import tracker
from bot.chat.commands.procedures.messages import answer_with
from bot.chat.commands.rolls.roll import deliver
from bot.chat.panel import controls
from bot.chat.panel.menus import MORE, TYPE
from bot.chat.panel.screens import Screen
from bot.chat.panel.showing import open_panel, show
from bot.chat.runtime.answering import ask
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.replies import Field, chosen, filled_in
from bot.chat.runtime.suggesting import character_names
from bot.chat.runtime.tapping import acting
from bot.core.markup import one_line
from bot.core.refusal import Refusal
from bot.play.campaign import seating
from bot.play.characters import editing, finding, rights
from bot.play.context import Context
from bot.play.fights import fighting
from bot.play.panel import forms
from bot.play.procedures.runner import Played
from bot.render.text.panel import caption
from bot.store.records import Record


async def _whoever_acts(context: Context) -> int:
    """The fighter whose turn it is if the user runs them, or else the user's own, or else 0."""
    turn = await fighting.whose_turn(context)
    is_theirs = turn and (turn.npc or turn.owner == context.caller.user)
    if turn and is_theirs and await rights.controls(context, turn):
        return turn.id
    own = await seating.active_heading(context, context.caller.user)
    return own.id if own else 0


@app_commands.command(description="Open your panel, to roll and act by tapping")
@app_commands.describe(character="Whose, if not the character you use here")
@app_commands.autocomplete(character=character_names("change"))
async def play(interaction: Interaction, character: str | None = None) -> None:
    context = await context_of(interaction)
    named = await finding.find(context, character, "change") if character else None
    await open_panel(
        interaction, context, Screen(named.id if named else await _whoever_acts(context))
    )


@controls.OPEN.handler
async def open_for(interaction: Interaction, sheet: int) -> None:
    context = await context_of(interaction)
    await open_panel(interaction, context, Screen(sheet or await _whoever_acts(context)))


@controls.SCREEN.handler
async def go_to_screen(interaction: Interaction, sheet: int, page: int, name: str) -> None:
    await show(interaction, await context_of(interaction), Screen(sheet, name, page))


@controls.GO_TO.handler
async def go_to_form(interaction: Interaction, sheet: int, window: int) -> None:
    (picked,) = chosen(interaction)
    screen = Screen(sheet, controls.OTHERS, window + 1) if picked == MORE else Screen(sheet, picked)
    await show(interaction, await context_of(interaction), screen)


@controls.SWITCH.handler
async def switch(interaction: Interaction, sheet: int, window: int) -> None:
    context, (picked,) = await context_of(interaction), chosen(interaction)
    if picked == MORE:
        further = Screen(sheet, controls.TABLE, window=(controls.SWITCH.name, window + 1))
        return await show(interaction, context, further)
    who = await finding.load(context, int(picked), "change")
    if not who.sheet.npc and who.sheet.owner == context.caller.user:
        await editing.use(context, finding.exact_names([who.sheet]))
    return await show(interaction, context, Screen(who.id))


async def _carry_out(
    interaction: Interaction, context: Context, doing: Awaitable[Played | Record], here: Screen
) -> None:
    """Do something, bring the panel home, and post the result. A refusal leaves it where it is."""
    try:
        done = await doing
    except Refusal as refusal:
        await show(
            interaction,
            context,
            Screen(here.sheet) if isinstance(refusal, forms.Outdated) else here,
        )
        raise
    await show(interaction, context, Screen(here.sheet))
    if isinstance(done, Record):
        await deliver(interaction, context, done, typed=False)
    else:
        await answer_with(interaction, context, replace(done, secret_options=False))


@controls.QUICK.handler
async def roll_at_once(interaction: Interaction, sheet: int, turn: int) -> None:
    context, who = await acting(interaction, sheet)
    (picked,) = chosen(interaction)
    if picked == MORE:
        ordinary = next(iter(forms.forms_of(context, who)))
        return await show(interaction, context, Screen(sheet, ordinary, 0, ("roll", 1)))
    return await _carry_out(
        interaction, context, forms.roll_at_once(context, who, picked, turn), Screen(sheet)
    )


@controls.AIM.handler
async def aim(interaction: Interaction, sheet: int, window: int, id: str, key: str) -> None:
    context, who = await acting(interaction, sheet)
    picked = tuple(chosen(interaction))
    if picked == (MORE,):
        return await show(interaction, context, Screen(sheet, window=(id, window + 1)))
    await forms.pick(context, who, forms.form_of(context, who, id), {key: picked})
    return await show(interaction, context, Screen(sheet, id))


@controls.PASS.handler
async def pass_turn(interaction: Interaction, sheet: int, fight: int, steps: int) -> None:
    """The tracker is posted anew, since results have pushed it out of the next player's sight."""
    context = await context_of(interaction)
    try:
        await fighting.advance(context, fight, steps)
    finally:
        await show(interaction, context, Screen(await _whoever_acts(context)))
    await tracker.post(interaction, context, announced=True)


@controls.PICK.handler
async def pick(
    interaction: Interaction, sheet: int, page: int, window: int, id: str, key: str
) -> None:
    context, who = await acting(interaction, sheet)
    form, picked = forms.form_of(context, who, id), chosen(interaction)
    if TYPE in picked:
        field = next((each for each in await form.fields() if each.key == key), None)
        if field is None:
            raise Refusal("That choice is no longer on offer.")
        box = Field("typed", caption(key), field.longest, field.about)
        return await ask(
            interaction, caption(form.name), [box], controls.TYPED, sheet, page, id, key
        )
    if picked != [MORE]:
        await forms.pick(context, who, form, {key: tuple(each for each in picked if each != MORE)})
    return await show(
        interaction, context, Screen(sheet, id, page, (key, window + 1 if MORE in picked else 0))
    )


@controls.TYPED.handler
async def typed(interaction: Interaction, sheet: int, page: int, id: str, key: str) -> None:
    context, who = await acting(interaction, sheet)
    text = one_line(filled_in(interaction)["typed"])
    await forms.pick(context, who, forms.form_of(context, who, id), {key: (text,) if text else ()})
    await show(interaction, context, Screen(sheet, id, page))


@controls.GO.handler
async def go(interaction: Interaction, sheet: int, turn: int, again: bool, id: str) -> None:
    context, who = await acting(interaction, sheet)
    doing = forms.perform(context, who, forms.form_of(context, who, id), turn, again=again)
    await _carry_out(interaction, context, doing, Screen(sheet) if again else Screen(sheet, id))
