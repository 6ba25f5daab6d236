"""NPCs: made from one line, several at once, and hidden until revealed."""

import re

from msgspec.structs import replace

from bot.core import workload
from bot.core.frozen import Frozen
from bot.core.markup import tidy_name
from bot.core.message import Message, msg
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.rolling.faces import unshared
from bot.dice.rolling.roller import Roller
from bot.play.campaign.library import bestiary, shelves
from bot.play.characters import finding, ledger
from bot.play.characters.ledger import Done
from bot.play.context import Context
from bot.rules.game import Game
from bot.rules.orders import SetValues, is_heavy
from bot.sheets import monsters
from bot.sheets.changing.changes import Field, Relabel
from bot.sheets.character import Character
from bot.sheets.limits import MAX_BYTES_TOGETHER
from bot.sheets.monsters import Throw
from bot.sheets.sheet import Sheet
from bot.store import sheets


class Added(Frozen, frozen=True):
    done: Done
    warnings: tuple[Message, ...]
    throws: tuple[list[Throw], ...]
    """What was rolled for each NPC."""
    from_bestiary: bool


async def _model(context: Context, game: Game | None, name: str, values: str) -> Character:
    """The saved monster that is meant, or else a blank sheet.

    Someone else's monster is not meant by a user who gives both a game and values.
    """
    key = game.key if game else ""
    saved = await shelves.meant(context, "bestiary", name, key)
    if saved and (shelves.controls(context, saved) or not (game and values.strip())):
        return bestiary.as_seen(context, await shelves.find(context, "bestiary", name, key))
    game = game or (context.game if values.strip() else None)
    if game is None:
        refusal = await shelves.missing(context, "bestiary", name)
        raise refusal.plus(msg("For a new NPC, give its `game` and `values`."))
    return game.character(Sheet(tidy_name(name), game.key, npc=True))


async def add(context: Context, game: Game | None, name: str, values: str, count: int) -> Added:
    """Make NPCs, as copies of a saved monster if the name is one's."""
    return await add_like(context, await _model(context, game, name, values), values, count)


async def add_like(context: Context, model: Character, values: str, count: int) -> Added:
    heavy = model.is_heavy or is_heavy(SetValues(values))
    who, warnings = await workload.off_loop(lambda: monsters.with_values(model, values), when=heavy)
    if who.stored_bytes * count > MAX_BYTES_TOGETHER:
        raise Refusal("That sheet is too large to copy so many times at once. Make fewer.")
    faces = context.services.faces
    copies = await workload.off_loop(
        lambda: [monsters.rolled(who, Roller(unshared(faces))) for _ in range(count)],
        when=any(map(monsters.dice_of, who.sheet.entries)),
    )
    is_copy = bool(model.sheet.entries)
    done = await _create(context, [each.sheet for each, _ in copies], is_copy=is_copy)
    return Added(done, warnings, tuple(throws for _, throws in copies), is_copy)


async def _create(context: Context, new: list[Sheet], *, is_copy: bool) -> Done:
    """Several are numbered, carrying on from the user's others of that name here."""
    name = new[0].name
    async with context.transaction() as inside:
        pattern = re.compile(rf"{re.escape(name_key(name))}(?: ([0-9]+))?")
        taken = [
            int(numbered[1] or 0)
            for each in await sheets.owned_by(inside.reader, context.caller.user)
            if each.npc and not each.deleted and each.home in context.homes
            if (numbered := pattern.fullmatch(name_key(each.name)))
        ]
        if any(taken) or len(new) > 1 or (taken and is_copy):
            first = max(taken, default=0) + 1
            new = [replace(it, name=f"{name} {at}") for at, it in enumerate(new, first)]
        return await ledger.create(inside, msg("New NPC"), new)


async def relabel(context: Context, title: Message, names: str, field: Field, value: bool) -> Done:
    found = await finding.find_several(context, names, "change")
    for each in found:
        if not each.sheet.npc:
            raise Refusal("{who} is a player's character, not an NPC.", who=each.name)
    return await ledger.commit(context, title, [Relabel(each.id, field, value) for each in found])
