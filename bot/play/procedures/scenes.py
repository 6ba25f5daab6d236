"""Running one step of a procedure, without its result telling of a hidden sheet."""

from collections.abc import Mapping
from functools import partial

from msgspec.structs import replace

from bot.core import workload
from bot.dice.rolling.faces import FAIR, unshared
from bot.dice.rolling.roller import Roller
from bot.rules.procedures.procedure import Answer, Player, Report, Scene, Step
from bot.games.shipped import character_of, game_of
from bot.core.markup import either, escape
from bot.play.characters import finding, editing
from bot.play.rolls import effort, rolling
from bot.play.context import Context
from bot.core.refusal import Refusal
from bot.sheets.changes import Append, Change, Put
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, SECRET
from bot.store.plays import Play


async def run(context: Context, play: Play, step: Step, given: Answer) -> tuple[Scene, Report]:
    caller = context.caller
    together = effort.Together()
    cast = {id: together.add(await finding.load(context, id, "target")) for id in play.cast}
    unseen = [each for each in cast.values() if not context.may_see(each.sheet)]
    controlled = [id for id, each in cast.items() if await finding.controls(context, each.sheet)]
    for sheet in play.stand_ins:
        cast[sheet.id] = character_of(sheet)
        controlled += [sheet.id] if caller.user == play.starter or context.is_gm else []
    nobody = await rolling.dictated_scope(context, None, play.macros)
    players = {}
    for user, name in {**play.players, caller.user: caller.name}.items():
        own = await finding.active(context, user)
        players[user] = Player(name, replace(nobody, character=own and together.add(own)))
    scene_of = partial(
        Scene,
        players=players,
        user=caller.user,
        starter=play.starter,
        is_gm=context.is_gm,
        controlled=frozenset(controlled),
    )
    called_on = [each.scope.character for each in players.values()] if step.dictates else []
    heavy = any(each and each.is_heavy for each in (*cast.values(), *called_on)) or any(
        effort.is_heavy_to_plan(step.dictates, scope)
        for scope in (
            *(player.scope for player in players.values()),
            *(replace(nobody, character=each) for each in cast.values()),
        )
    )
    scene = scene_of(
        cast, roller=Roller(unshared(context.services.faces) if heavy else context.services.faces)
    )

    def job() -> Report:
        try:
            report = step.run(scene, given)
        except Refusal as refusal:
            if unseen:
                doubles = {**cast, **{each.id: _double_of(each) for each in unseen}}
                double = scene_of(doubles, roller=Roller(unshared(FAIR)))
                if _refusal_of(step, double, given) != str(refusal):
                    raise _veiled(unseen) from None
            raise
        earlier = () if report.restart else play.lines
        return replace(report, lines=effort.in_brief(report.lines, earlier, faces=True))

    report = await workload.off_loop(job, when=heavy)
    if play.cast and cast[play.cast[0]].sheet.hidden:
        mark = partial(_marked_secret, cast)
        report = replace(
            report, paid=tuple(map(mark, report.paid)), proposed=tuple(map(mark, report.proposed))
        )
    return scene, report


def _double_of(hidden: Character) -> Character:
    """Its game's sample character, under the hidden one's name.

    A refusal that the double gets too, word for word, cannot have come from the hidden sheet.
    """
    game = game_of(hidden)
    sample, _ = editing.drafted(game, *game.declared.sample)
    return game.character(replace(hidden.sheet, entries=sample.entries))


def _refusal_of(step: Step, scene: Scene, given: Answer) -> str:
    try:
        step.run(scene, given)
    except Refusal as refusal:
        return str(refusal)
    return ""


def _veiled(unseen: list[Character]) -> Refusal:
    names = either([escape(each.name) for each in unseen[:5]])
    return Refusal(
        f"Something on the sheet of {names} stops that. Tell the GM, who is shown why on trying "
        "the same."
    )


def _marked_secret(cast: Mapping[int, Character], change: Change) -> Change:
    """How long a hidden NPC's effect lasts would tell how strong the NPC is."""
    if not isinstance(change, Put | Append) or change.entry.kind != EFFECT:
        return change
    if change.sheet not in cast or cast[change.sheet].sheet.hidden:
        return change
    return replace(change, entry=replace(change.entry, data={**change.entry.data, SECRET: 1}))
