"""`/roll`, and the buttons under a roll."""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import Any

from discord import app_commands

from bot.chat.runtime.answering import announce, ask, respond, update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.controls import Item, button
from bot.chat.runtime.messages.replies import Field, Reply, filled_in, is_public, overflow
from bot.chat.runtime.readers import publicly, speaking_to
from bot.chat.runtime.registry import Control
from bot.chat.runtime.suggesting import character_names, suggester
from bot.chat.runtime.tapping import one_at_a_time
from bot.core import workload
from bot.core.message import key_text, msg, term
from bot.dice.schemes.scheme import FollowUp
from bot.play import audience
from bot.play.characters import finding
from bot.play.context import Context
from bot.play.procedures import follow_ups
from bot.play.rolls import adjusting, completion, effort, rolling
from bot.render.text.looks import for_chat
from bot.render.text.past.records import notice_text, record_text
from bot.render.text.rolls import MESSAGE_LIMIT
from bot.render.wording import tr
from bot.store.rolls import Record, To

WHO_SEES = term("Who sees it: everyone, only you, you and the GM, or only the GM (blind)")

AGAIN = Control[int]("again")
DRAW_AGAIN = Control[int]("draw_again")
VIEW = Control[int]("view")
REVEAL = Control[int]("reveal")
RETRY = Control[int, To, str]("retry")
FOLLOW = Control[int, int, str]("follow")
ADJUST = Control[int]("adjust")
ADJUSTED = Control[int, int]("adjusted")


async def roll_reply(
    context: Context, record: Record, *, public: bool, room: int = MESSAGE_LIMIT
) -> Reply:
    """Word a roll with its buttons. The caller has checked that the audience may view it."""
    shown = await audience.seen(context, record, public=public)
    return await _worded(context, record, shown, public, room)


async def _text(
    context: Context, record: Record, room: int = MESSAGE_LIMIT
) -> tuple[str, str | None]:
    heavy = effort.is_heavy(result.check for result in record.results)
    word = partial(record_text, record, room)
    return await workload.off_loop(lambda: for_chat(context, record.results, word), when=heavy)


def _again_button(record: Record) -> Item:
    if record.is_of_cards:
        return button(msg("Draw again"), DRAW_AGAIN, record.id)
    return button(msg("Roll again"), AGAIN, record.id)


def _follow_up_buttons(record: Record, offers: list[tuple[int, FollowUp]]) -> Iterator[Item]:
    for at, follow_up in offers:
        label = key_text(follow_up.label)
        if len(record.results) > 1:
            label = msg("{what} (roll {number})", what=label, number=at + 1)
        yield button(label, FOLLOW, record.id, at, follow_up.key, primary=True)


async def _worded(
    context: Context, record: Record, shown: Record, public: bool, room: int = MESSAGE_LIMIT
) -> Reply:
    items = [_again_button(record)] if record.texts or record.draws else []
    if record.texts:
        items.append(button("±", ADJUST, record.id))
        items += _follow_up_buttons(shown, await follow_ups.offered_for(context, shown))
    if record.secret:
        items.append(button(msg("Reveal"), REVEAL, record.id))
    elif shown is not record:
        items.append(button(msg("GM's view"), VIEW, record.id))
    with speaking_to(private=not public):
        text, whole = await _text(context, shown, room)
        return Reply(text, items, not public, uploads=overflow(whole, record.spoiler))


async def deliver(
    interaction: Interaction, context: Context, record: Record, *, typed: bool = True
) -> None:
    """Send a new roll to whoever may see it.

    A secret is answered privately, since anyone can read the options of a public answer.
    One that was not `typed` has no options, and its **GM's view** has the rest.
    """
    if record.to == "everyone":
        shown = await audience.seen(context, record, public=True)
        reply = await _worded(context, record, shown, public=True)
        if shown is not record and typed:
            await respond(interaction, Reply((await _text(context, record))[0], private=True))
            await announce(interaction, reply)
        else:
            await respond(interaction, reply)
        return
    if audience.may_view(context, record):
        await respond(interaction, await roll_reply(context, record, public=False))
    else:
        text = tr(
            "Drawn. Only the GM can see the result."
            if record.is_of_cards
            else "Rolled. Only the GM can see the result."
        )
        await respond(interaction, Reply(text, [_again_button(record)], private=True))
    if record.to != "me" and not context.alone:
        await announce(interaction, await notice_reply(context, record))


@publicly
async def notice_reply(context: Context, record: Record) -> Reply:
    """What the channel is told of a secret roll."""
    view = [button(msg("View"), VIEW, record.id)]
    return Reply(notice_text(await rolling.noticed(context, record)), view)


@suggester
async def expressions(context: Context, interaction: Interaction, typed: str) -> list[str]:
    character = await rolling.roller_of(context, interaction.namespace.character)
    return await completion.complete(context, character, typed)


@app_commands.command(description="Roll dice: 2d6+3 vs Challenging, 4d12 s6 c10, stress d10+7")
@app_commands.describe(
    expression="Dice, numbers, names from your sheet, macros",
    character="Who rolls, if not the character you use here",
    to=WHO_SEES,
    faces="Real dice that you threw, in order: 3, 4",
)
@app_commands.autocomplete(expression=expressions, character=character_names("change"))
async def roll(
    interaction: Interaction,
    expression: str,
    character: str | None = None,
    to: To = "everyone",
    faces: str | None = None,
) -> None:
    context = await context_of(interaction)
    roller = await rolling.roller_of(context, character)
    await deliver(
        interaction, context, await rolling.roll(context, [expression], roller, to, faces)
    )


r = app_commands.Command[Any, ..., None](
    name="r", description=term("The same as /roll"), callback=roll.callback
)


@RETRY.handler
@one_at_a_time
async def retry(interaction: Interaction, sheet: int, to: To, text: str) -> None:
    context = await context_of(interaction)
    roller = await finding.load(context, sheet, "change") if sheet else None
    record = await rolling.roll(context, [text], roller, to)
    await settle_offer(interaction, text)
    await deliver(interaction, context, record)


async def settle_offer(interaction: Interaction, text: str) -> None:
    """Take the buttons off a private refusal, now that one of them has been used."""
    if not is_public(interaction):
        await update(interaction, Reply(tr("Rolled as {roll:code}.", roll=text)))


@AGAIN.handler
@one_at_a_time
async def again(interaction: Interaction, id: int) -> None:
    await repeat(interaction, id, rolling.again)


async def repeat(
    interaction: Interaction, id: int, make: Callable[[Context, int], Awaitable[Record]]
) -> None:
    context = await context_of(interaction)
    await deliver(interaction, context, await make(context, id))


@VIEW.handler
async def view(interaction: Interaction, id: int) -> None:
    context = await context_of(interaction)
    record = await rolling.view(context, id)
    await respond(interaction, await roll_reply(context, record, public=False))


@REVEAL.handler
async def reveal(interaction: Interaction, id: int) -> None:
    context = await context_of(interaction)
    record = await rolling.reveal(context, id)
    await update(interaction, Reply(tr("Revealed.")))
    await announce(interaction, await roll_reply(context, record, public=True))


@ADJUST.handler
async def adjust(interaction: Interaction, id: int) -> None:
    record = await adjusting.adjustable(await context_of(interaction), id)
    fields = [Field("modifier", msg("The modifier that was forgotten"), 60, "+2", required=True)]
    if len(record.results) > 1:
        which = msg("Which roll, 1 to {last}", last=len(record.results))
        fields.append(Field("which", which, 3, msg("all of them")))
    await ask(interaction, msg("Adjust the roll"), fields, ADJUSTED, id, record.times_adjusted)


@ADJUSTED.handler
async def adjusted(interaction: Interaction, id: int, seen: int) -> None:
    context, typed = await context_of(interaction), filled_in(interaction)
    record = await adjusting.adjust(context, id, seen, typed["modifier"], typed.get("which", ""))
    public = is_public(interaction)
    await update(interaction, await roll_reply(context, record, public=public))
    if not public and not record.secret:
        await announce(interaction, await roll_reply(context, record, public=True))
