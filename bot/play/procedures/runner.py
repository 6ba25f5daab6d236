"""The one runner of procedures: it loads the cast, runs a step, and stores what is left to do."""

from collections.abc import Mapping, Sequence

import msgspec
from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.message import Message, msg
from bot.core.refusal import Refusal
from bot.play import audience
from bot.play.characters import ledger, lookups, rights, undoing
from bot.play.characters.ledger import Done, Source
from bot.play.context import Context, Transaction
from bot.play.procedures import pending_changes, scenes
from bot.play.rolls import effort, rolling
from bot.play.rolls.throwers import leave_traces, naming_sides, throwers_of
from bot.rules.fight import Act, Fight
from bot.rules.orders import Changes
from bot.rules.procedures.lines import MOST_OPTIONS, Answer, Option, Prompt, Shown
from bot.rules.procedures.scene import Scene, Step, restore_step
from bot.sheets.changes import Change, applier_of
from bot.sheets.character import Character
from bot.sheets.validation import validate
from bot.store import fights, journal, plays, sheets
from bot.store.plays import Applied, Play
from bot.store.records import Record, To

_DISMISSED = msg("That was dismissed. **Bring back** offers it again.")


class Played(Frozen, frozen=True):
    """A procedure after one of its steps."""

    play: Play
    ping: tuple[int, ...]
    secret_options: bool
    """The options of the command that began it must not show beside the reply."""
    record: Record | None = None


async def start(
    context: Context,
    step: Step,
    cast: Sequence[Character],
    players: Mapping[int, str] = {},
    *,
    to: To = "everyone",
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
    )
    async with context.transaction() as inside:
        play, scene = await _run(inside, play, step, Answer())
        record = await _record(inside, play, scene)
    if record:
        context.services.log.add(record)
    acts_for_hidden = any(each.sheet.hidden and context.may_see(each.sheet) for each in cast)
    return Played(play, scene.ping, scene.secret_options or acts_for_hidden, record)


async def answer(context: Context, id: int, turn: int, given: Answer) -> Played:
    async with context.transaction() as inside:
        play = await unwithdrawn(inside, id)
        prompt = play.prompt
        if prompt is None or play.step is None or (turn != play.turn and not prompt.shared):
            raise Refusal("That has already been answered.")
        await _require_say(inside, play, prompt)
        _require_offered(prompt, given)
        step, cast = restore_step(play.step), play.cast
        if any(menu.adds_target and menu.key == given.key for menu in prompt.menus):
            cast = tuple(dict.fromkeys([*cast, *map(int, given.values)]))
        play, scene = await _run(inside, replace(play, turn=play.turn + 1, cast=cast), step, given)
        record = await _record(inside, play, scene)
    if record:
        context.services.log.add(record)
    return Played(play, scene.ping, False)


async def apply(context: Context, id: int) -> None:
    """Applies the proposed changes to the sheets that the user controls; the rest go on waiting."""
    async with context.transaction() as inside:
        play = await unwithdrawn(inside, id)
        if not play.proposed:
            raise Refusal(_DISMISSED if play.dismissed else "That has already been applied.")
        mine, rest = await _split(inside, play.proposed)
        meant = await pending_changes.still_meant(inside, mine)
        # Each sheet gets its line even if nothing comes of it, which may be a secret.
        ids = dict.fromkeys(each.sheet for each in mine)
        done = await ledger.change(
            inside,
            _title(play),
            ids,
            lambda who: Changes(tuple(each for each in meant if each.sheet == who.id)),
            Source(unchecked=frozenset(ids)),
        )
        await _store(inside, replace(play, proposed=rest), [done], is_cost=False)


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
    mine = tuple(each for each in changes if applier_of(each) in ids)
    return mine, tuple(each for each in changes if applier_of(each) not in ids)


async def switch(context: Context, id: int, deed: int, *, redo: bool) -> None:
    async with context.transaction() as inside:
        await load(inside, id)
        await undoing.switch(inside, deed, redo=redo)


async def find(context: Context, id: int) -> Play | None:
    """With what the journal says has been taken back, here or with `/undo`."""
    play = await plays.get(context.reader, id)
    if play is None or not play.applied:
        return play
    deeds = {deed.id: deed for deed in await journal.of_play(context.reader, id)}
    applied = tuple(
        replace(each, undone=bool(deed.undone), is_cost=deed.is_cost)
        if (deed := deeds.get(each.deed))
        else each
        for each in play.applied
    )
    return replace(play, applied=applied)


async def unwithdrawn(context: Context, id: int) -> Play:
    play = await load(context, id)
    if play.withdrawn:
        raise Refusal("That was withdrawn when its cost was undone. **Redo** brings it back.")
    return play


async def load(context: Context, id: int) -> Play:
    play = await find(context, id)
    if play is None:
        raise Refusal("That is too old for me to pick up. Start it again.")
    return play


async def _run(context: Transaction, play: Play, step: Step, given: Answer) -> tuple[Play, Scene]:
    """Run a step, and any that follow it without a question. The scene is the last one's."""
    play, scene = await _run_one(context, play, step, given)
    while isinstance(scene.then, Step) and not scene.prompt:
        play, scene = await _run_one(context, play, scene.then, Answer())
    return play, scene


async def _run_one(
    context: Transaction, play: Play, step: Step, given: Answer
) -> tuple[Play, Scene]:
    fight = await _fight_of(context, play)
    report = await scenes.run(context, play, step, given, await _acted(context, play, fight))
    title = report.heading or play.title
    names = _public_names(replace(play, title=title), report)
    proposed = [
        await pending_changes.anchored(context, each) for each in report.proposed if each.sheet > 0
    ]
    lines = tuple(naming_sides(line, names) for line in report.lines)
    earlier = () if report.restart else play.lines
    play = replace(
        play,
        title=title,
        lines=earlier + effort.in_brief(lines, earlier, faces=False),
        prompt=report.prompt and await _with_targets(context, report.prompt),
        step=msgspec.to_builtins(report.then, str_keys=True) if report.then else None,
        proposed=play.proposed + tuple(proposed),
        private=report.private,
    )
    dones = []
    if paid := [change for change in report.paid if change.sheet > 0]:
        levied = frozenset(report.levied)
        source = Source(by_the_rules=all(each.sheet in levied for each in paid), unchecked=levied)
        dones.append(await ledger.commit(context, _title(play), paid, source))
    if report.creates:
        validate(context.games.character(report.creates), report.creates.entries)
        dones.append(await ledger.create(context, _title(play), [report.creates]))
    play = await _store(context, play, dones, is_cost=report.is_cost)
    if fight and report.acts:
        acts = [each for each in fight.clock.acts if each.sheet not in report.acts]
        acts += [Act(sheet, what, play.id) for sheet, what in report.acts.items()]
        fight = replace(fight, clock=replace(fight.clock, acts=tuple(acts)))
        await fights.put(context.writer, context.caller.channel, fight)
    return play, report


async def _fight_of(context: Context, play: Play) -> Fight | None:
    """This channel's fight, if any of the cast is in it."""
    here = context.caller.channel
    is_on = here in await fights.channels_of(context.reader, set(play.cast))
    return await fights.get(context.reader, here) if is_on else None


async def _acted(context: Context, play: Play, fight: Fight | None) -> dict[int, str]:
    """What each of the cast in the fight has spent the round on. A withdrawn action is free."""
    if fight is None:
        return {}
    acted = {each.sheet: "" for each in fight.fighters if each.sheet in play.cast}
    for act in (each for each in fight.clock.acts if each.sheet in acted):
        earlier = await find(context, act.play)
        acted[act.sheet] = "" if earlier and earlier.withdrawn else act.what
    return acted


async def _with_targets(context: Context, prompt: Prompt) -> Prompt:
    """Fill in a menu of targets with those here whose names everyone may know."""
    if not any(menu.adds_target for menu in prompt.menus):
        return prompt
    found = await sheets.fighting_in(context.reader, context.caller.channel)
    found += await lookups.party(context)
    npcs = await sheets.npcs(context.reader)
    found += [each for each in npcs if each.home == context.caller.parent and not each.hidden]
    options = tuple({each.id: Option(str(each.id), each.name) for each in found}.values())
    if not options:
        raise Refusal("There is nobody here to pick as a target.")
    menus = (
        replace(menu, options=options[:MOST_OPTIONS]) if menu.adds_target else menu
        for menu in prompt.menus
    )
    return replace(prompt, menus=tuple(menus))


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


def _title(play: Play) -> Message:
    """For the journal, which anyone who can see one of the sheets may read."""
    title = play.title
    while title and (title.about or title.gm_only):
        title = title.otherwise
    return title.sentence if title else msg("Play")


async def _store(context: Transaction, play: Play, dones: list[Done], *, is_cost: bool) -> Play:
    applied = tuple(
        Applied(done.id, tuple(revision for _, revision in done.changed), is_cost=is_cost)
        for done in dones
    )
    play = await plays.put(context.writer, replace(play, applied=play.applied + applied))
    for done in dones:
        await journal.link(context.writer, done.id, play.id, is_cost=is_cost)
    return play


async def _record(context: Transaction, play: Play, report: Scene) -> Record | None:
    """The step's new rolls for the log, each with whom it was thrown for."""
    known = _public_names(play, report)
    rolls = {
        at: line
        for at, line in enumerate(report.lines)
        if isinstance(line, Shown) and not line.repeated
    }
    if not rolls:
        return None
    throwers = tuple(
        report.thrown_for.get(at) or throwers_of(line, report, known) for at, line in rolls.items()
    )
    await leave_traces(context, throwers)
    whole = [
        replace(line.result, check=replace(line.result.check, comment=line.label))
        for line in rolls.values()
    ]
    is_secret = [line.secret_target for line in rolls.values()]
    results = tuple(
        audience.without_target(each) if secret else each
        for each, secret in zip(whole, is_secret, strict=True)
    )
    record = rolling.record_of(context, results, None)
    return replace(
        record,
        sheet=max(next(iter(results[0].check.left.sheets), 0), 0),
        who=_title(play) if play.title else record.who,
        to="everyone" if not report.private else "me" if play.to == "everyone" else play.to,
        gms=context.gms if play.to in ("gm", "blind") else (),
        throwers=throwers,
        targets=tuple(map(audience.target_only, whole)) if any(is_secret) else (),
    )


def _public_names(play: Play, report: Scene) -> dict[int, str]:
    """The names of the cast, less those of hidden NPCs that the public title leaves out."""
    titled = dict(_title(play).values).values()
    return {
        id: each.name
        for id, each in report.cast.items()
        if not each.sheet.hidden or each.name in titled
    }
