"""Finding the character that someone means, among those that they may see or change."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from bot.core import workload
from bot.core.message import key_text, msg
from bot.core.names import (
    begins_a_word,
    name_key,
    near_misses,
    strict_key,
    suggestion,
)
from bot.core.refusal import MAKE_A_CHARACTER, Refusal
from bot.play.campaign import seating
from bot.play.campaign.seating import PARTY, active_heading
from bot.play.characters import rights
from bot.play.context import Context
from bot.play.rolls.effort import Together
from bot.rules.actions import Need
from bot.rules.game import Game
from bot.sheets.character import Character
from bot.sheets.sheet import Sheet
from bot.store import claims, sheets
from bot.store.campaign import party

MAX_SEVERAL = 25
_NUMBERED = re.compile(r"(.*?) *#([0-9]{1,18})")
MENTION = re.compile(r"<@!?([0-9]{1,18}|[1-8][0-9]{18})>")
"""Of a user, with an id that SQLite can hold."""
_BETWEEN_NAMES = re.compile(r"[,;]| and | & |(?<=>)")
_MOST_SEARCHED = 200
_MOST_PARTS = 6


async def active(context: Context, user: int | None = None) -> Character | None:
    """The character that a player uses here: their last choice, or else their latest one."""
    heading = await active_heading(context, user or context.caller.user)
    return await sheets.get(context.reader, heading.id) if heading else None


async def load(context: Context, id: int, need: Need = "see") -> Character:
    """Load a character by its id, and check the user's rights to it."""
    character = await sheets.get(context.reader, id)
    workload.check()
    if character is None or (need != "target" and not context.may_see(character.sheet)):
        raise Refusal("That character is gone, or is not yours to see.")
    if character.sheet.deleted:
        raise Refusal("{who} was deleted. `/sheet restore` brings it back.", who=character.name)
    if need == "change":
        await rights.require_control(context, character.sheet)
    return character


async def load_all(context: Context, ids: Iterable[int], need: Need = "see") -> list[Character]:
    """As `load`, within the limit on sheets that are worked on together."""
    together = Together()
    return [together.add(await load(context, id, need)) for id in ids]


async def find(
    context: Context, typed: str | None, need: Need, game: Game | None = None
) -> Character:
    """Find a character by name, or with none the user's own here. It must be of `game`."""
    return _of_game(await load(context, (await _heading(context, typed, need)).id, need), game)


async def _heading(context: Context, typed: str | None, need: Need) -> Sheet:
    """The heading of the character that a name, a mention or no name at all stands for."""
    typed = (typed or "").strip()
    if mention := MENTION.fullmatch(typed):
        user = int(mention[1])
        played = await active_heading(context, user or context.caller.user)
        if played is None or not context.may_see(played):
            raise Refusal("{user:user} has no character here.", user=user)
        return played
    if typed:
        return await _called(context, typed, need)
    if own := await active_heading(context, context.caller.user):
        return own
    if await claims.of(context.reader, context.caller.user):
        raise Refusal("Someone gave your character away. `/sheet restore` takes it back.")
    hint = msg("Make one with `/sheet new`, or choose one with `/sheet use`.")
    refusal = Refusal("You have no character here yet.")
    if game := context.game:
        refusal = Refusal("You have no {game} character here yet.", game=key_text(game.title))
    raise refusal.plus(hint).offering(MAKE_A_CHARACTER)


def _of_game(character: Character, game: Game | None) -> Character:
    if game and character.game is not game:
        raise Refusal(
            "{who} is not a {game} character. Name another, or switch with `/sheet use`.",
            who=character,
            game=key_text(game.title),
        )
    return character


async def find_several(
    context: Context, typed: str | None, need: Need, game: Game | None = None
) -> list[Character]:
    """Find the characters in a list of names, as `ids_of` reads it."""
    found = await load_all(context, await ids_of(context, typed, need), need)
    return [_of_game(character, game) for character in found]


async def ids_of(context: Context, typed: str | None, need: Need) -> list[int]:
    """The ids for a list of names, where `party` is all of it, and `Goblin` each numbered one.

    It reads no more than it must, and leaves the right to change them for `load` to check.
    """
    if not typed:
        return [(await _heading(context, typed, need)).id]
    whole = await _exactly(context, typed, need)
    meant: list[Sheet | str] = []
    for name in (
        [typed] if _is_written_whole(typed, whole) else await _names_in(context, typed, need)
    ):
        exact = whole if name == typed else await _exactly(context, name, need)
        if exact and await _is_plainly_meant(context, name, exact, need):
            meant.append(exact[0] if len(exact) == 1 and not MENTION.search(name) else name)
        elif name_key(name) == PARTY:
            meant += await _party(context)
        else:
            meant += await _numbered(context, name, need) or [name]
    if len(meant) > MAX_SEVERAL:
        raise Refusal("Name up to {most} characters at a time.", most=MAX_SEVERAL)
    found = [
        each if isinstance(each, Sheet) else await _heading(context, each, need)
        for each in meant or [""]
    ]
    return list(dict.fromkeys(sheet.id for sheet in found))


async def _party(context: Context) -> list[Sheet]:
    if found := await seating.party(context):
        return found
    raise Refusal("Nobody is in the party yet. Players join it with `/party`.")


async def _names_in(context: Context, typed: str, need: Need) -> list[str]:
    """Split a list, keeping whole the longest runs that are one name: `Salt and Pepper`."""
    cuts = list(islice(_BETWEEN_NAMES.finditer(typed), 4 * MAX_SEVERAL))
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(typed)]
    runs = {
        (first, last): typed[start : ends[last]].strip()
        for first, start in enumerate(starts)
        for last in range(first + 1, min(first + _MOST_PARTS, len(ends)))
    }
    keys = {name_key(split_number(run)[0]) for run in runs.values()}
    keys |= {f"{key} 1" for key in keys}
    known = {name_key(each.name) for each in await sheets.called(context.reader, sorted(keys))}
    names, first = [], 0
    while first < len(starts):
        last = first
        for end in range(first + 1, min(first + _MOST_PARTS, len(ends))):
            run = runs[first, end]
            key = name_key(split_number(run)[0])
            if not known.isdisjoint((key, f"{key} 1")) and _is_written_whole(
                run, await _exactly(context, run, need) or await _numbered(context, run, need)
            ):
                last = end
        names.append(typed[starts[first] : ends[last]].strip())
        first = last + 1
    return list(filter(None, names))


def _is_written_whole(typed: str, found: list[Sheet]) -> bool:
    """Whether the text is one of these names, commas and all, and so is not a list.

    `Brand, Raven` is a list of two, even beside a character called `Brand Raven`.
    """
    joints = len(_BETWEEN_NAMES.findall(typed))
    return any(len(_BETWEEN_NAMES.findall(each.name)) >= joints for each in found)


def split_number(typed: str) -> tuple[str, int]:
    """Split `Raven #12` into a name and a sheet's id. Without one, the id is 0."""
    numbered = _NUMBERED.fullmatch(typed.strip())
    return (numbered[1], int(numbered[2])) if numbered else (typed, 0)


async def nearby(context: Context, found: list[Sheet]) -> list[Sheet]:
    """Keep the sheets made here, the user's own characters, and whoever plays or fights here."""
    caller = context.caller
    ids = {
        each.id
        for each in found
        if each.home in context.homes or (each.owner == caller.user and not each.npc)
    }
    if len(ids) < len(found):
        ids.update(each.id for each in await sheets.fighting_in(context.reader, caller.channel))
        marks = await party.marks(context.reader, context.campaign)
        ids.update(filter(marks.get, marks))
        for seat in context.seats:
            playing = await sheets.playing_in(context.reader, seat)
            ids.update(each.sheet for each in playing.values())
    return [each for each in found if each.id in ids]


async def is_anyone_called(context: Context, word: str, *, anywhere: bool = False) -> bool:
    """Whether the user sees a nearby character of this very name, which a keyword must yield to."""
    found = await _exactly(context, word, "see")
    return bool(found if anywhere else await nearby(context, found))


async def _numbered(context: Context, name: str, need: Need) -> list[Sheet]:
    """The nearby NPCs that have this name and a number, such as `Goblin 2` for `Goblin`."""
    pattern = re.compile(rf"{re.escape(name_key(name))} \d+")
    near = await nearby(context, await matching(context, name, need))
    group = [sheet for sheet in near if sheet.npc and pattern.fullmatch(name_key(sheet.name))]
    here = [sheet for sheet in group if sheet.home in context.homes]
    return sorted(here or group, key=lambda sheet: sheet.id)


async def _exactly(context: Context, typed: str, need: Need) -> list[Sheet]:
    """The sheets that have this very name or `#id`, among those that the user may name."""
    numbered = _NUMBERED.fullmatch(typed)
    named = await sheets.called(context.reader, [name_key(typed)])
    if numbered and not (named and "#" in named[0].name):
        character = await sheets.get(context.reader, int(numbered[2]))
        if character and name_key(numbered[1]) in ("", name_key(character.name)):
            named = [character.sheet]
    here = need == "target" and (numbered is None or bool(name_key(numbered[1])))
    fighting = need == "target" and any(sheet.hidden for sheet in named)
    fighters = (
        [s.id for s in await sheets.fighting_in(context.reader, context.caller.channel)]
        if fighting
        else []
    )
    return [
        sheet
        for sheet in named
        if not (sheet.deleted or sheet.is_stash)
        and (
            context.may_see(sheet) or sheet.id in fighters or (here and sheet.home in context.homes)
        )
    ]


async def _is_plainly_meant(context: Context, typed: str, found: list[Sheet], need: Need) -> bool:
    """Whether exact matches can be taken without looking further.

    Another channel's `Goblin` cannot, since the name may be short for someone in this one.
    """
    return need == "see" or bool(split_number(typed)[1] or await nearby(context, found))


async def _called(context: Context, typed: str, need: Need) -> Sheet:
    """The one sheet that a name or the start of one means, or a refusal that offers some."""
    found = await _exactly(context, typed, need)
    found = [each for each in found if strict_key(each.name) == strict_key(typed)] or found
    if name_key(typed) and not (found and await _is_plainly_meant(context, typed, found, need)):
        begun = await matching(context, typed, need)
        near = await nearby(context, begun)
        if found and near:
            found += near
        elif begun and not (found or near) and need != "see":
            raise Refusal(
                "Nobody here is called {typed:code}. For {names:code or}, give the full name.",
                typed=typed,
                names=labels(begun[:4]),
            )
        else:
            found = found or near or begun
    if not found and name_key(typed) == PARTY:
        raise Refusal("That takes one character, and `party` is several.")
    if not found:
        everyone = {name_key(sheet.name): sheet.name for sheet in await matching(context, "", need)}
        hint = suggestion(everyone[key] for key in near_misses(name_key(typed), everyone))
        raise Refusal(
            "There is no character called {typed:code} that you can see.", typed=typed
        ).plus(hint)
    same_name = len({strict_key(sheet.name) for sheet in found}) == 1
    found = await likeliest(context, found, need) if same_name else found
    if len(found) > 1:
        keys = {name_key(each.name) for each in found}
        numbered = [f"{each.name} #{each.id}" for each in found[:6]]
        names = numbered if name_key(typed) in keys else labels(found[:6])
        raise Refusal("{typed:code} could be {names:code or}.", typed=typed, names=names)
    return found[0]


async def likeliest(context: Context, namesakes: list[Sheet], need: Need) -> list[Sheet]:
    """Narrow namesakes down to those nearby: the user's own, or else those in play."""
    if len(namesakes) == 1:
        return namesakes
    namesakes = await nearby(context, namesakes) or namesakes
    playing = {
        each.sheet for each in (await sheets.playing_in(context.reader, context.campaign)).values()
    }
    own = [sheet for sheet in namesakes if sheet.owner == context.caller.user and need != "target"]
    here = [s for s in own or namesakes if s.id in playing or (s.npc and s.home in context.homes)]
    return here or own or namesakes


async def matching(context: Context, typed: str, need: Need) -> list[Sheet]:
    """Headings for suggestions, the user's own and this channel's first."""
    key, caller = name_key(typed), context.caller
    found = await sheets.search(
        context.reader, key, caller.user, context.gm_homes(), _MOST_SEARCHED
    )
    near = [
        sheet for sheet in await sheets.owned_by(context.reader, caller.user) if not sheet.deleted
    ]
    if need == "target":
        met = await npcs_met(context)
        near = await sheets.fighting_in(context.reader, caller.channel) + met + near
    near = [sheet for sheet in near if begins_a_word(key, sheet.name)]
    found.sort(key=lambda sheet: sheet.home not in context.homes)
    return list({sheet.id: sheet for sheet in near + found}.values())


async def npcs_met(context: Context) -> list[Sheet]:
    """The campaign's revealed NPCs, and hidden ones that have been seen in this very channel."""
    caller = context.caller
    return await sheets.npcs_known_in(context.reader, context.homes, caller.channel, caller.parent)


def labels(found: list[Sheet]) -> list[str]:
    """Names that `find` reads back as these sheets."""
    counts = Counter(name_key(sheet.name) for sheet in found)
    return [s.name if counts[name_key(s.name)] == 1 else f"{s.name} #{s.id}" for s in found]


def exact_names(found: Iterable[Sheet]) -> str:
    """A list that `ids_of` reads back as just these sheets, whatever else has their names."""
    return ", ".join(f"{each.name} #{each.id}" for each in found)
