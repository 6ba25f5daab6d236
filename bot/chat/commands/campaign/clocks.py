"""`/clock`, and the message that keeps up with one."""

from contextlib import suppress
from functools import partial

from discord import app_commands

from bot.chat.commands.characters.undo import undo_button
from bot.chat.runtime.answering import ask, respond, respond_and_keep, update
from bot.chat.runtime.client import Astragal, Interaction, context_of
from bot.chat.runtime.messages import live
from bot.chat.runtime.messages.controls import Item, button, menu, page_buttons, page_of
from bot.chat.runtime.messages.replies import Field, Reply, chosen, filled_in, is_public
from bot.chat.runtime.readers import for_its_readers
from bot.chat.runtime.registry import Control, listener
from bot.chat.runtime.suggesting import containing, suggester
from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import make_plain
from bot.play.campaign import clocks
from bot.play.campaign.clocks import MAX_NAME, MAX_SIZE, REMOVE, USUAL_SIZE, Turned
from bot.play.context import Context
from bot.render.text.campaign.clocks import clock_change, clock_line
from bot.render.wording import tr, word
from bot.rules.procedures.lines import Option
from bot.store.campaign import clocks as stored
from bot.store.campaign.clocks import Progress, ProgressClock
from bot.store.engine.failures import Unavailable
from bot.store.journal import SettingEdit

LIST = Control[()]("clocks")
PAGE = Control[int]("clocks_page")
OPEN = Control[()]("clock_open")
NEW = Control[bool]("clock_new")
NAMED = Control[bool]("clock_named")
TURN = Control[int, str]("clock")
_REVEAL = "reveal"
_LISTED = 8


@for_its_readers
def _clock_reply(id: int, progress: Progress) -> Reply:
    items = [
        button("−1", TURN, id, "-1", disabled=not progress.filled),
        button("+1", TURN, id, "+1", primary=True, disabled=progress.filled == progress.size),
        *[button(msg("Reveal"), TURN, id, _REVEAL)] * progress.hidden,
        button(msg("Remove"), TURN, id, REMOVE),
    ]
    return Reply(word(clock_line(progress)), items, private=progress.hidden)


async def _drawn(context: Context, id: int, *, public: bool) -> Reply:
    clock = await stored.get(context.reader, id)
    if clock and not (clock.progress.hidden and (public or not context.is_gm_of(clock.home))):
        return _clock_reply(id, clock.progress)
    return Reply(tr("🕒 This clock has been put away."))


async def _post(interaction: Interaction, context: Context, id: int, progress: Progress) -> None:
    reply = _clock_reply(id, progress)
    message = await respond_and_keep(interaction, reply)
    if message and not reply.private:
        live.note_shown(message.id, reply)
        with suppress(Unavailable):
            await clocks.shown_in(context, id, message.id)


async def _refresh(client: Astragal, context: Context, clock: ProgressClock | None) -> None:
    """Bring its last public message up to date. `clock` may be from before it was removed."""
    if clock and clock.message:
        shown = live.LiveMessage(
            client, context.caller.guild, clock.channel, clock.message, reachable=True
        )
        with suppress(Unavailable):
            await shown.refresh(
                partial(_drawn, context, clock.id, public=True),
                partial(clocks.shown_in, context, clock.id, 0),
            )


@for_its_readers
def _turned_reply(turned: Turned) -> Reply:
    shown = turned.after or turned.before
    text = word(clock_change(turned.before, turned.after))
    return Reply(text, undo_button(turned.done), private=bool(shown and shown.hidden))


async def _listing(context: Context, page: int) -> Reply:
    found, page, pages = page_of(await clocks.visible(context), page, _LISTED)
    options = [Option(str(each.id), each.progress.name) for each in found]
    items: list[Item] = [menu(msg("Show a clock…"), options, OPEN)] if found else []
    items += page_buttons(page, pages, PAGE)
    if context.is_gm or not context.gms:
        items.append(button(msg("New clock"), NEW, False))
    if context.is_gm:
        items.append(button(msg("New hidden clock"), NEW, True))
    text = "\n".join(word(clock_line(each.progress)) for each in found)
    return Reply(text or tr("This campaign has no clock that you can see."), items, private=True)


@suggester
async def clock_names(context: Context, interaction: Interaction, typed: str) -> list[str]:
    names = [each.progress.name for each in await clocks.visible(context)]
    return [*containing(typed, names), typed.strip()]


@app_commands.command(description="A progress clock: begin, fill or show one, or list them all")
@app_commands.describe(
    name="What it counts towards",
    size="How many segments. A new name with a size begins a clock",
    change="+1 fills a segment, -1 clears one, =3 sets it, remove ends it",
    hidden="Only the GM sees it",
)
@app_commands.autocomplete(name=clock_names)
async def clock(
    interaction: Interaction,
    name: str = "",
    size: app_commands.Range[int, 1, MAX_SIZE] | None = None,
    change: str = "",
    hidden: bool | None = None,
) -> None:
    context = await context_of(interaction)
    if size or change.strip() or hidden is not None:
        await _set_up(interaction, context, name, size, change, hidden)
    elif name.strip() and (found := await clocks.find(context, name, exactly=False)):
        await _post(interaction, context, found.id, found.progress)
    else:
        await respond(interaction, await _listing(context, 0))


async def _set_up(
    interaction: Interaction,
    context: Context,
    name: str,
    size: int | None,
    change: str,
    hidden: bool | None,
) -> None:
    earlier = {each.id: each for each in await clocks.visible(context)}
    turned = await clocks.set_up(context, name, size, change, hidden)
    if turned.after and (turned.before is None or turned.before.hidden > turned.after.hidden):
        await _post(interaction, context, turned.id, turned.after)
    else:
        await respond(interaction, _turned_reply(turned))
    await _refresh(interaction.client, context, earlier.get(turned.id))


@TURN.handler
async def turn(interaction: Interaction, id: int, change: str) -> None:
    context, reveals = await context_of(interaction), change == _REVEAL
    async with live.around_click(
        interaction, partial(_drawn, context, id, public=is_public(interaction))
    ):
        earlier = await clocks.load(context, id)
        turned = await clocks.turn(
            context, id, "" if reveals else change, hidden=False if reveals else None
        )
    if reveals and turned.after and turned.done.id:
        await _post(interaction, context, id, turned.after)
    elif turned.after is None:
        await respond(interaction, _turned_reply(turned))
    await _refresh(interaction.client, context, earlier)


@LIST.handler
async def list_clocks(interaction: Interaction) -> None:
    await respond(interaction, await _listing(await context_of(interaction), 0))


@PAGE.handler
async def turn_page(interaction: Interaction, page: int) -> None:
    await update(interaction, await _listing(await context_of(interaction), page))


@OPEN.handler
async def open_clock(interaction: Interaction) -> None:
    context = await context_of(interaction)
    found = await clocks.load(context, int(chosen(interaction)[0]))
    await _post(interaction, context, found.id, found.progress)


@NEW.handler
async def new(interaction: Interaction, hidden: bool) -> None:
    fields = [
        Field("name", msg("What it counts towards"), MAX_NAME, msg("The alarm"), required=True),
        Field("size", msg("How many segments"), 2, str(USUAL_SIZE)),
    ]
    await ask(
        interaction, msg("New hidden clock" if hidden else "New clock"), fields, NAMED, hidden
    )


@NAMED.handler
async def named(interaction: Interaction, hidden: bool) -> None:
    context, typed = await context_of(interaction), filled_in(interaction)
    size = make_plain(typed["size"]) or str(USUAL_SIZE)
    if taken := await clocks.find(context, typed["name"], exactly=True):
        raise Refusal("There is already a clock called {name:code}.", name=taken.progress)
    await _set_up(
        interaction, context, typed["name"], int(size) if size.isdecimal() else 0, "", hidden
    )


@listener
async def on_setting_switched(client: Astragal, context: Context, edit: SettingEdit) -> None:
    if edit.of == "clock":
        await _refresh(client, context, await stored.get(context.reader, int(edit.key)))
