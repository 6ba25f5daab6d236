"""Every procedure's message and buttons. A command needs only to call `begin`."""

from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial

import discord
from msgspec.structs import replace

from bot.chat.commands.campaign.post import pinging
from bot.chat.commands.characters.undo import UNDO
from bot.chat.runtime.answering import announce, respond, respond_and_keep, update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages import live
from bot.chat.runtime.messages.controls import ROWS, Button, Item, button, menu, rows_of, status
from bot.chat.runtime.messages.replies import Reply, chosen, is_public, overflow
from bot.chat.runtime.places.reach import has_audience
from bot.chat.runtime.readers import speaking_to
from bot.chat.runtime.registry import Control
from bot.chat.runtime.tapping import one_at_a_time
from bot.chat.start.guide import guide
from bot.core.markup import shorten
from bot.core.message import key_text, msg
from bot.core.refusal import Refusal
from bot.play.campaign.post import waiting
from bot.play.characters import finding
from bot.play.context import Context
from bot.play.procedures import actions, procedure_view, runner, stored
from bot.play.procedures.procedure_view import PlayView, Settled
from bot.play.procedures.runner import Played
from bot.render.text.procedures import play_in_chat
from bot.render.text.rolls import MESSAGE_LIMIT
from bot.render.wording import plain, tr
from bot.rules.procedures.lines import Answer
from bot.rules.procedures.scene import Step
from bot.sheets.character import Character
from bot.store.engine.failures import Unavailable
from bot.store.plays import Play

ANSWER = Control[int, int, str]("answer")
APPLY = Control[int]("apply")
UNAPPLY = Control[int, int]("unapply")
REAPPLY = Control[int, int]("reapply")
DISMISS = Control[int]("dismiss")
RECALL = Control[int]("recall")
DETAILS = Control[int]("details")
CANCEL = Control[int, int]("cancel")
REPEAT = Control[int]("repeat")
FOLLOW_LINE = Control[int, str]("follow-line")
_ENDS_IT = ("cancel", "close")
"""The keys of a prompt's own buttons that do what **Cancel** does."""


async def begin(
    interaction: Interaction,
    context: Context,
    step: Step,
    cast: Sequence[Character] = (),
    *,
    players: Mapping[int, str] | None = None,
) -> None:
    """Run a procedure's first step and answer with it.

    `cast` is every character that any step reads or changes; `players` is users' names by id.
    """
    played = await runner.start(context, step, cast, players or {})
    await answer_with(interaction, context, played)


async def answer_with(interaction: Interaction, context: Context, played: Played) -> None:
    """Reply to the command that began a procedure."""
    play = played.play
    reply = await _new_reply(interaction, context, played)
    if play.private or not played.secret_options:
        message = await respond_and_keep(interaction, reply)
    else:
        # Anyone can read the options of a command whose answer is public.
        await respond(interaction, await _details(context, play))
        message = await announce(interaction, reply)
    await _note_message(context, play, message)


async def _note_message(context: Context, play: Play, message: discord.Message | None) -> None:
    """Remember the message of a play that waits, for `/waiting` to link to."""
    if message and not message.flags.ephemeral and message.id != play.post.message and play.waits:
        with suppress(Unavailable):
            await waiting.note_message(context, play.id, message.id)


def _items(view: PlayView) -> list[Item]:
    items: list[Item] = []
    if prompt := view.prompt:
        for each in prompt.menus:
            arguments = (view.id, view.turn, each.key)
            items.append(
                menu(
                    each.placeholder,
                    each.options,
                    ANSWER,
                    *arguments,
                    least=each.least,
                    most=each.most,
                )
            )
        items += [
            button(each.label, ANSWER, view.id, view.turn, each.key, primary=each.chosen)
            for each in prompt.buttons
        ]
    items += _change_buttons(view)
    for extra in _extras(view):
        items = [*items, extra] if len(rows_of([*items, extra])) <= ROWS else items
    return items


def _extras(view: PlayView) -> Iterator[Button]:
    """The buttons that are left out where there is no room for them."""
    prompt = view.prompt
    if prompt and not (prompt.is_aside or any(each.key in _ENDS_IT for each in prompt.buttons)):
        yield button(msg("Cancel"), CANCEL, view.id, view.turn)
    yield from _follow_up_buttons(view)
    if view.can_repeat:
        yield button(msg("Again"), REPEAT, view.id)
    if view.veiled:
        yield button(msg("GM's view"), DETAILS, view.id)


def _follow_up_buttons(view: PlayView) -> list[Button]:
    return [
        button(key_text(each.label), FOLLOW_LINE, view.id, each.key, primary=not view.prompt)
        for each in view.follow_ups
    ]


def _change_buttons(view: PlayView) -> list[Button]:
    """At most four. After a tap, what reverses it is never where the tapped button was."""

    def reversing(settled: Settled, named: bool) -> Button:
        who = shorten(", ".join(outcome.name for outcome in settled.outcomes), 35) if named else ""
        if settled.undone:
            return button(
                msg("Redo {who}" if who else "Redo", who=who), REAPPLY, view.id, settled.deed
            )
        return button(msg("Undo {who}" if who else "Undo", who=who), UNAPPLY, view.id, settled.deed)

    costs = [each for each in view.applied if each.is_cost]
    results = [each for each in view.applied if not each.is_cost]
    if view.withdrawn:
        redo = reversing(costs[0], False)
        return (
            [redo, status(msg("Undone"))] if results or view.turn else [status(msg("Undone")), redo]
        )
    items: list[Button] = []
    named = len(view.applied) > 1 or bool(view.proposed and results)
    if view.proposed:
        items += [
            button(msg("Apply"), APPLY, view.id, primary=True),
            button(msg("Dismiss"), DISMISS, view.id),
        ]
    elif results:
        last = results.pop()
        pair = reversing(last, named), status(msg("Undone" if last.undone else "Applied"))
        items += pair if last.undone else pair[::-1]
    elif view.dismissed:
        items += [button(msg("Bring back"), RECALL, view.id), status(msg("Dismissed"))]
    elif costs and view.turn and not view.prompt:
        items.append(status(msg("Done")))
    if view.dismissed and (view.proposed or len(results) < len(view.applied) - len(costs)):
        items.append(button(msg("Bring back"), RECALL, view.id))
    elif results:
        items.append(reversing(results[-1], True))
    if costs:
        items.append(button(msg("Undo all" if named else "Undo"), UNAPPLY, view.id, costs[0].deed))
    labelled: dict[str, Button] = {}
    for each in items:
        labelled.setdefault(plain(each.label), each)
    return list(labelled.values())


async def _new_reply(interaction: Interaction, context: Context, played: Played) -> Reply:
    head = await pinging.heading(interaction.channel, played.pings)
    reply = await reply_of(context, played.play, MESSAGE_LIMIT - len(head.text))
    return pinging.headed(head, reply)


async def reply_of(context: Context, play: Play, room: int = MESSAGE_LIMIT) -> Reply:
    view = await procedure_view.view(context, play, public=not play.private)
    with speaking_to(private=play.private):
        text, whole = play_in_chat(context, view, room)
        return Reply(text, _items(view), play.private, uploads=overflow(whole))


async def _details(context: Context, play: Play) -> Reply:
    """The GM's view. It has the Undo for a cost that the public message leaves out."""
    view = await procedure_view.view(context, play, public=False)
    told = replace(view, prompt=None) if view.title or view.lines else view
    text, whole = play_in_chat(context, told)
    shown = {each.deed for each in (await procedure_view.view(context, play, public=True)).applied}
    unshown = [each.deed for each in view.applied if each.deed not in shown and not view.withdrawn]
    items = [button(msg("Undo all"), UNDO, deed) for deed in unshown[:1]]
    items += _follow_up_buttons(view) if not view.prompt else []
    return Reply(text, items, private=True, uploads=overflow(whole))


async def drawn(context: Context, id: int, interaction: Interaction) -> Reply | None:
    """Nothing for a message that the procedure has left, by going public or private."""
    play = await stored.find(context, id)
    if play is None or not has_audience(interaction, private=play.private):
        return None
    if not play.post.message:
        await _note_message(context, play, interaction.message)
    return await reply_of(context, play)


@asynccontextmanager
async def _clicked(interaction: Interaction, id: int) -> AsyncIterator[Context]:
    """Around what a click does. Its message is then redrawn from what is stored."""
    context = await context_of(interaction)
    async with live.around_click(interaction, partial(drawn, context, id, interaction)):
        yield context


@ANSWER.handler
async def answer(interaction: Interaction, id: int, turn: int, key: str) -> None:
    given = Answer(key, tuple(chosen(interaction)))
    async with _clicked(interaction, id) as context:
        played = await runner.answer(context, id, turn, given)
        play = played.play
        goes_public = not play.private and not has_audience(interaction, private=False)
        if goes_public:
            made = await finding.load(context, played.made) if played.made else None
            await update(interaction, guide(context, made) if made else Reply(tr("Done.")))
            message = await announce(interaction, await _new_reply(interaction, context, played))
            await _note_message(context, play, message)
        elif play.private and is_public(interaction):
            await respond(interaction, await reply_of(context, play))
    if interaction.message and not goes_public:
        await pinging.after(interaction, context, played.pings, interaction.message.id)


@CANCEL.handler
async def cancel(interaction: Interaction, id: int, turn: int) -> None:
    async with _clicked(interaction, id) as context:
        await runner.cancel(context, id, turn)


@REPEAT.handler
@one_at_a_time
async def repeat(interaction: Interaction, id: int) -> None:
    context = await context_of(interaction)
    await answer_with(
        interaction, context, replace(await actions.repeat(context, id), secret_options=False)
    )


@APPLY.handler
async def apply(interaction: Interaction, id: int) -> None:
    async with _clicked(interaction, id) as context:
        await runner.apply(context, id)


@UNAPPLY.handler
async def unapply(interaction: Interaction, id: int, deed: int) -> None:
    async with _clicked(interaction, id) as context:
        await runner.switch(context, id, deed, redo=False)


@REAPPLY.handler
async def reapply(interaction: Interaction, id: int, deed: int) -> None:
    async with _clicked(interaction, id) as context:
        await runner.switch(context, id, deed, redo=True)


@DISMISS.handler
async def dismiss(interaction: Interaction, id: int) -> None:
    async with _clicked(interaction, id) as context:
        await runner.dismiss(context, id, bring_back=False)


@RECALL.handler
async def recall(interaction: Interaction, id: int) -> None:
    async with _clicked(interaction, id) as context:
        await runner.dismiss(context, id, bring_back=True)


@DETAILS.handler
async def details(interaction: Interaction, id: int) -> None:
    context = await context_of(interaction)
    play = await stored.load(context, id)
    if await procedure_view.view(context, play, public=False) == await procedure_view.view(
        context, play, public=True
    ):
        raise Refusal("The rest of that is for the GM.")
    await respond(interaction, await _details(context, play))
