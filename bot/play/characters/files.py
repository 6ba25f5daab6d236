"""Taking characters away as a file, and bringing them in from one."""

from functools import partial

from msgspec.structs import replace

from bot.core import workload
from bot.core.frozen import Frozen
from bot.core.message import msg
from bot.core.refusal import MAKE_A_CHARACTER, Refusal
from bot.play.characters import finding, rights
from bot.play.context import Context
from bot.play.rolls.effort import Together
from bot.rules.catalogue import Catalogue, per_catalogue
from bot.sheets.character import Character
from bot.sheets.files.exporting import Format, standing_alone, write_file
from bot.sheets.files.importing import Hints, Imported, read_file
from bot.sheets.files.labels import Labels
from bot.sheets.sheet import PRIVATE_NOTES, TEXT
from bot.store import sheets


@per_catalogue
def _labels(games: Catalogue) -> Labels:
    return Labels(each.rules for each in games)


class Export(Frozen, frozen=True):
    names: tuple[str, ...]
    data: bytes
    has_secrets: bool


async def export_one(context: Context, name: str | None, form: Format) -> Export:
    character = await finding.find(context, name, "see")
    if not await rights.controls(context, character.sheet):
        private = character.sheet.entry(TEXT, PRIVATE_NOTES)
        entries = tuple(entry for entry in character.sheet.entries if entry != private)
        character = Character(replace(character.sheet, entries=entries), character.game)
    return await export(context, [character], form)


async def export_own(context: Context, form: Format) -> Export:
    """Export all that the user owns in this server, NPCs too."""
    user, together = context.caller.user, Together(msg("Export them one by one."))
    own = []
    for heading in await sheets.owned_by(context.reader, user):
        found = None if heading.deleted else await sheets.get(context.reader, heading.id)
        if found and found.sheet.owner == user and not found.sheet.deleted:
            own.append(together.add(found))
    if not own:
        raise Refusal("You have no characters here yet. Make one with `/sheet new`.").offering(
            MAKE_A_CHARACTER
        )
    return await export(context, own, form)


def _as_shown(character: Character) -> Character:
    entries = tuple(entry.public for entry in character.sheet.entries)
    same = entries == character.sheet.entries
    return (
        character if same else Character(replace(character.sheet, entries=entries), character.game)
    )


async def export(
    context: Context, found: list[Character], form: Format, *, with_dice: bool = False
) -> Export:
    def write() -> Export:
        shown = [each if context.is_gm_of(each.sheet.home) else _as_shown(each) for each in found]
        secret = any(
            each.sheet.hidden or each.sheet.text(PRIVATE_NOTES) or _as_shown(each) is not each
            for each in shown
        )
        shown = [standing_alone(each, context.games.freeform) for each in shown]
        return Export(
            tuple(each.name for each in shown),
            write_file(shown, form, _labels(context.games), with_dice=with_dice),
            secret,
        )

    return await workload.off_loop(write)


async def read(context: Context, filename: str, data: bytes, hints: Hints) -> Imported:
    hints = replace(hints, channel_game=context.game.key if context.game else "")
    return await workload.off_loop(partial(read_file, data, filename, context.games.by_key, hints))
