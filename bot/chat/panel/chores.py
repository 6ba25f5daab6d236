"""The panel's taps that keep the books and run the table. Each does what its command does."""

from collections.abc import Callable

from bot.chat.commands.campaign.bestiary import saved_reply
from bot.chat.commands.campaign.choosing import moved_reply
from bot.chat.commands.characters.bookkeeping import report
from bot.chat.commands.characters.card import card
from bot.chat.commands.characters.npc import notes_on
from bot.chat.commands.characters.undo import done_reply
from bot.chat.commands.fights import fight
from bot.chat.commands.procedures.asking import begin_ask
from bot.chat.panel import controls
from bot.chat.panel.controls import COUNTERS, TABLE, THINGS
from bot.chat.panel.library import saved_menu
from bot.chat.panel.menus import MORE
from bot.chat.panel.pad import pad_reply
from bot.chat.panel.screens import Screen
from bot.chat.panel.showing import show
from bot.chat.runtime.answering import aside, ask, respond, update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.replies import Field, chosen, filled_in
from bot.chat.runtime.tapping import acting, one_at_a_time
from bot.core.markup import tidy_name
from bot.core.message import Message, msg, sentences
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import make_plain
from bot.play.campaign import joining, seating
from bot.play.campaign.library import armoury, bestiary, shelves
from bot.play.characters import bookkeeping, finding, ledger, npcs, rights
from bot.play.characters.finding import MAX_SEVERAL
from bot.play.context import Context
from bot.rules.game import Game
from bot.rules.orders import Changes, Order, SetEffect
from bot.sheets.as_typed import belongings
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Sheet
from bot.store import fights, sheets

_FORMS = {
    "item": (
        msg("Add an item"),
        Field("name", msg("The item"), 60, msg("Sword"), required=True),
        Field("properties", msg("Its numbers, if it has any"), 200, "damage 2, bonus 1"),
        Field("count", msg("How many"), 12, "3, +5, -1"),
    ),
    "effect": (
        msg("Add an effect"),
        Field("name", msg("What it is called"), 60, msg("Blessed"), required=True),
        Field("modifiers", msg("What it adds to values"), 200, "STR +2"),
        Field("lasts", msg("How long it lasts"), 30, "3 rounds"),
    ),
}


async def _move(interaction: Interaction, sheet: int, page: int, counter: str, change: str) -> None:
    context, who = await acting(interaction, sheet)
    booked = await bookkeeping.track(
        context, finding.exact_names([who.sheet]), f'"{counter}"', change
    )
    await show(interaction, context, Screen(sheet, COUNTERS, page))
    await report(interaction, context, booked)


@controls.STEP.handler
async def step(interaction: Interaction, sheet: int, page: int, by: int, counter: str) -> None:
    if by:
        return await _move(interaction, sheet, page, counter, f"{by:+}")
    box = Field("change", msg("-3 takes, +d6 adds, =5 sets, max refills"), 60, required=True)
    return await ask(interaction, counter, [box], controls.COUNTED, sheet, page, counter)


@controls.COUNTED.handler
async def counted(interaction: Interaction, sheet: int, page: int, counter: str) -> None:
    await _move(interaction, sheet, page, counter, filled_in(interaction)["change"])


async def change_things(
    interaction: Interaction, sheet: int, title: Message, order: Callable[[Character], Order]
) -> None:
    context = await context_of(interaction)
    done = await ledger.change(context, title, [sheet], order)
    await show(interaction, context, Screen(sheet, THINGS))
    await respond(interaction, done_reply(done, private=False))


@controls.END_EFFECT.handler
async def end_effect(interaction: Interaction, sheet: int) -> None:
    (name,) = chosen(interaction)
    await change_things(
        interaction,
        sheet,
        msg("Effect"),
        lambda who: Changes((*belongings.removal(who, EFFECT, name),)),
    )


async def _npc_game(context: Context) -> Game:
    """The channel's game, or else that of the party's first character."""
    party = await seating.party(context)
    return context.game or context.games[party[0].game if party else ""]


@controls.CHORE.handler
@one_at_a_time
async def chore(interaction: Interaction, sheet: int, what: str) -> None:
    context = await context_of(interaction)
    if what in ("item", "npc") and (saved := await saved_menu(context, sheet, what)):
        await update(interaction, saved)
        return
    what = what.removeprefix("new ")
    if what in _FORMS:
        title, *fields = _FORMS[what]
        await ask(interaction, title, fields, controls.CHORE_TYPED, sheet, what)
    elif what == "npc":
        declared = (await _npc_game(context)).declared
        fields = [
            Field("name", msg("Its name"), 56, msg("Goblin"), required=True),
            Field("values", msg("Its values"), 2_000, text=declared.npc or declared.sample[1]),
            Field("count", msg("How many"), 2, "1"),
        ]
        await ask(interaction, msg("Add an NPC"), fields, controls.CHORE_TYPED, sheet, what)
    elif what == "card":
        await respond(interaction, await card(context, await finding.load(context, sheet)))
    elif what == "save":
        await respond(interaction, saved_reply(await bestiary.save(context, f"#{sheet}", "", "")))
    elif what == "remove":
        done = await npcs.relabel(context, msg("Delete"), f"#{sheet}", "deleted", True)
        await show(interaction, context, Screen(0))
        await respond(interaction, done_reply(done, private=True))
    elif what == "pad":
        await respond(interaction, pad_reply(context, ""))
    elif what == "end":
        await fight.end_fight(
            interaction, context, lambda: show(interaction, context, Screen(sheet, TABLE))
        )
    else:
        await _rest(interaction, context, sheet, whole_party=what == "party")


async def _rest(
    interaction: Interaction, context: Context, sheet: int, *, whole_party: bool
) -> None:
    if whole_party:
        resting = [
            each for each in await seating.party(context) if await rights.controls(context, each)
        ]
    else:
        resting = [(await finding.load(context, sheet, "change")).sheet]
    if not resting:
        raise Refusal("Nobody here has a character that you run.")
    booked = await bookkeeping.rest(context, finding.exact_names(resting), None, heal=False)
    await show(interaction, context, Screen(sheet, TABLE if whole_party else COUNTERS))
    await report(interaction, context, booked)


@controls.CHORE_TYPED.handler
async def chore_typed(interaction: Interaction, sheet: int, what: str) -> None:
    typed = {key: text.strip() or None for key, text in filled_in(interaction).items()}
    name = typed["name"] or ""

    context = await context_of(interaction)
    if what == "item":
        order_for = await armoury.orders(context, name, typed["count"], typed["properties"])
        await change_things(interaction, sheet, msg("Item"), order_for)
    elif what == "effect":
        await change_things(
            interaction,
            sheet,
            msg("Effect"),
            lambda _: SetEffect(name, typed["modifiers"], typed["lasts"]),
        )
    else:
        game = await _npc_game(context)
        await _add_npcs(
            interaction, sheet, game.character(Sheet(tidy_name(name), game.key, npc=True))
        )


@controls.SAVED.handler
async def pick_saved(interaction: Interaction, sheet: int, window: int, what: str) -> None:
    context, (picked,) = await context_of(interaction), chosen(interaction)
    if picked == MORE:
        further = await saved_menu(context, sheet, what, window + 1)
        await (
            update(interaction, further) if further else show(interaction, context, Screen(sheet))
        )
    elif what == "item":
        order_for = await armoury.orders(context, f'"{picked}"', "+1")
        await change_things(interaction, sheet, msg("Item"), order_for)
    else:
        saved = await shelves.find(context, "bestiary", f"#{picked}")
        fields = [
            Field("count", msg("How many"), 2, "1"),
            Field("values", msg("Any values that differ"), 200, "HP 2d8+6"),
        ]
        await ask(interaction, saved.name, fields, controls.COPIES, sheet, saved.id)


@controls.COPIES.handler
async def add_copies(interaction: Interaction, sheet: int, id: int) -> None:
    context = await context_of(interaction)
    saved = await shelves.find(context, "bestiary", f"#{id}")
    await _add_npcs(interaction, sheet, bestiary.as_seen(context, saved))


async def _add_npcs(interaction: Interaction, sheet: int, model: Character) -> None:
    context, typed = await context_of(interaction), filled_in(interaction)
    count = make_plain(typed["count"].strip() or "1")
    if count not in map(str, range(1, MAX_SEVERAL + 1)):
        raise Refusal("Make 1 to {most} at a time.", most=MAX_SEVERAL)
    added = await npcs.add_like(context, model, typed["values"], int(count))
    await show(interaction, context, Screen(sheet, TABLE))
    notes = notes_on(added) if added.warnings or any(added.throws) else []
    await aside(interaction, sentences(*notes) if notes else None)


@controls.FIGHT_WITH.handler
@one_at_a_time
async def fight_with(interaction: Interaction, sheet: int) -> None:
    context = await context_of(interaction)
    foes = await finding.load_all(context, map(int, chosen(interaction)), "change")
    names = finding.exact_names(each.sheet for each in foes)

    async def redraw() -> None:
        await show(interaction, context, Screen(sheet, TABLE))

    if await fights.get(context.reader, context.caller.channel):
        await fight.join_fight(interaction, context, names, first=redraw)
    else:
        await fight.start_fight(interaction, context, names, party=True, first=redraw)


@controls.HARM.handler
async def pick_harmed(interaction: Interaction, sheet: int, window: int, screen: str) -> None:
    context, (picked,) = await context_of(interaction), chosen(interaction)
    if picked == MORE:
        further = Screen(sheet, screen, window=(controls.HARM.name, window + 1))
        return await show(interaction, context, further)
    fighters = await sheets.fighting_in(context.reader, context.caller.channel)
    who = next((each for each in fighters if str(each.id) == picked), None)
    if who is None:
        await show(interaction, context, Screen(sheet, screen))
        raise Refusal("That choice is no longer on offer.")
    boxes = [
        Field("damage", msg("Damage"), 60, "5, 2d6+1"),
        Field("healing", msg("Or healing"), 60, "5, d8, max"),
    ]
    return await ask(interaction, who.name, boxes, controls.HARM_TYPED, sheet, who.id, screen)


@controls.HARM_TYPED.handler
async def harm(interaction: Interaction, sheet: int, harmed: int, screen: str) -> None:
    context, typed = await context_of(interaction), filled_in(interaction)
    damage, healing = typed["damage"].strip(), typed["healing"].strip()
    try:
        if bool(damage) == bool(healing):
            raise Refusal("Give either the damage or the healing.")
        booked = await bookkeeping.harm(
            context, f"#{harmed}", damage or healing, healing=not damage
        )
    finally:
        await show(interaction, context, Screen(sheet, screen))
    await report(interaction, context, booked)


@controls.ASK.handler
@one_at_a_time
async def ask_everyone(interaction: Interaction, sheet: int, window: int) -> None:
    context, (picked,) = await context_of(interaction), chosen(interaction)
    further = controls.ASK.name, window + 1 if picked == MORE else 0
    await show(interaction, context, Screen(sheet, TABLE, window=further))
    if picked != MORE:
        await begin_ask(interaction, context, picked)


@controls.MOVE.handler
async def move(interaction: Interaction, sheet: int, is_in: bool) -> None:
    context = await context_of(interaction)
    moved = await joining.move(context, f"#{sheet}", is_in=is_in)
    await show(interaction, context, Screen(sheet, controls.PARTY))
    await respond(interaction, moved_reply(moved, is_in=is_in))
