"""Rolling in a channel: whose names are in scope, who may see the roll, and the log."""

import re
import time
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from msgspec.structs import replace

from bot.core import workload
from bot.core.message import msg
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice import limits
from bot.dice.notation.spelling import spell_name
from bot.dice.rolling.abridging import abridged
from bot.dice.rolling.faces import EnteredFaces, read_faces, unshared
from bot.dice.rolling.results import Result
from bot.dice.rolling.roller import Roller
from bot.dice.tree import Check
from bot.odds.work import pause
from bot.play import audience
from bot.play.characters import finding
from bot.play.context import Context
from bot.play.rolls import directions, effort
from bot.play.rolls.retyping import with_offers
from bot.play.tables import calls as table_calls
from bot.play.tables.calls import Call
from bot.rules.planning.planner import macros_used, made_by, plan
from bot.rules.planning.scope import Scope
from bot.sheets.character import Character
from bot.sheets.sheet import Entry, Sheet
from bot.store import macros, rolls, sheets
from bot.store.rolls import Record, To

T = TypeVar("T")

_BEFORE_A_DOT = re.compile(
    # Only from the start of a term: trying every letter would take time by the square.
    r"(?:(?<![^+*/{,;#.])|(?<=-)(?![^\W\d]))"
    r"([^-+*/{,;#.]*(?:-[^\W\d][^-+*/{,;#.]*)*)\.(?=[^\W\d]|[\"“]|\d+[^\W\d])"
)
_MOST_WORDS_IN_A_NAME = 8
_LIGHT_LETTERS = 10_000
_HALF_AN_HOUR = 1_800
_NOT_ADJUSTED = msg("without the ± of the roll that it repeats")


async def scope_for(
    context: Context, character: Character | None, texts: Sequence[str] = ()
) -> Scope:
    """Gather a roll's names: the user's macros, and the visible characters that the texts name."""
    shared = await macros.of(context.reader, macros.SERVER)
    own = await macros.of(context.reader, context.caller.user)
    scope = context.scope(character, shared | own if shared else own)
    if character and character.sheet.owner != context.caller.user:
        scope = replace(scope, dictated=True)
    text = ";".join(texts)[: 4 * limits.MAX_LENGTH]
    if texts and scope.has_macros:
        text += "".join(f";{m.text}" for m in scope.all_macros().values() if "." in m.text)
    return replace(scope, others=await mentioned(context, text)) if "." in text else scope


async def dictated_scope(
    context: Context, character: Character | None, kept: Mapping[str, Entry] = {}
) -> Scope:
    """Gather the names for a text that someone else wrote. `kept` is the macros that it used."""
    shared = await macros.of(context.reader, macros.SERVER)
    return replace(context.scope(character, {**shared, **kept}), dictated=True)


async def macros_to_keep(context: Context, *texts: str) -> dict[str, Entry]:
    return macros_used(texts, await scope_for(context, None))


def _keys_before_dots(text: str) -> list[str]:
    keys: set[str] = set()
    for before in _BEFORE_A_DOT.finditer(text.replace(". ", " ")):  # as in `Dr. No.str`
        words = name_key(before[1]).split()[-_MOST_WORDS_IN_A_NAME:]
        keys.update(" ".join(words[start:]) for start in range(len(words)))
    return sorted(keys)


async def mentioned(context: Context, text: str) -> dict[str, Character]:
    """The characters that the text names before a dot and the user may see, by key."""
    heavy = len(text) > _LIGHT_LETTERS
    keys = await workload.off_loop(lambda: _keys_before_dots(text), when=heavy)
    namesakes: dict[str, list[Sheet]] = {}
    for sheet in await sheets.called(context.reader, keys) if keys else ():
        if not sheet.deleted and context.may_see(sheet):
            namesakes.setdefault(name_key(sheet.name), []).append(sheet)
    others, together = {}, effort.Together(msg("Name fewer of them in your rolls and macros."))
    for key, found in namesakes.items():
        one, *more = await finding.likeliest(context, found, "see")
        if more:
            raise Refusal("Several characters have the name before that dot. Rename one of them.")
        others[key] = together.add(await finding.load(context, one.id))
    return others


async def roller_of(context: Context, name: str | None) -> Character | None:
    """Whom a roll is made as: a character that the user controls, or their own here if any."""
    return await finding.find(context, name, "change") if name else await finding.active(context)


def throw(
    context: Context, checks: Sequence[Check], faces: str | None = None
) -> tuple[Result, ...]:
    """Roll the checks. Those too long ever to be shown come back without their working."""
    return _throw(context, checks, faces, effort.is_heavy(checks))


def _throw(
    context: Context, checks: Sequence[Check], faces: str | None, heavy: bool
) -> tuple[Result, ...]:
    if len(checks) > limits.MAX_ROLLS:
        raise limits.too_many_rolls()
    entered = EnteredFaces(read_faces(faces)) if faces else None
    if heavy:
        results = _throw_heavy(Roller(entered or unshared(context.services.faces)), checks)
    else:
        results = tuple(map(Roller(entered or context.services.faces).roll, checks))
    if entered:
        entered.finish()
    return results


def _throw_heavy(roller: Roller, checks: Sequence[Check]) -> tuple[Result, ...]:
    results = []
    for check in checks:
        results.append(roller.roll(check))
        pause()
    sizes = effort.sizes(checks)
    if sum(sizes.values()) <= limits.MAX_SHOWN_BYTES:
        return tuple(results)
    share = limits.MAX_SHOWN_BYTES / len(sizes)
    pairs = zip(results, abridged(results), strict=True)
    return tuple(brief if sizes[whole.check] > share else whole for whole, brief in pairs)


async def throw_in_turn(
    context: Context, checks: Sequence[Check], faces: str | None = None
) -> tuple[Result, ...]:
    """`throw`, off the event loop if it is heavy. In a transaction, call it before writing."""
    heavy = effort.is_heavy(checks)
    return await workload.off_loop(lambda: _throw(context, checks, faces, heavy), when=heavy)


async def plan_in_turn(job: Callable[[], T], texts: Sequence[str], scope: Scope) -> T:
    """Run a job that plans these texts, off the event loop if they are heavy."""
    workload.check()
    return await workload.off_loop(job, when=effort.is_heavy_to_plan(texts, scope))


async def plan_all(texts: Sequence[str], scope: Scope) -> Sequence[Check]:
    """The checks of all the texts of one command."""
    if len(texts) == 1 and not effort.is_heavy_to_plan(texts, scope):
        return planned(texts[0], scope)

    def job() -> Sequence[Check]:
        gathering = effort.Gathering()
        for text in texts:
            gathering.add(planned(text, scope))
        return gathering.checks

    return await plan_in_turn(job, texts, scope)


def planned(text: str, scope: Scope) -> tuple[Check, ...]:
    workload.check()
    checks, character = plan(text, scope), scope.character
    if character and character.sheet.hidden:
        return tuple(made_by(_only_as_typed(check, text), character.id) for check in checks)
    return checks


def _only_as_typed(check: Check, text: str) -> Check:
    """Drop a comment that is not in the text, since it comes from one of a hidden NPC's macros."""
    was_typed = isinstance(check.comment, str) and check.comment in text.strip()[1:]
    return check if was_typed else replace(check, comment="")


async def roll(
    context: Context,
    texts: Sequence[str],
    character: Character | None,
    to: To = "everyone",
    faces: str | None = None,
    spoiler: bool = False,
) -> Record:
    """Roll texts as a character. Their own words may ask for more secrecy than `to` does."""
    scope = await scope_for(context, character, texts)
    calls, texts = await table_calls.apart(context, texts, scope)
    to = directions.strictest([to, *(call.to for call in calls)]) if calls else to
    read = [directions.secrecy(text, scope) for text in texts]
    texts, to = [text for text, _ in read], directions.strictest([to, *(to for _, to in read)])
    try:
        checks = await plan_all(texts, scope)
    except Refusal as refusal:
        is_plain = len(texts) == 1 and not (faces or spoiler or calls)
        raise with_offers(refusal, texts[0], scope, to) if is_plain else refusal from None
    return await roll_checks(context, checks, texts, character, to, faces, spoiler, calls)


async def roll_entry(context: Context, name: str, character: Character) -> Record:
    """Roll a sheet's own value or macro, even for a GM who has a macro of that name."""
    texts = [spell_name(name)]
    scope = await scope_for(context, character, texts)
    checks = await plan_all(texts, replace(scope, dictated=False))
    # Rolling the text again would find the GM's macro.
    clashes = scope.dictated and name_key(name) in scope.macros
    return await roll_checks(context, checks, () if clashes else texts, character)


async def roll_checks(
    context: Context,
    checks: Sequence[Check],
    texts: Sequence[str],
    character: Character | None,
    to: To = "everyone",
    faces: str | None = None,
    spoiler: bool = False,
    calls: Sequence[Call] = (),
) -> Record:
    if to in ("gm", "blind"):
        context.require_gms(msg("A roll for the GM"))
    if to == "blind" and faces:
        raise Refusal("A blind roll cannot use faces that you have already seen.")
    results = await throw_in_turn(context, checks, None if calls else faces)
    record = record_of(context, results, character, tuple(texts))
    if calls:
        record = replace(record, draws=await table_calls.roll(context, calls, character, faces))
    if faces or spoiler:
        record = replace(record, entered=bool(faces), spoiler=spoiler)
    if to == "everyone":
        context.services.log.add(record)
        return record
    record = replace(record, to=to, gms=() if to == "me" else context.gms)
    async with context.transaction() as inside:
        await rolls.put(inside.writer, record)
    return record


def record_of(
    context: Context,
    results: tuple[Result, ...],
    character: Character | None,
    texts: tuple[str, ...] = (),
) -> Record:
    caller = context.caller
    who, sheet = (character.name, character.id) if character else (caller.name, 0)
    at = int(time.time())
    return Record(
        caller.request, caller.guild, caller.channel, caller.user, at, who, results, texts, sheet
    )


async def logged(context: Context, id: int) -> Record:
    record = await context.services.log.get(context.reader, id)
    if record is None:
        raise Refusal("I no longer have that roll. Make it afresh with `/roll`.")
    return record


async def again(context: Context, id: int) -> Record:
    """Repeat a roll. Its roller repeats it as it was typed; others roll a public one as themselves.

    A ± is not repeated, and the reply says so.
    """
    record = await logged(context, id)
    if record.user == context.caller.user:
        character = await finding.load(context, record.sheet, "change") if record.sheet else None
    elif record.to != "everyone" or (
        record.results and not (await audience.seen(context, record, public=True)).texts
    ):
        raise Refusal("Only whoever made that roll can repeat it. Make your own with `/roll`.")
    else:
        character = await finding.active(context)
    texts = record.texts
    checks = await plan_all(texts, await scope_for(context, character, texts))
    if record.times_adjusted and checks:
        first = checks[0]
        left = replace(first.left, notes=(_NOT_ADJUSTED, *first.left.notes))
        checks = [replace(first, left=left), *checks[1:]]
    calls = table_calls.repeating(record.draws)
    return await roll_checks(
        context, checks, texts, character, record.to, spoiler=record.spoiler, calls=calls
    )


async def view(context: Context, id: int) -> Record:
    record = await logged(context, id)
    if not audience.may_view(context, record):
        if record.to == "me":
            raise Refusal("That roll is secret: it is for its roller alone.")
        if record.to == "gm":
            raise Refusal("That roll is secret: it is for its roller and the GM alone.")
        raise Refusal("That roll is secret: it is for the GM alone.")
    return record


async def reveal(context: Context, id: int) -> Record:
    """Make a secret public, with a count of the others that it may have been picked from."""
    await context.services.log.flush()
    others = await rolls.secrets_around(context.reader, await view(context, id), _HALF_AN_HOUR)
    async with context.transaction() as inside:
        record = await view(inside, id)
        if not record.secret:
            raise Refusal("That roll has already been revealed.")
        record = replace(record, revealed=True, other_secrets=others)
        await rolls.put(inside.writer, record)
    return record


async def noticed(context: Context, record: Record) -> Record:
    """Prepare a secret roll for its public notice, which must not name a hidden NPC."""
    hidden = await audience.hidden_among(context, [record.sheet], public=True)
    return replace(record, who=context.caller.name) if hidden else record
