"""The taps and forms that make a character."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from cachetools import LRUCache
from msgspec.structs import replace

from bot.chat.commands.campaign.choosing import after_making
from bot.chat.commands.procedures.messages import answer_with
from bot.chat.panel.menus import MORE, windowed
from bot.chat.runtime.answering import ask, respond, update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.controls import menu
from bot.chat.runtime.messages.replies import Field, Reply, chosen, filled_in
from bot.chat.runtime.tapping import acting, one_at_a_time
from bot.chat.start import controls
from bot.chat.start.forms import fields_of
from bot.chat.start.guide import guide
from bot.core.markup import tidy_name
from bot.core.message import Message, msg
from bot.core.refusal import MAKE_A_CHARACTER, Offer, Refusal
from bot.play.characters import editing, finding
from bot.play.context import Context
from bot.play.creation import building
from bot.render.text.admin.start import game_options
from bot.render.wording import tr
from bot.rules.creation import options_to_ask, own_creation
from bot.rules.game import Game
from bot.sheets.changing.validation import check_name
from bot.sheets.character import Character
from bot.sheets.limits import MAX_NAME, MAX_NOTE

# What was typed into refused forms, by user, sheet and form, so that a slip does not cost it.
_refused: LRUCache[tuple[int, int, str], Mapping[str, str]] = LRUCache(200)


def _which_game(context: Context, window: int, name: str) -> Reply:
    options = windowed(game_options(context), window)
    games = menu(msg("The game…"), options, controls.MAKE_IN, window, name)
    return Reply(tr("Which game is the character for?"), [games], private=True)


async def lead(
    interaction: Interaction, context: Context, game: Game | None, name: str, values: str = ""
) -> None:
    """Ask for whichever of the game and the name is missing. With both, store the sheet."""
    if name:
        check_name(name := tidy_name(name))
    if game is None and values:
        raise Refusal("No game is set here. Add `game`, so that I can read those values.")
    if game is None:
        await respond(interaction, _which_game(context, 0, name))
    elif name:
        await _show_new(interaction, context, (await editing.new(context, game, name, ""))[0])
    elif len(values) > MAX_NOTE:
        raise Refusal("Add `name`: those values are too long for me to keep while I ask for it.")
    else:
        boxes = [Field("name", msg("Their name"), MAX_NAME, required=True)]
        boxes += [Field("values", msg("Their values"), MAX_NOTE, text=values)] * bool(values)
        await ask(interaction, msg("A new character"), boxes, controls.NAMED, game.key)


async def _show_new(
    interaction: Interaction, context: Context, who: Character, notes: Sequence[Message] = ()
) -> None:
    playing, choices = await after_making(context, who.sheet)
    await respond(interaction, guide(context, who, [playing, *notes], choices.buttons))


@controls.MAKE.handler
async def make(interaction: Interaction) -> None:
    context = await context_of(interaction)
    await lead(interaction, context, context.game, "")


@controls.MAKE_IN.handler
async def make_in(interaction: Interaction, window: int, name: str) -> None:
    context, (picked,) = await context_of(interaction), chosen(interaction)
    if picked == MORE:
        await update(interaction, _which_game(context, window + 1, name))
    else:
        await lead(interaction, context, context.games.called(picked), name)


@controls.NAMED.handler
async def named(interaction: Interaction, key: str) -> None:
    context = await context_of(interaction)
    game, typed = context.games.called(key), filled_in(interaction)
    if values := typed.get("values"):
        made = await editing.new(context, game, typed["name"], values)
        return await _show_new(interaction, context, *made)
    try:
        who = await building.begin(context, game, typed["name"])
    except Refusal as refusal:
        raise refusal.offering(MAKE_A_CHARACTER) from None
    own = own_creation(game)
    if own and not options_to_ask(own):
        return await answer_with(interaction, context, await building.create(context, who, own, {}))
    return await _show_new(interaction, context, who)


async def _redraw(interaction: Interaction, context: Context, sheet: int) -> None:
    await update(interaction, guide(context, await finding.load(context, sheet)))


@controls.GUIDE.handler
async def open_guide(interaction: Interaction, sheet: int) -> None:
    await respond(interaction, guide(*await acting(interaction, sheet)))


@controls.SAMPLE.handler
@one_at_a_time
async def take_sample(interaction: Interaction, sheet: int) -> None:
    context, who = await acting(interaction, sheet)
    await building.take_sample(context, who)
    await _redraw(interaction, context, sheet)


@controls.WEAPON.handler
@one_at_a_time
async def take_weapon(interaction: Interaction, sheet: int, name: str) -> None:
    context, who = await acting(interaction, sheet)
    properties = context.games[who.game.key].declared.creation.weapons.get(name, "")
    await building.arm(context, who, name, properties)
    await _redraw(interaction, context, sheet)


@controls.SKILLS.handler
async def pick_skills(interaction: Interaction, sheet: int, window: int) -> None:
    if picked := [each for each in chosen(interaction) if each != MORE]:
        await open_form(interaction, sheet, controls.PICKED + ",".join(picked))
    else:
        await update(interaction, guide(*await acting(interaction, sheet), window=window + 1))


@controls.FORM.handler
async def open_form(interaction: Interaction, sheet: int, key: str) -> None:
    context, who = await acting(interaction, sheet)
    game = context.games[who.game.key]
    own = own_creation(game)
    if key == controls.CREATE and own and not options_to_ask(own):
        return await answer_with(interaction, context, await building.create(context, who, own, {}))
    typed = _refused.get((context.caller.user, sheet, key), {})
    fields = [replace(it, text=typed.get(it.key, it.text)) for it in fields_of(game, who, key)]
    return await ask(interaction, who.name, fields, controls.FILLED, sheet, key)


@contextmanager
def _keeping(user: int, sheet: int, key: str, typed: Mapping[str, str]) -> Iterator[None]:
    """If the form is refused, offer it again as it was filled in."""
    try:
        yield
    except Refusal as refusal:
        _refused[user, sheet, key] = typed
        raise refusal.offering(Offer(msg("Fix it"), controls.FORM.name, (sheet, key))) from None
    _refused.pop((user, sheet, key), None)


@controls.FILLED.handler
async def filled(interaction: Interaction, sheet: int, key: str) -> None:
    context, who = await acting(interaction, sheet)
    typed, notes, played = filled_in(interaction), list[Message](), None
    with _keeping(context.caller.user, sheet, key, typed):
        match key[:1]:
            case controls.CREATE:
                action = context.games[who.game.key].action("create")
                played = await building.create(context, who, action, typed)
            case controls.VALUES:
                if typed["values"].strip():
                    _, notes = await editing.set_values(context, who, typed["values"])
            case controls.ARMS:
                numbers = typed.get("properties", ""), typed.get("damage", "")
                notes = await building.arm(context, who, typed["name"], *numbers)
            case controls.DETAILS:
                await building.describe(context, who, typed)
            case _:
                notes = await building.set_numbers(context, who, typed)
    who = await finding.load(context, sheet)
    await update(interaction, guide(context, who, notes, is_reported=played is not None))
    if played:
        await answer_with(interaction, context, played)
