"""A character's forms, and what a user has picked in them."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from bot.core import workload
from bot.core.message import Message
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.tree import Check
from bot.odds.chance import chance_of
from bot.play import audience
from bot.play.context import Context
from bot.play.panel.action_form import SHEET, ActionForm, is_on_panel
from bot.play.panel.fields import Field
from bot.play.panel.roll_form import WHAT, RollForm, things_to_roll
from bot.play.procedures.runner import Played
from bot.play.rolls import rolling
from bot.rules.procedures.lines import Option
from bot.sheets.character import Character
from bot.store import panels
from bot.store.panels import Memory, Picks
from bot.store.records import Record

Form: TypeAlias = ActionForm | RollForm
_MOST_RECENT = 5


class Outdated(Refusal):
    """The tap came from a panel that no longer shows what is picked, or was the second of two."""


class Filled(Struct, frozen=True):
    """A form as it stands."""

    fields: list[Field]
    picks: Picks
    check: Check | None = None
    """The roll that it would make, where the user may know its chance."""
    problem: Message | None = None

    @property
    def is_complete(self) -> bool:
        return all(self.picks.get(each.key) for each in self.fields if each.required)


def forms_of(context: Context, who: Character) -> dict[str, Form]:
    """By id. The first is the character's ordinary roll."""
    game = context.games[who.game.key]
    forms: list[Form] = [RollForm(context, who, roll) for roll in game.rolls.values() or [None]]
    forms += [ActionForm(context, who, each) for each in game.actions if is_on_panel(context, each)]
    return {form.id: form for form in forms}


def form_of(context: Context, who: Character, id: str) -> Form:
    if form := forms_of(context, who).get(id):
        return form
    raise Refusal("That choice is no longer on offer.")


def _still_offered(fields: list[Field], picks: Picks) -> Picks:
    """Drop the picks of fields that are gone, and of characters who are no longer at hand."""
    kept = {}
    for field in fields:
        offered = {each.key for each in field.options}
        is_open = field.longest > 0
        kept[field.key] = tuple(
            pick
            for pick in picks.get(field.key, ())
            if pick in offered or (is_open and not (field.names_characters and pick[0] == SHEET))
        )
    return {key: picked for key, picked in kept.items() if picked}


async def filled(context: Context, form: Form, memory: Memory) -> Filled:
    fields = await form.fields()
    found = Filled(fields, _still_offered(fields, memory.picks.get(form.id, {})))
    try:
        check = await form.check(found.picks) if found.is_complete else None
    except Refusal as refusal:
        return replace(found, problem=refusal.message)
    read = [id for side in check.sides for id in side.sheets] if check else []
    is_secret = await audience.hidden_among(context, read, public=False)
    return found if is_secret else replace(found, check=check)


async def remembered(context: Context, who: Character) -> Memory:
    return await panels.get(context.reader, context.caller.user, who.id)


@asynccontextmanager
async def _changing(
    context: Context, who: Character, turn: int | None
) -> AsyncIterator[list[Memory]]:
    """Store the memory that the block leaves in the list. With `turn`, refuse any other."""
    async with context.transaction() as inside:
        held = [await remembered(inside, who)]
        if turn not in (None, held[0].turn):
            raise Outdated("The panel had changed, so nothing was done. Tap again if you meant it.")
        yield held
        memory = replace(held[0], turn=held[0].turn + 1)
        await panels.put(inside.writer, context.caller.user, who.id, memory)


async def pick(context: Context, who: Character, form: Form, picks: Picks) -> None:
    async with _changing(context, who, None) as held:
        now = {**held[0].picks.get(form.id, {}), **picks}
        held[0] = replace(held[0], picks={**held[0].picks, form.id: now})


async def perform(
    context: Context, who: Character, form: Form, turn: int, *, again: bool
) -> Played | Record:
    """Do what a form says, or with `again` what it said last time. Each turn is used once."""
    before = await remembered(context, who)
    fields = await form.fields_among(before.last_picks if again else before.picks.get(form.id, {}))
    async with _changing(context, who, turn) as held:
        memory = held[0]
        picks = _still_offered(
            fields, memory.last_picks if again else memory.picks.get(form.id, {})
        )
    done = await form.perform(picks)
    kept = {each.key: picks[each.key] for each in fields if each.is_kept and each.key in picks}
    async with _changing(context, who, None) as held:
        now = held[0].picks if again else {**held[0].picks, form.id: kept}
        held[0] = replace(held[0], picks=now, last_form=form.id, last_picks=picks)
    return done


async def roll_at_once(context: Context, who: Character, text: str, turn: int) -> Record:
    """Roll one of the sheet's names as it is."""
    form = next(iter(forms_of(context, who)))
    async with _changing(context, who, turn) as held:
        recent = tuple(dict.fromkeys([text, *held[0].recent]))[:_MOST_RECENT]
        held[0] = replace(held[0], recent=recent, last_form=form, last_picks={WHAT: (text,)})
    return await rolling.roll(context, [text], who)


async def quick_rolls(
    context: Context, who: Character, memory: Memory, most: int
) -> list[tuple[Option, float | None]]:
    """The first so many things to roll, recent ones first, each with any chance that it has."""
    scope = await rolling.scope_for(context, who)

    def chance(text: str) -> float | None:
        try:
            check, *others = rolling.planned(text, scope)
        except Refusal:
            return None
        return None if others or set(check.left.sheets) - {who.id} else chance_of(check)

    def job() -> list[tuple[Option, float | None]]:
        order = {text: at for at, text in enumerate(memory.recent)}
        options = sorted(things_to_roll(who), key=lambda each: order.get(each.key, len(order)))[
            :most
        ]
        # A macro may be a hundred long rolls, so it is only planned when it is picked.
        is_plain = [name_key(each.key) not in who.macros for each in options]
        return [
            (each, chance(each.key) if plain else None)
            for each, plain in zip(options, is_plain, strict=True)
        ]

    return await workload.off_loop(job, when=who.is_heavy or scope.home is not None)
