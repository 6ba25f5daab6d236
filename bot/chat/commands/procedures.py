"""Every procedure's message and buttons. A command needs only to call `begin`."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import partial

from msgspec.structs import replace

from bot.chat import live
from bot.chat.answering import announce, respond, update
from bot.chat.client import Interaction, table_of
from bot.chat.controls import Item, button, menu
from bot.chat.reach import has_audience
from bot.chat.registry import control
from bot.chat.replies import Reply, chosen, is_public, overflow
from bot.games.procedure import Answer, Step
from bot.play import runner, showing
from bot.play.showing import PlayView
from bot.play.table import Table
from bot.refusal import Refusal
from bot.sheets.character import Character
from bot.store.plays import Play
from bot.text.plays import play_text
from bot.text.rolls import MESSAGE_LIMIT


async def begin(
    interaction: Interaction,
    table: Table,
    step: Step,
    cast: Sequence[Character] = (),
    *,
    players: Mapping[int, str] | None = None,
    secret_options: bool = False,
) -> None:
    """Run a procedure's first step and answer with it.

    `cast` is every character that any step reads or changes; `players` is users' names by id.
    """
    play, report = await runner.start(table, step, cast, players or {})
    reply = await _reply(table, play, report.ping)
    acts_for_hidden = any(each.sheet.hidden and table.may_see(each.sheet) for each in cast)
    if play.private or not (secret_options or acts_for_hidden):
        await respond(interaction, reply)
        return
    # Anyone can read the options of a command whose answer is public.
    await respond(interaction, await _details(table, play))
    await announce(interaction, reply)


def _items(view: PlayView) -> list[Item]:
    items = []
    if prompt := view.prompt:
        for each in prompt.menus:
            arguments = ("answer", view.id, view.turn, each.key)
            items.append(
                menu(each.placeholder, each.options, *arguments, least=each.least, most=each.most)
            )
        items += [
            button(each.label, "answer", view.id, view.turn, each.key, primary=each.chosen)
            for each in prompt.buttons
        ]
    if view.proposed:
        items.append(button("Apply", "apply", view.id, primary=True))
    standing = [settled for settled in view.applied if not settled.undone][-2:]
    for settled in standing:
        whose = ", ".join(outcome.name for outcome in settled.outcomes) * (len(standing) > 1)
        items.append(button(f"Undo {whose}".strip(), "unapply", view.id, settled.deed))
    if view.veiled:
        items.append(button("GM's view", "details", view.id))
    return items


async def _reply(table: Table, play: Play, ping: Sequence[int] = ()) -> Reply:
    view = await showing.view(table, play, public=not play.private)
    mentions = "".join(f"<@{user}> " for user in ping) + "\n" * bool(ping)
    text, whole = play_text(view, MESSAGE_LIMIT - len(mentions))
    return Reply(mentions + text, _items(view), play.private, uploads=overflow(whole), ping=ping)


async def _details(table: Table, play: Play) -> Reply:
    view = await showing.view(table, play, public=False)
    text, whole = play_text(replace(view, prompt=None))
    return Reply(text, private=True, uploads=overflow(whole))


async def _drawn(table: Table, id: int, interaction: Interaction) -> Reply | None:
    """Nothing for a message that the procedure has left, by going public or private."""
    play = await runner.find(table, id)
    return (
        await _reply(table, play)
        if play and has_audience(interaction, private=play.private)
        else None
    )


@asynccontextmanager
async def _clicked(interaction: Interaction, id: int) -> AsyncIterator[Table]:
    """Around what a click does. Its message is then redrawn from what is stored."""
    table = await table_of(interaction)
    draw = partial(_drawn, table, id, interaction)
    try:
        yield table
    except Refusal:
        await live.redraw_if_stale(interaction, draw)
        raise
    await live.redraw_clicked(interaction, draw)


@control("answer")
async def answer(interaction: Interaction, id: str, turn: str, *key: str) -> None:
    given = Answer(":".join(key), tuple(chosen(interaction)))
    async with _clicked(interaction, int(id)) as table:
        play, report = await runner.answer(table, int(id), int(turn), given)
        if not play.private and not has_audience(interaction, private=False):
            await update(interaction, Reply("Done."))
            await announce(interaction, await _reply(table, play, report.ping))
        elif play.private and is_public(interaction):
            await respond(interaction, await _reply(table, play))


@control("apply")
async def apply(interaction: Interaction, id: str) -> None:
    async with _clicked(interaction, int(id)) as table:
        await runner.apply(table, int(id))


@control("unapply")
async def unapply(interaction: Interaction, id: str, deed: str) -> None:
    async with _clicked(interaction, int(id)) as table:
        await runner.undo(table, int(id), int(deed))


@control("details")
async def details(interaction: Interaction, id: str) -> None:
    table = await table_of(interaction)
    play = await runner.load(table, int(id))
    if await showing.view(table, play, public=False) == await showing.view(
        table, play, public=True
    ):
        raise Refusal("The rest of that is for the GM.")
    await respond(interaction, await _details(table, play))
