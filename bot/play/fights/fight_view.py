"""A fight as one audience sees it."""

from collections.abc import Sequence

from bot.core.frozen import Frozen
from bot.play import audience
from bot.play.characters import rights
from bot.play.context import Context
from bot.play.fights import fighting, roster
from bot.play.fights.fighting import Joined, Joiner
from bot.rules.fight import Fight, Tick
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Entry, Gauge
from bot.sheets.sheet_game import Condition


class Row(Frozen, frozen=True):
    name: str
    order: int | None
    has_turn: bool
    condition: Condition | None = None
    health: Gauge | None = None
    effects: tuple[Entry, ...] = ()


class FightView(Frozen, frozen=True):
    round: int
    simultaneous: bool
    rows: tuple[Row, ...]
    ended: tuple[tuple[str, str], ...]
    """Whose effect ran out as this turn began, and its name."""
    veiled: bool


async def view(context: Context, fight: Fight, *, public: bool) -> FightView:
    cast = await fighting.cast_of(context, fight)
    lineup, current = fight.lineup(cast), fight.current(cast)
    read = {id for each in lineup for id in each.about}
    hidden = await audience.hidden_among(context, {*cast, *read}, public=public)
    rows, veiled = [], bool(hidden)
    for fighter in lineup:
        order = fighter.order if hidden.isdisjoint(fighter.about) else None
        known = roster.name_of(fighter, cast), order, fighter == current
        character = cast.get(fighter.sheet)
        condition = character.condition if character else None
        if character is None or fighter.sheet in hidden:
            rows.append(Row(*known, condition))
            continue
        effects = tuple(character.sheet.all(EFFECT))
        shown = effects if context.is_gm and not public else tuple(each.public for each in effects)
        veiled |= shown != effects
        rows.append(Row(*known, condition, character.health, shown))
    ended = tuple(
        (cast[tick.sheet].name, tick.effect.name)
        for tick in fight.clock.ticks
        if tick.effect.amount == 1 and tick.sheet in cast and tick.sheet not in hidden
    )
    return FightView(fight.clock.round, fight.simultaneous, tuple(rows), ended, veiled)


async def untold(context: Context, fight: Fight) -> list[tuple[str, Tick]]:
    """The effects that have ended unannounced on hidden NPCs that the user runs, with the names."""
    cast = await fighting.cast_of(context, fight) if fight.clock.untold else {}
    return [
        (cast[tick.sheet].name, tick)
        for tick in fight.clock.untold
        if tick.sheet in cast and await rights.controls(context, cast[tick.sheet].sheet)
    ]


async def next_turn(context: Context) -> FightView:
    """The turn that this began, even if another has been committed along with it."""
    async with context.transaction() as inside:
        # Held, or the changed sheets would be worked out again while other servers wait.
        _changed = await fighting.advance(inside)
        return await view(inside, await fighting.load(inside), public=True)


async def any_hidden(context: Context, joiners: Sequence[Joiner], joined: Joined) -> bool:
    """Whether telling how they joined would give something of a hidden sheet away."""
    ids = audience.sheets_in(result for _, result in joined if result)
    ids.update(each.id for each in joiners if isinstance(each, Character))
    return bool(await audience.hidden_among(context, ids, public=True))
