"""NPCs: made from one line, several at once, and hidden until revealed."""

import re

from msgspec.structs import replace

from bot.core.message import Message, msg
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.play.characters import editing, finding, ledger
from bot.play.characters.ledger import Done
from bot.play.context import Context
from bot.rules.game import Game
from bot.sheets.changes import Field, Relabel
from bot.store import sheets


async def add(
    context: Context, game: Game, name: str, values: str, count: int
) -> tuple[Done, list[Message]]:
    """Make NPCs. Several are numbered, carrying on from the user's others of that name here."""
    sheet, warnings = await editing.draft(game, name, values, npc=True)
    async with context.transaction() as inside:
        pattern = re.compile(rf"{re.escape(name_key(name))} ([0-9]+)")
        taken = [
            int(numbered[1])
            for each in await sheets.owned_by(inside.reader, context.caller.user)
            if each.npc and not each.deleted and each.home in context.homes
            if (numbered := pattern.fullmatch(name_key(each.name)))
        ]
        first = max(taken, default=0) + 1
        numbered_sheets = [replace(sheet, name=f"{sheet.name} {first + n}") for n in range(count)]
        new = numbered_sheets if taken or count > 1 else [sheet]
        return await ledger.create(inside, msg("New NPC"), new), warnings


async def relabel(context: Context, title: Message, names: str, field: Field, value: bool) -> Done:
    found = await finding.find_several(context, names, "change")
    for each in found:
        if not each.sheet.npc:
            raise Refusal("{who} is a player's character, not an NPC.", who=each.name)
    return await ledger.commit(context, title, [Relabel(each.id, field, value) for each in found])
