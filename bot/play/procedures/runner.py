"""The one runner of procedures: who may begin, answer, apply or cancel one."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.play.campaign.post import pings
from bot.play.campaign.post.pings import Ping
from bot.play.characters import ledger, rights, undoing
from bot.play.characters.ledger import Source
from bot.play.context import Context, Transaction
from bot.play.procedures import pending_changes, stepping
from bot.play.procedures.stored import journal_title, load, store, unwithdrawn
from bot.play.rolls import rolling
from bot.rules.orders import order_of
from bot.rules.procedures.lines import Answer, Prompt, Say
from bot.rules.procedures.scene import Step, restore_step
from bot.sheets.changing.changes import Change, Ordered, applier_of
from bot.sheets.character import Character
from bot.store import plays, sheets
from bot.store.plays import Again, Play
from bot.store.post.waits import Post
from bot.store.records import Record, To

_DISMISSED = msg("That was dismissed. **Bring back** offers it again.")


class Played(Frozen, frozen=True):
    """A procedure after one of its steps."""

    play: Play
    pings: tuple[Ping, ...]
    secret_options: bool
    """The options of the command that began it must not show beside the reply."""
    record: Record | None = None
    made: int = 0
    """The id of the character that the step made, if any."""


async def start(
    context: Context,
    step: Step,
    cast: Sequence[Character],
    players: Mapping[int, str] = {},
    *,
    to: To = "everyone",
    again: Again | None = None,
    follows: int = 0,
) -> Played:
    """The caller has checked that the user may act as, or on, each of the cast.

    `to` is who may view the rolls of a step that is private.
    """
    play = Play(
        context.caller.user,
        tuple(dict.fromkeys(each.id for each in cast if each.id > 0)),
        tuple(each.sheet for each in cast if each.id < 0),
        dict(players),
        macros=await rolling.macros_to_keep(context, *step.dictates),
        to=to,
        again=again,
        follows=follows,
        post=Post(context.caller.channel, context.caller.parent),
    )
    async with context.transaction() as inside:
        played = await _run(inside, play, step, Answer())
    if played.record:
        context.services.log.add(played.record)
    acts_for_hidden = any(each.sheet.hidden and context.may_see(each.sheet) for each in cast)
    return replace(played, secret_options=played.secret_options or acts_for_hidden)


async def _run(context: Transaction, play: Play, step: Step, given: Answer) -> Played:
    before, stepped = play, await stepping.run(context, play, step, given)
    record, play, last = (
        await stepping.record_of(context, stepped),
        stepped.play,
        stepped.scenes[-1],
    )
    if play.proposed and stepping.npcs_act_alone(context):
        play = await _applied_to_npcs(context, play)
    made = play.applied[-1].revisions[0].sheet if last.creates else 0
    owed = await pings.after_step(context, before, play)
    return Played(play, owed, stepped.scenes[0].secret_options, record, made)


async def _applied_to_npcs(context: Transaction, play: Play) -> Play:
    """Apply what waits for NPCs as their owners would. What is refused goes on waiting.

    So does typed bookkeeping, which no rule has produced.
    """
    ruled = {applier_of(each) for each in play.proposed if not isinstance(each, Ordered)}
    waiting = await sheets.headings(context.reader, ruled)
    for owner in {each.owner for each in waiting if each.npc}:
        ids = {each.id for each in waiting if each.npc and each.owner == owner}
        with suppress(Refusal):
            play = await _applied(context.on_behalf_of(owner), play, *_parted(play.proposed, ids))
    return play


async def answer(
    context: Context, id: int, turn: int, given: Answer, *, is_typed: bool = False
) -> Played:
    """A typed answer is worked out by the bot, and need not be one that a control offers."""
    async with context.transaction() as inside:
        play = await unwithdrawn(inside, id)
        prompt = play.prompt
        if prompt is None or play.step is None or (turn != play.turn and not prompt.shared):
            raise Refusal("That has already been answered.")
        await _require_say(inside, play, prompt)
        if not is_typed:
            _require_offered(prompt, given)
        step, cast = restore_step(play.step), play.cast
        if any(menu.adds_target and menu.key == given.key for menu in prompt.menus):
            cast = tuple(dict.fromkeys([*cast, *map(int, given.values)]))
        played = await _run(inside, replace(play, turn=play.turn + 1, cast=cast), step, given)
    if played.record:
        context.services.log.add(played.record)
    return replace(played, secret_options=False)


async def cancel(context: Context, id: int, turn: int) -> None:
    """Drop the question that a procedure waits on. What has happened so far stands."""
    async with context.transaction() as inside:
        play = await unwithdrawn(inside, id)
        if play.prompt is None or turn != play.turn:
            raise Refusal("That has already been answered.")
        if context.caller.user != play.starter and not context.is_gm:
            raise Refusal("Only whoever began that, or the GM, can cancel it.")
        lines = (*play.lines, Say(message=msg("Cancelled.")))
        await plays.put(
            inside.writer, replace(play, lines=lines, prompt=None, step=None, turn=turn + 1)
        )


async def apply(context: Context, id: int) -> None:
    """Applies the proposed changes to the sheets that the user controls; the rest go on waiting."""
    async with context.transaction() as inside:
        play = await unwithdrawn(inside, id)
        if not play.proposed:
            raise Refusal(_DISMISSED if play.dismissed else "That has already been applied.")
        await _applied(inside, play, *await _split(inside, play.proposed))


async def _applied(
    context: Transaction, play: Play, mine: tuple[Change, ...], rest: tuple[Change, ...]
) -> Play:
    meant = await pending_changes.still_meant(context, mine)
    # Each sheet gets its line even if nothing comes of it, which may be a secret.
    ids = dict.fromkeys(each.sheet for each in mine)
    done = await ledger.change(
        context,
        journal_title(play),
        ids,
        lambda who: order_of(who.id, meant),
        Source(unchecked=frozenset(ids)),
    )
    return await store(context, replace(play, proposed=rest), [done], is_cost=False)


async def dismiss(context: Context, id: int, *, bring_back: bool) -> None:
    """Turn down what waits for the user, or all of it if they began it; or take that back."""
    async with context.transaction() as inside:
        play = await unwithdrawn(inside, id)
        changes = play.dismissed if bring_back else play.proposed
        if not changes:
            raise Refusal("That is already back." if bring_back else "Nothing waits to be applied.")
        is_starter = context.caller.user == play.starter
        mine, rest = (changes, ()) if is_starter else await _split(inside, changes)
        if bring_back:
            play = replace(play, proposed=play.proposed + mine, dismissed=rest)
        else:
            play = replace(play, proposed=rest, dismissed=play.dismissed + mine)
        await plays.put(inside.writer, play)


async def _split(
    context: Context, changes: tuple[Change, ...]
) -> tuple[tuple[Change, ...], tuple[Change, ...]]:
    """Those that are for the user to decide on, of which there must be some, and the rest."""
    cast = await sheets.headings(context.reader, set(map(applier_of, changes)))
    if not cast:
        raise Refusal("That character is gone for good.")
    ids = {each.id for each in cast if await rights.controls(context, each)}
    if not ids:
        await rights.require_control(context, cast[0])
    return _parted(changes, ids)


def _parted(
    changes: tuple[Change, ...], ids: set[int]
) -> tuple[tuple[Change, ...], tuple[Change, ...]]:
    mine = tuple(each for each in changes if applier_of(each) in ids)
    return mine, tuple(each for each in changes if applier_of(each) not in ids)


async def switch(context: Context, id: int, deed: int, *, redo: bool) -> None:
    async with context.transaction() as inside:
        await load(inside, id)
        await undoing.switch(inside, deed, redo=redo)


async def _require_say(context: Context, play: Play, prompt: Prompt) -> None:
    if prompt.gm_only:
        return context.require_gm(msg("That choice"))
    user = context.caller.user
    named = [id for id in prompt.owners_of if id > 0]
    for_starter = len(named) < len(prompt.owners_of) or not (named or prompt.users)
    if prompt.anyone or user in prompt.users or (for_starter and user == play.starter):
        return None
    for id in named:
        character = await sheets.get(context.reader, id)
        if character and await rights.controls(context, character.sheet):
            return None
    if not context.is_gm:
        raise Refusal("That choice is someone else's to make.")
    return None


def _require_offered(prompt: Prompt, given: Answer) -> None:
    offered = {button.key: set[str]() for button in prompt.buttons}
    offered |= {menu.key: {option.key for option in menu.options} for menu in prompt.menus}
    if given.key not in offered or not offered[given.key].issuperset(given.values):
        raise Refusal("That choice is no longer on offer.")
