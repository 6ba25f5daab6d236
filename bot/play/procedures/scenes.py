"""Running one step of a procedure, without its result telling of a hidden sheet."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from bot.core import workload
from bot.core.message import Message
from bot.core.refusal import Refusal
from bot.dice.rolling.faces import FAIR, unshared
from bot.dice.rolling.roller import Roller
from bot.dice.tree import Check
from bot.play.campaign.library import armoury
from bot.play.characters import editing, finding, rights
from bot.play.context import Context
from bot.play.rolls import effort, rolling
from bot.rules.gear import Unanswered
from bot.rules.procedures.gear_question import ask_about
from bot.rules.procedures.lines import Answer, Shown
from bot.rules.procedures.scene import Player, Scene, Step, Viewpoint
from bot.sheets.changing.changes import Append, Change, Put
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, SECRET, Sheet
from bot.store import sheets
from bot.store.plays import Play

_MOST_QUESTIONS = 3


async def run(
    context: Context, play: Play, step: Step, given: Answer, acted: Mapping[int, str]
) -> Scene:
    """Run a step, and again whenever the armoury has a number that it would have to ask for."""
    lacks: list[Unanswered] = []
    try:
        scene = await _run(context, play, step, given, acted, lacks)
    except Refusal:
        if not (lacks and (told := await armoury.answer(context, lacks[0]))):
            raise
    else:
        if not (lacks and (told := await armoury.answer(context, lacks[0]))):
            return scene
    scene = await run(context, play, step, given, acted)
    if not lacks[0].who.sheet.hidden:
        scene.say(told, about=lacks[0].who)
    return scene


async def _run(
    context: Context,
    play: Play,
    step: Step,
    given: Answer,
    acted: Mapping[int, str],
    lacks: list[Unanswered],
) -> Scene:
    """Run a step once. What gear was found to lack is added to `lacks`."""
    caller = context.caller
    together = effort.Together()
    cast = {id: together.add(await _member(context, id, step)) for id in play.cast}
    unseen = [each for each in cast.values() if not context.may_see(each.sheet)]
    controlled = [id for id, each in cast.items() if await rights.controls(context, each.sheet)]
    for sheet in play.stand_ins:
        cast[sheet.id] = context.games.character(sheet)
        controlled += [sheet.id] if caller.user == play.starter or context.is_gm else []
    nobody = await rolling.dictated_scope(context, None, play.macros)
    players = {}
    for user, name in {**play.players, caller.user: caller.name}.items():
        own = await finding.active(context, user)
        players[user] = Player(name, replace(nobody, character=own and together.add(own)))
    viewed = frozenset(controlled), frozenset(each.id for each in unseen)
    viewpoint = Viewpoint(caller.user, play.starter, context.is_gm, *viewed, acted)
    called_on = [each.scope.character for each in players.values()] if step.dictates else []
    heavy = any(each and each.is_heavy for each in (*cast.values(), *called_on)) or any(
        effort.is_heavy_to_plan(step.dictates, scope)
        for scope in (
            *(player.scope for player in players.values()),
            *(replace(nobody, character=each) for each in cast.values()),
        )
    )
    faces = context.services.faces
    roller = Roller(unshared(faces) if heavy else faces)

    def job() -> Scene:
        scene = Scene(cast, players, viewpoint, roller)
        try:
            step.run(scene, given)
        except Refusal as refusal:
            lacks.extend([refusal] if isinstance(refusal, Unanswered) else [])
            if isinstance(refusal, Unanswered) and _can_ask(scene, refusal.who):
                asking = Scene(cast, players, viewpoint, roller)
                ask_about(asking, refusal, step, given)
                return asking
            if unseen:
                doubles = cast | {each.id: _double_of(context, each) for each in unseen}
                double = Scene(doubles, players, viewpoint, Roller(unshared(FAIR)))
                if _refusal_of(step, double, given) != refusal.message:
                    raise _veiled(unseen) from None
            raise
        earlier = () if scene.restart else play.lines
        scene.lines[:] = effort.in_brief(tuple(scene.lines), earlier, faces=True)
        return scene

    scene = await workload.off_loop(job, when=heavy)
    if play.cast and cast[play.cast[0]].sheet.hidden:
        for changes in (scene.paid, scene.proposed):
            changes[:] = [_marked_secret(cast, change) for change in changes]
    return scene


async def first_check(context: Context, step: Step, cast: Sequence[Character]) -> Check | None:
    """The first roll that a procedure would make if each question got its usual answer.

    It is tried with dice that nobody sees, and nothing is kept. A refusal of the first step is
    raised. With anyone in it whom the user may not see, it is not tried at all.
    """
    if not all(context.may_see(each.sheet) for each in cast):
        return None
    user, members = context.caller.user, {each.id: each for each in cast}
    macros = await rolling.macros_to_keep(context, *step.dictates)
    players = {
        user: Player(context.caller.name, await rolling.dictated_scope(context, None, macros))
    }
    own = frozenset(
        [each.id for each in cast if each.id < 0 or await rights.controls(context, each.sheet)]
    )

    def job() -> Check | None:
        now, answer, controlled = step, Answer(), own
        for _ in range(_MOST_QUESTIONS):
            viewpoint = Viewpoint(user, user, context.is_gm, controlled, frozenset(), {})
            scene = Scene(members, players, viewpoint, Roller(unshared(FAIR)))
            try:
                now.run(scene, answer)
            except Refusal as refusal:
                if now is step and not (scene.lines or isinstance(refusal, Unanswered)):
                    raise
                return None
            if shown := next((each for each in scene.lines if isinstance(each, Shown)), None):
                return None if shown.secret_target else shown.result.check
            usual = (
                next((each for each in scene.prompt.buttons if each.chosen), None)
                if scene.prompt
                else None
            )
            if usual is None or not isinstance(scene.then, Step):
                return None
            now, answer, controlled = scene.then, Answer(usual.key), frozenset(members)
        return None

    return await workload.off_loop(
        job, when=bool(step.dictates) or any(each.is_heavy for each in cast)
    )


async def _member(context: Context, id: int, step: Step) -> Character:
    if not step.outlasts_cast:
        return await finding.load(context, id, "target")
    gone = Sheet(f"#{id}", context.games.freeform.key, id=id, deleted=True)
    return await sheets.get(context.reader, id) or context.games.character(gone)


def _can_ask(scene: Scene, owner: Character) -> bool:
    """Whether an item's owner has a sheet to keep the answer on, and may be spoken of here."""
    return owner.id > 0 and scene.sees(owner)


def _double_of(context: Context, hidden: Character) -> Character:
    """Its game's sample character, under the hidden one's name.

    A refusal that the double gets too, word for word, cannot have come from the hidden sheet.
    """
    game = context.games[hidden.game.key]
    sample, _ = editing.drafted(game, *game.declared.sample)
    return game.character(replace(hidden.sheet, entries=sample.entries))


def _refusal_of(step: Step, scene: Scene, given: Answer) -> Message | None:
    try:
        step.run(scene, given)
    except Refusal as refusal:
        return refusal.message
    return None


def _veiled(unseen: list[Character]) -> Refusal:
    return Refusal(
        "Something on the sheet of {names:or} stops that. Tell the GM, who is shown why on trying "
        "the same.",
        names=unseen[:5],
    )


def _marked_secret(cast: Mapping[int, Character], change: Change) -> Change:
    """How long a hidden NPC's effect lasts would tell how strong the NPC is."""
    if not isinstance(change, Put | Append) or change.entry.kind != EFFECT:
        return change
    if change.sheet not in cast or cast[change.sheet].sheet.hidden:
        return change
    return replace(change, entry=replace(change.entry, data={**change.entry.data, SECRET: 1}))
