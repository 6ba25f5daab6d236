"""Saving NPCs, and making fresh copies of them."""

import re
from functools import partial

from msgspec.structs import replace

from bot.core import workload
from bot.core.markup import tidy_name
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.rolling.roller import Roller
from bot.play.campaign.library import shelves
from bot.play.campaign.library.shelves import Kept
from bot.play.characters import editing, files, finding
from bot.play.characters.files import Export
from bot.play.context import Context
from bot.play.rolls.effort import Together
from bot.rules.game import Game
from bot.sheets import monsters
from bot.sheets.changing.validation import check_name
from bot.sheets.character import Character
from bot.sheets.files.exporting import Format
from bot.sheets.files.importing import Hints, Imported
from bot.sheets.sheet import PRIVATE_NOTES, TEXT, Sheet
from bot.store import sheets
from bot.store.campaign import library

_NUMBERED = re.compile(r"(.+) [0-9]+")


def _prepared(game: Game, sheet: Sheet, values: str = "") -> Sheet:
    """Fresh, with its dice tried once.

    Stats given as dice are rolled for each copy, unless the game's own sample has such stats.
    """
    who = monsters.fresh(game.character(replace(sheet, id=0, npc=True)))
    who = monsters.with_values(who, values)[0]
    who = monsters.with_dice(who, monsters.dice_maximums(who))
    if stats := monsters.dice_stats(who):
        sample = game.character(editing.drafted(game, *game.declared.sample)[0])
        who = who if monsters.dice_stats(sample) else monsters.with_dice(who, stats)
    return monsters.rolled(who, Roller())[0].sheet


async def save(context: Context, typed: str, name: str, values: str) -> Kept:
    """Save an NPC, for those who can see it now."""
    npc = (await finding.find(context, typed, "change")).sheet
    if not npc.npc:
        raise Refusal("{who} is a player's character, not an NPC.", who=npc.name)
    name = tidy_name(name) if name.strip() else await _name_of_kind(context, npc)
    check_name(name)
    job = partial(_prepared, context.games[npc.game], replace(npc, name=name), values)
    return await shelves.save(context, "bestiary", [await workload.off_loop(job)])


async def _name_of_kind(context: Context, npc: Sheet) -> str:
    """`Goblin` for `Goblin 2`, if it has had numbered fellows. `Agent 47` has none."""
    if numbered := _NUMBERED.fullmatch(npc.name):
        for other in await sheets.owned_by(context.reader, npc.owner):
            fellow = _NUMBERED.fullmatch(other.name)
            is_fellow = fellow and name_key(fellow[1]) == name_key(numbered[1])
            if is_fellow and other.id != npc.id and context.may_see(other):
                return numbered[1]
    return npc.name


def as_seen(context: Context, saved: Sheet) -> Character:
    """A monster as an unstored NPC. Its private notes are for its owner and GM."""
    private = None if shelves.controls(context, saved) else saved.entry(TEXT, PRIVATE_NOTES)
    entries = tuple(each for each in saved.entries if each != private)
    game = context.games[saved.game]
    return game.character(Sheet(saved.name, game.key, entries, npc=True, hidden=saved.hidden))


async def import_file(
    context: Context, filename: str, data: bytes, hints: Hints
) -> tuple[Kept, Imported]:
    """Save a file's characters as hidden monsters."""
    imported = await files.read(context, filename, data, replace(hints, monsters=True))

    def prepare() -> list[Sheet]:
        found = []
        for each in imported.sheets:
            try:
                found.append(_prepared(context.games[each.game], replace(each, hidden=True)))
            except Refusal as refusal:
                raise Refusal("{name:code}: {what}", name=each, what=refusal.message) from None
        return found

    return await shelves.save(context, "bestiary", await workload.off_loop(prepare)), imported


async def export(context: Context, typed: str | None, form: Format) -> Export:
    """One monster, or all that the user sees."""
    if typed:
        found = [as_seen(context, await shelves.find(context, "bestiary", typed))]
    else:
        found, together = [], Together()
        for heading in await shelves.search(context, "bestiary"):
            for each in await library.whole(context.reader, [heading]):
                found.append(as_seen(context, together.add(context.games.character(each)).sheet))
    if not found:
        raise Refusal("There is nothing in the bestiary that you can see. Begin with `/npc save`.")
    return await files.export(context, found, form, with_dice=True)
