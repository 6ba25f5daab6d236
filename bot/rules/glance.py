"""A sheet cut down to what a fight needs, so that sixty of any size fit in memory."""

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, SECRET, Entry, Gauge, Sheet
from bot.sheets.sheet_game import Condition


class Glance(Frozen, frozen=True):
    sheet: Sheet
    """Its only entries are its effects, with their names, lengths and whether they are secret."""
    health: Gauge | None
    condition: Condition | None

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def size(self) -> int:
        """Roughly the bytes that it takes."""
        return 1_000 + sum(250 + 4 * len(each.name) for each in self.sheet.entries)


def glance_at(character: Character) -> Glance:
    effects = tuple(
        Entry(EFFECT, each.name, each.amount, data={SECRET: 1} if SECRET in each.data else {})
        for each in character.sheet.all(EFFECT)
    )
    condition = character.game.condition(character)
    return Glance(replace(character.sheet, entries=effects), character.health, condition)
