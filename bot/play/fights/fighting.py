"""Running a channel's fight: who may do what, each in one transaction."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.core.markup import one_line
from bot.core.message import Message, msg
from bot.core.names import strict_key
from bot.core.refusal import Refusal
from bot.dice.memo import size_of
from bot.dice.rolling.abridging import abridged
from bot.dice.rolling.results import Result
from bot.dice.tree import Check
from bot.play.campaign.post import turns
from bot.play.characters import ledger, rights
from bot.play.characters.ledger import Done
from bot.play.context import Context, Transaction
from bot.play.fights.roster import fighters_called, name_of
from bot.play.rolls import rolling
from bot.play.rolls.effort import Together
from bot.play.rolls.throwers import leave_traces
from bot.rules.fight import Cast, Clock, Fight, Fighter, Tick, effects_begun, prevailing_game
from bot.rules.planning.planner import made_by, plan_one
from bot.rules.procedures.entrants import names_in, player_of
from bot.rules.procedures.lines import Thrower
from bot.sheets.changing.changes import Change
from bot.sheets.changing.validation import check_name
from bot.sheets.character import Character
from bot.sheets.sheet import Sheet
from bot.store import fights, journal, sheets
from bot.store.records import Record

MOST_FIGHTERS = 60
MOST_TIMED_EFFECTS = 2_000
_SHOWN_ROLL_BYTES = 10_000
Joiner = Character | str
"""A character, or the name of someone without a sheet."""
Joined = list[tuple[str, Result | None]]
"""Each name, with its roll if dice decided its place."""


async def load(context: Context, id: int | None = None) -> Fight:
    """`id` is the fight that a button was made for."""
    fight = await fights.get(context.reader, context.caller.channel)
    if fight is None or id not in (None, fight.id):
        hint = msg("Begin one with `/fight start`.") if fight is None else None
        raise Refusal("That fight is over." if id else "There is no fight here.").plus(hint)
    return fight


async def cast_of(context: Context, fight: Fight) -> Cast:
    found = [
        await sheets.glance(context.reader, each.sheet) for each in fight.fighters if each.sheet
    ]
    return {each.sheet.id: each for each in found if each and not each.sheet.deleted}


async def start(context: Context, joiners: Sequence[Joiner], order: str) -> Joined:
    caller = context.caller
    if order:
        (await rolling.scope_for(context, None)).parse(order)
    async with context.transaction() as inside:
        if await fights.get(inside.reader, caller.channel):
            raise Refusal("A fight is already on here. See `/fight show`, or `/fight end` it.")
        fight = Fight(caller.request, caller.user, context.game.key if context.game else "", order)
        macros = await rolling.macros_to_keep(inside, order)
        fight = replace(fight, macros=macros, parent=caller.parent)
        joined, record = await _add(inside, fight, joiners, "")
    if record:
        context.services.log.add(record)
    return joined


async def join(
    context: Context, joiners: Sequence[Joiner], order: str = "", id: int | None = None
) -> Joined:
    """With an `order`, someone who is in the fight already moves to that place."""
    async with context.transaction() as inside:
        joined, record = await _add(inside, await load(inside, id), joiners, order)
    if record:
        context.services.log.add(record)
    return joined


async def _add(
    context: Transaction, fight: Fight, joiners: Sequence[Joiner], order: str
) -> tuple[Joined, Record | None]:
    """Add fighters, and return them with a record of the dice that were thrown for them."""
    cast = await cast_of(context, fight)
    if not fight.game and not fight.steps:
        played = [each.sheet.game for each in joiners if isinstance(each, Character)]
        fight = replace(fight, game=prevailing_game(context.games, played))
    at_once = context.games[fight.game].declared.simultaneous and not fight.order
    fight = replace(fight, simultaneous=at_once)
    lineup = fight.lineup(cast)
    joined: Joined = []
    thrown: list[tuple[Thrower, Result]] = []
    for joiner in joiners:
        fighter = _fighter(context, joiner, fight.joined)
        name = joiner if isinstance(joiner, str) else joiner.name
        if there := next((each for each in lineup if _same(each, fighter)), None):
            if not order:
                continue
            await _require_runs(context, fight, there, cast)
            lineup.remove(there)
        if len(lineup) >= MOST_FIGHTERS:
            raise Refusal(
                "A fight holds {most}. Take some out with `/fight leave`.", most=MOST_FIGHTERS
            )
        check = await _order_check(context, fight, joiner, order)
        result = await _throw(context, check) if check else None
        if result:
            about = () if result.check.left.dice else result.check.left.sheets
            fighter = replace(fighter, order=result.total, about=about)
        lineup.append(fighter)
        fight = replace(fight, joined=fight.joined + 1)
        joined.append((name, result if result and result.check.left.dice else None))
        if result and result.check.left.dice:
            user = player_of(None if isinstance(joiner, str) else joiner, context.caller.user)
            thrown.append((Thrower(user, name), result))
    if joiners and not joined:
        raise Refusal("Already in this fight. To change places, give `/fight join` an `order`.")
    await _store(context, replace(fight, fighters=tuple(lineup)))
    return joined, await _record(context, thrown) if thrown else None


async def _record(context: Transaction, thrown: list[tuple[Thrower, Result]]) -> Record:
    results = tuple(
        replace(each, check=replace(each.check, comment=by.name)) for by, each in thrown
    )
    throwers = tuple((by,) for by, _ in thrown)
    await leave_traces(context, throwers)
    record = rolling.record_of(context, results, None)
    return replace(record, who=msg("Order of play"), throwers=throwers)


async def _store(context: Transaction, fight: Fight) -> None:
    """Store a fight whose fighters have changed, passing on a turn that is left with nobody."""
    cast = await cast_of(context, fight)
    if fight.is_vacant(cast):
        fight, _ = await _advance(context, fight)
    fight = await turns.noting(context, fight, cast)
    await fights.put(context.writer, context.caller.channel, fight)


async def fill_turn(context: Context, fight: Fight) -> bool:
    """Pass the turn on if the character who had it has been deleted. Returns whether it moved."""
    cast = await cast_of(context, fight)
    # Until the first Next, the turn is with whoever is at the top, and so moves by itself.
    if moves := fight.is_vacant(cast) or bool(fight.turns and turns.new_turn(fight, cast)):
        async with context.transaction() as inside:
            await _store(inside, await load(inside, fight.id))
    return moves


async def _throw(context: Context, check: Check) -> Result:
    """Without its working if that is too long for a line of the reply."""
    (result,) = await rolling.throw_in_turn(context, [check])
    return abridged([result])[0] if size_of(result) > _SHOWN_ROLL_BYTES else result


def _fighter(context: Context, joiner: Joiner, number: int) -> Fighter:
    if isinstance(joiner, Character):
        return Fighter(number, joiner.id)
    name = one_line(joiner)
    if joiner != context.caller.name:
        check_name(name)
    return Fighter(number, name=name, user=context.caller.user)


def _same(one: Fighter, other: Fighter) -> bool:
    alike = strict_key(one.name) == strict_key(other.name)
    return alike and (one.sheet, one.user) == (other.sheet, other.user)


async def _order_check(context: Context, fight: Fight, joiner: Joiner, typed: str) -> Check | None:
    if fight.simultaneous:
        if typed:
            raise Refusal("Everyone acts at once in this fight, so it takes no `order`.")
        return None
    character = joiner if isinstance(joiner, Character) else None
    game = context.games[character.game.key if character else fight.game]
    text = typed or fight.order or game.declared.order
    if not text:
        return None
    scope = await rolling.scope_for(context, character, [text])
    if not typed:
        scope = replace(
            await rolling.dictated_scope(context, character, fight.macros), others=scope.others
        )
    if character is None and not typed and names_in(text, scope):
        raise Refusal(
            "This fight is ordered by {text:code}, which needs a sheet. Give your number or roll "
            "in the `order` option of `/fight join`.",
            text=text,
        )
    scope = replace(scope, involuntary=True)
    planned = await rolling.plan_in_turn(lambda: plan_one(text, scope), [text], scope)
    if planned.right and not planned.implied:
        raise Refusal(
            "An order is a number or a roll, and {text:code} has a target too.", text=text
        )
    check = Check(planned.left)
    return made_by(check, character.id) if character else check


async def leave(context: Context, typed: str | None) -> list[str]:
    """By name, where `Goblin` is every numbered Goblin; with none, whoever the user plays."""
    async with context.transaction() as inside:
        fight = await load(inside)
        cast = await cast_of(inside, fight)
        leaving = await fighters_called(inside, fight, cast, typed)
        for fighter in leaving:
            await _require_runs(inside, fight, fighter, cast)
        after = replace(fight, fighters=tuple(f for f in fight.fighters if f not in leaving))
        await _store(inside, after)
    return [name_of(fighter, cast) for fighter in leaving]


def _leads(context: Context, fight: Fight) -> bool:
    return context.is_gm or context.caller.user == fight.user


async def _runs(context: Context, fight: Fight, fighter: Fighter | None, cast: Cast) -> bool:
    if _leads(context, fight) or fighter is None:
        return _leads(context, fight)
    if fighter.sheet:
        return await rights.controls(context, cast[fighter.sheet].sheet)
    return fighter.user == context.caller.user


async def _require_runs(context: Context, fight: Fight, fighter: Fighter, cast: Cast) -> None:
    if not await _runs(context, fight, fighter, cast):
        raise Refusal(
            "That is for whoever runs {who}, the GM, or whoever started the fight.",
            who=name_of(fighter, cast),
        )


def _require_lead(context: Context, fight: Fight, what: Message) -> None:
    if not _leads(context, fight):
        hint = None if context.gms else msg("No GM is named here yet: see `/setup gm`.")
        raise Refusal("{what} is for the GM, or whoever started the fight.", what=what).plus(hint)


async def advance(context: Context, id: int | None = None, steps: int | None = None) -> Done:
    """`steps` is the fight's count when the button was made. Returns what ran down."""
    async with context.transaction() as inside:
        fight = await _unmoved(inside, id, steps)
        cast = await cast_of(inside, fight)
        if not fight.lineup(cast):
            raise Refusal("Nobody is in this fight yet. Use `/fight join`.")
        if not await _runs(inside, fight, fight.current(cast), cast):
            raise Refusal("That is for whoever has the turn, the GM, or whoever started the fight.")
        fight, done = await _advance(inside, fight)
        fight = await turns.noting(inside, fight, cast)
        await fights.put(inside.writer, context.caller.channel, fight)
    return done


async def _advance(context: Transaction, fight: Fight) -> tuple[Fight, Done]:
    cast = await cast_of(context, fight)
    timed = sum(bool(effect.amount) for each in cast.values() for effect in each.sheet.entries)
    if timed > MOST_TIMED_EFFECTS:
        raise Refusal(
            "A fight counts down up to {most:,} effects. End some, or take their bearers out with"
            " `/fight leave`.",
            most=MOST_TIMED_EFFECTS,
        )
    fight = fight.advanced(cast, await _renewed(context, fight))
    await fights.note_turn(context.writer, cast)
    bearers = await _bearers(context, fight.clock.ticks)
    ticks = tuple(
        replace(tick, effect=bearers[tick.sheet].sheet.index[tick.effect.address])
        for tick in fight.clock.ticks
    )
    done = await _by_the_rules(context, msg("A round passes"), [tick.change for tick in ticks])
    timed_ids = list({each.sheet for each in fight.clock.timers})
    as_of = await journal.latest_among(context.reader, timed_ids) if timed_ids else None
    return replace(fight, clock=replace(fight.clock, ticks=ticks, as_of=as_of)), done


async def _renewed(context: Context, fight: Fight) -> set[tuple[int, str]]:
    """The effects applied in this turn. Only the journal knows of one that changed nothing."""
    clock = fight.clock
    if clock.as_of is None:
        return set()
    bearers = list({each.sheet for each in clock.timers})
    orders = await journal.effect_orders(context.reader, bearers, clock.as_of)
    return {(sheet, key) for sheet, order in orders for key in effects_begun(order)}


async def _bearers(context: Context, ticks: Sequence[Tick]) -> dict[int, Character]:
    """The whole sheets of those whose effects run down, without the deleted ones."""
    together = Together(msg("Take some of the largest out with `/fight leave`."))
    found = {}
    for id in dict.fromkeys(tick.sheet for tick in ticks):
        if (character := await sheets.get(context.reader, id)) and not character.sheet.deleted:
            found[id] = together.add(character)
    return found


async def go_back(context: Context, id: int, steps: int) -> None:
    async with context.transaction() as inside:
        fight = await _unmoved(inside, id, steps)
        _require_lead(inside, fight, msg("Going back"))
        if fight.before is None:
            raise Refusal("I can only go back one step.")
        present = {each.sheet for each in fight.fighters}
        ticks = [tick for tick in fight.clock.ticks if tick.sheet in present]
        fight, restored = fight.rewound(await _bearers(inside, ticks))
        if fight.is_vacant(await cast_of(inside, fight)):
            raise Refusal("Whoever had that turn has left or moved, so I cannot go back to it.")
        await _by_the_rules(inside, msg("A round is taken back"), restored)
        await fights.put(inside.writer, context.caller.channel, fight)


async def _unmoved(context: Context, id: int | None, steps: int | None) -> Fight:
    fight = await load(context, id)
    if steps not in (None, fight.steps):
        raise Refusal("The fight has already moved on. `/fight show` has it as it stands.")
    return fight


async def _by_the_rules(context: Context, title: Message, changes: list[Change]) -> Done:
    return await ledger.commit(context, title, changes, ledger.Source(by_the_rules=True))


async def end(context: Context) -> Fight:
    async with context.transaction() as inside:
        fight = await load(inside)
        _require_lead(inside, fight, msg("Ending it"))
        await fights.remember(inside.writer, context.caller.channel, fight)
        await fights.remove(inside.writer, context.caller.channel)
    return fight


async def mark_told(context: Context, id: int, told: Sequence[Tick]) -> None:
    def without(clock: Clock) -> Clock:
        return replace(clock, untold=tuple(each for each in clock.untold if each not in told))

    async with context.transaction() as inside:
        fight = await fights.get(inside.reader, context.caller.channel)
        if fight and fight.id == id:
            before = fight.before and without(fight.before)
            fight = replace(fight, clock=without(fight.clock), before=before)
            await fights.put(inside.writer, context.caller.channel, fight)


async def move_tracker(context: Context, id: int, message: int, reachable: bool) -> Fight | None:
    """Returns the fight as it was, if it is still on."""
    async with context.transaction() as inside:
        fight = await fights.get(inside.reader, context.caller.channel)
        if fight is None or fight.id != id:
            return None
        moved = replace(fight, message=message, reachable=reachable)
        await fights.put(inside.writer, context.caller.channel, moved)
    return fight


async def lose_tracker(context: Context, message: int) -> None:
    async with context.transaction() as inside:
        fight = await fights.get(inside.reader, context.caller.channel)
        if fight and fight.message == message:
            await move_tracker(inside, fight.id, 0, False)


async def whose_turn(context: Context) -> Sheet | None:
    """The heading of the fighter here who has the turn, if that is someone with a sheet."""
    fight = await fights.get(context.reader, context.caller.channel)
    cast = await cast_of(context, fight) if fight else {}
    current = fight and fight.current(cast)
    return cast[current.sheet].sheet if current and current.sheet else None


async def passable(context: Context) -> Fight | None:
    """The fight here, if the user may end its turn."""
    fight = await fights.get(context.reader, context.caller.channel)
    cast = await cast_of(context, fight) if fight else {}
    may = fight and fight.lineup(cast) and await _runs(context, fight, fight.current(cast), cast)
    return fight if may else None
