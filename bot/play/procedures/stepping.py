"""Running a procedure's steps inside a transaction, and taking in what they report."""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bot.core.refusal import Refusal
from bot.play import audience
from bot.play.characters import ledger, targets
from bot.play.characters.ledger import Source
from bot.play.context import Context, Transaction
from bot.play.creation import filling
from bot.play.procedures import pending_changes, scenes
from bot.play.procedures.stored import find, journal_title, store
from bot.play.rolls import effort, rolling
from bot.play.rolls.throwers import leave_traces, naming_sides, throwers_of
from bot.rules.fight import Act, Fight
from bot.rules.procedures.lines import MOST_OPTIONS, Answer, Option, Prompt, Shown
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changing.validation import validate
from bot.store import fights, sightings
from bot.store.plays import Play
from bot.store.records import Record

NPCS = "npcs"
"""The setting that is `auto` where NPCs defend and take damage without their GM."""
_MOST_DEFENCES = 25


class Stepped(Struct, frozen=True):
    play: Play
    scenes: tuple[Scene, ...]
    """One for each step that was run."""


async def run(context: Transaction, play: Play, step: Step, given: Answer) -> Stepped:
    """Run a step, any that follow it unasked, and NPCs' defences where those are automatic."""
    play, scene = await _run_one(context, play, step, given)
    done = [scene]
    while isinstance(scene.then, Step) and not scene.prompt:
        play, scene = await _run_one(context, play, scene.then, Answer())
        done.append(scene)
    while len(done) < _MOST_DEFENCES and (defended := await _defended(context, play, done[-1])):
        play = defended[0]
        done.append(defended[1])
    if not play.private:
        seen = (id for id in _public_names(play, scene) if scene[id].sheet.hidden)
        await sightings.add(context.writer, context.caller.channel, seen)
    return Stepped(play, tuple(done))


def npcs_act_alone(context: Context) -> bool:
    return context.here.get(NPCS) == "auto"


async def _defended(context: Transaction, play: Play, last: Scene) -> tuple[Play, Scene] | None:
    """Give an NPC's usual defence as its owner would. If that fails, the question stays."""
    prompt = play.prompt
    if not (prompt and prompt.is_defence and npcs_act_alone(context)) or play.private:
        return None
    npc = last[prompt.owners_of[0]].sheet
    usual = next((each for each in prompt.buttons if each.chosen), prompt.buttons[0])
    if not (npc.npc and isinstance(last.then, Step)):
        return None
    try:
        owner = context.on_behalf_of(npc.owner)
        return await _run_one(owner, play, last.then, Answer(usual.key), publicly=True)
    except Refusal:
        return None


async def _run_one(
    context: Transaction, play: Play, step: Step, given: Answer, *, publicly: bool = False
) -> tuple[Play, Scene]:
    fight = await _fight_of(context, play)
    report = await scenes.run(context, play, step, given, await _acted(context, play, fight))
    if publicly and report.private:
        raise Refusal("That choice is someone else's to make.")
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
        dones.append(await ledger.commit(context, journal_title(play), paid, source))
    if report.creates:
        validate(context.games.character(report.creates), report.creates.entries)
        dones.append(await filling.store(context, journal_title(play), report.creates))
    play = await store(context, play, dones, is_cost=report.is_cost)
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
    options = tuple(Option(str(each.id), each.name) for each in await targets.known_here(context))
    if not options:
        raise Refusal("There is nobody here to pick as a target.")
    menus = (
        replace(menu, options=options[:MOST_OPTIONS]) if menu.adds_target else menu
        for menu in prompt.menus
    )
    return replace(prompt, menus=tuple(menus))


async def record_of(context: Transaction, stepped: Stepped) -> Record | None:
    """The new rolls for the log, each with whom it was thrown for."""
    play = stepped.play
    rolls = [
        (line, scene.thrown_for.get(at) or throwers_of(line, scene, _public_names(play, scene)))
        for scene in stepped.scenes
        for at, line in enumerate(scene.lines)
        if isinstance(line, Shown) and not line.repeated
    ]
    if not rolls:
        return None
    throwers = tuple(each for _, each in rolls)
    await leave_traces(context, throwers)
    whole = [
        replace(line.result, check=replace(line.result.check, comment=line.label))
        for line, _ in rolls
    ]
    is_secret = [line.secret_target for line, _ in rolls]
    results = tuple(
        audience.without_target(each) if secret else each
        for each, secret in zip(whole, is_secret, strict=True)
    )
    record = rolling.record_of(context, results, None)
    return replace(
        record,
        sheet=max(next(iter(results[0].check.left.sheets), 0), 0),
        who=journal_title(play) if play.title else record.who,
        to="everyone" if not play.private else "me" if play.to == "everyone" else play.to,
        gms=context.gms if play.to in ("gm", "blind") else (),
        throwers=throwers,
        targets=tuple(map(audience.target_only, whole)) if any(is_secret) else (),
    )


def _public_names(play: Play, report: Scene) -> dict[int, str]:
    """The names of the cast, less those of hidden NPCs that the public title leaves out."""
    titled = dict(journal_title(play).values).values()
    return {
        id: each.name
        for id, each in report.cast.items()
        if not each.sheet.hidden or each.name in titled
    }
