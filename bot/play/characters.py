"""Finding the character that someone means, among those that they may see or change."""

import re
from contextlib import suppress
from typing import Literal, TypeAlias

from bot import workload
from bot.dice.names import begins_a_word, did_you_mean, name_key, near_misses
from bot.games.game import Game
from bot.games.registry import game_of
from bot.markup import code, either, escape
from bot.play.table import Table, Transaction
from bot.refusal import Refusal
from bot.sheets.character import Character
from bot.sheets.sheet import Sheet
from bot.store import sheets
from bot.store.failures import Unavailable

Need: TypeAlias = Literal["change", "see", "target"]
"""A `target` may be a hidden NPC of this channel, if it is named in full or is in the fight."""

MAX_SEVERAL = 25
_NUMBERED = re.compile(r"(.*?) *#([0-9]{1,18})")
MENTION = re.compile(r"<@!?([0-9]{1,18}|[1-8][0-9]{18})>")
"""Of a user, with an id that SQLite can hold."""
_BETWEEN_NAMES = re.compile(r"[,;]| and | & |(?<=>)")
_MOST_SEARCHED = 200


async def active(table: Table, user: int | None = None) -> Character | None:
    """The character that a player uses here: their last choice, or else their latest one."""
    seat, reader = table.seat, table.reader
    user = user or seat.user
    owned = await sheets.owned_by(reader, user)
    if not owned:
        return None
    for channel in dict.fromkeys((seat.channel, seat.parent)):
        chosen = (await sheets.playing_in(reader, channel)).get(user)
        character = await sheets.get(reader, chosen) if chosen else None
        if character and character.sheet.owner == user and not character.sheet.deleted:
            return character
    game = table.game
    for sheet in reversed(owned):
        if not sheet.deleted and not sheet.npc and (game is None or sheet.game == game.key):
            if user == seat.user:
                await _keep_playing(table, sheet)
            return await sheets.get(reader, sheet.id)
    return None


async def _keep_playing(table: Table, sheet: Sheet) -> None:
    """So that making a character elsewhere never switches this channel's."""
    seat = table.seat

    async def remember() -> None:
        with suppress(Unavailable):
            async with table.house.database.write(seat.guild) as writer:
                chosen = (await sheets.playing_in(writer, seat.parent)).get(seat.user)
                if chosen == stale:
                    await sheets.play(writer, seat.parent, seat.user, sheet.id)

    if not isinstance(table, Transaction):
        stale = (await sheets.playing_in(table.reader, seat.parent)).get(seat.user)
        table.house.database.later(remember())


async def controls(table: Table, sheet: Sheet) -> bool:
    """Its owner, a GM of the channel it was made in, or a GM of this one while it plays here."""
    if sheet.owner == table.seat.user or table.is_gm_of(sheet.home):
        return True
    if sheet.npc or not table.is_gm:
        return False
    playing = await active(table, sheet.owner)
    return playing is not None and playing.id == sheet.id


async def require_control(table: Table, sheet: Sheet) -> None:
    if not await controls(table, sheet):
        whose = escape(sheet.name) if table.may_see(sheet) else "that character"
        hint = "" if table.gms else " No GM is named here yet: see `/setup gm`."
        raise Refusal(f"Only the owner of {whose} or their GM can do that.{hint}")


async def load(table: Table, id: int, need: Need = "see") -> Character:
    """By id, as a button or a transaction has it, with the rights checked again."""
    character = await sheets.get(table.reader, id)
    workload.check()
    if character is None or (need != "target" and not table.may_see(character.sheet)):
        raise Refusal("That character is gone, or is not yours to see.")
    if character.sheet.deleted:
        raise Refusal(f"{escape(character.name)} was deleted. `/sheet restore` brings it back.")
    if need == "change":
        await require_control(table, character.sheet)
    return character


async def find(table: Table, typed: str | None, need: Need, game: Game | None = None) -> Character:
    """By name, or with none the user's own here. `game` is the game that it must be of."""
    if mention := MENTION.fullmatch((typed or "").strip()):
        played = await active(table, int(mention[1]))
        if played is None or not table.may_see(played.sheet):
            raise Refusal(f"<@{mention[1]}> has no character here.")
        character = await load(table, played.id, need)
    elif typed and typed.strip():
        character = await load(table, (await _called(table, typed.strip(), need)).id, need)
    elif found := await active(table):
        character = found
    else:
        of_game = f" {table.game.title}" if table.game else ""
        raise Refusal(
            f"You have no{of_game} character here yet. Make one with `/sheet new`, or choose one "
            "with `/sheet use`."
        )
    if game and game_of(character) is not game:
        raise Refusal(
            f"{escape(character.name)} is not a {game.title} character. Name another, or switch "
            "with `/sheet use`."
        )
    return character


async def find_several(
    table: Table, typed: str | None, need: Need, game: Game | None = None
) -> list[Character]:
    """Names with commas between them. `Goblin` is all of `Goblin 1`, `Goblin 2` and so on."""
    if not typed or await _exactly(table, typed, need):
        return [await find(table, typed, need, game)]
    names = []
    for name in filter(None, map(str.strip, _BETWEEN_NAMES.split(typed)[: 2 * MAX_SEVERAL + 2])):
        if await _exactly(table, name, need):
            names.append(name)
        else:
            names += [f"#{sheet.id}" for sheet in await _numbered(table, name, need)] or [name]
    if len(names) > MAX_SEVERAL:
        raise Refusal(f"Name up to {MAX_SEVERAL} characters at a time.")
    found = [await find(table, name, need, game) for name in names or [""]]
    return list({character.id: character for character in found}.values())


async def _numbered(table: Table, name: str, need: Need) -> list[Sheet]:
    key = name_key(name)
    near = await matching(table, name, need)
    group = [
        sheet for sheet in near if re.fullmatch(rf"{re.escape(key)} \d+", name_key(sheet.name))
    ]
    group = [sheet for sheet in group if sheet.npc]
    here = [sheet for sheet in group if sheet.home == table.seat.parent]
    return sorted(here or group, key=lambda sheet: sheet.id)


async def _exactly(table: Table, typed: str, need: Need) -> list[Sheet]:
    numbered = _NUMBERED.fullmatch(typed)
    named = await sheets.called(table.reader, [name_key(typed)])
    if numbered and not (named and "#" in named[0].name):
        character = await sheets.get(table.reader, int(numbered[2]))
        if character and name_key(numbered[1]) in ("", name_key(character.name)):
            named = [character.sheet]
    here = need == "target" and (numbered is None or bool(name_key(numbered[1])))
    fighting = need == "target" and any(sheet.hidden for sheet in named)
    fighters = (
        [s.id for s in await sheets.fighting_in(table.reader, table.seat.channel)]
        if fighting
        else []
    )
    return [
        sheet
        for sheet in named
        if not sheet.deleted
        and (
            table.may_see(sheet)
            or sheet.id in fighters
            or (here and sheet.home == table.seat.parent)
        )
    ]


async def _called(table: Table, typed: str, need: Need) -> Sheet:
    found = await _exactly(table, typed, need)
    if not found and name_key(typed):
        found = await matching(table, typed, need)
    if not found:
        everyone = {name_key(sheet.name): sheet.name for sheet in await matching(table, "", need)}
        hint = did_you_mean(everyone[key] for key in near_misses(name_key(typed), everyone))
        raise Refusal(f"There is no character called {code(typed)} that you can see.{hint}")
    same_name = len({name_key(sheet.name) for sheet in found}) == 1
    found = await likeliest(table, found, need) if same_name else found
    if len(found) > 1:
        options = either([code(label) for label in labels(found[:6])])
        raise Refusal(f"{code(typed)} could be {options}.")
    return found[0]


async def likeliest(table: Table, namesakes: list[Sheet], need: Need) -> list[Sheet]:
    """Of characters with one name: the user's own, or else those that belong here."""
    if len(namesakes) == 1:
        return namesakes
    playing = (await sheets.playing_in(table.reader, table.seat.parent)).values()
    own = [sheet for sheet in namesakes if sheet.owner == table.seat.user and need != "target"]
    here = [
        s for s in own or namesakes if s.id in playing or (s.npc and s.home == table.seat.parent)
    ]
    return here or own or namesakes


async def matching(table: Table, typed: str, need: Need) -> list[Sheet]:
    """Headings for suggestions, the user's own and this channel's first."""
    key, seat = name_key(typed), table.seat
    found = await sheets.search(table.reader, key, seat.user, table.gm_homes(), _MOST_SEARCHED)
    near = [sheet for sheet in await sheets.owned_by(table.reader, seat.user) if not sheet.deleted]
    if need == "target":
        near = await sheets.fighting_in(table.reader, seat.channel) + near
    near = [sheet for sheet in near if begins_a_word(key, sheet.name)]
    found.sort(key=lambda sheet: sheet.home != seat.parent)
    return list({sheet.id: sheet for sheet in near + found}.values())


def labels(found: list[Sheet]) -> list[str]:
    """Names that `find` reads back as these sheets."""
    keys = [name_key(sheet.name) for sheet in found]
    return [
        sheet.name if keys.count(key) == 1 else f"{sheet.name} #{sheet.id}"
        for sheet, key in zip(found, keys, strict=True)
    ]
