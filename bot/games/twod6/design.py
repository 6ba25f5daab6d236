"""An instant spell as a row of each table: its DC, its figures and its menus."""

from typing import Annotated, Literal, TypeAlias

import msgspec
from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.markup import escape
from bot.core.refusal import Refusal
from bot.games.twod6.magic import INSTANT
from bot.games.twod6.spellbook import SYSTEM
from bot.games.twod6.topics import time_text
from bot.rules.procedures.lines import Menu, Option
from bot.sheets.sheet import SPELL, Entry

Affects: TypeAlias = Literal["HP", "EP", "weapon", "armour"]
ShortRow: TypeAlias = Annotated[int, msgspec.Meta(ge=1, le=5)]
Row: TypeAlias = Annotated[int, msgspec.Meta(ge=1, le=7)]


class Design(Frozen, frozen=True):
    """Each row is counted from 1, so it is also what the row adds to the DC."""

    time: ShortRow = 4
    range: Row = 2
    duration: ShortRow = 1
    area: Row = 1
    effect: Row = 1
    covers: Literal["people", "place", "time"] = "people"
    does: Literal["damage", "healing", "other"] = "damage"
    affects: Affects = "HP"
    school: str = ""
    off_school: bool = False

    @property
    def enchants(self) -> bool:
        return self.affects in ("weapon", "armour")

    @property
    def harms(self) -> bool:
        return self.does == "damage" and not self.enchants

    @property
    def heals(self) -> bool:
        return self.does == "healing" and not self.enchants

    @property
    def painful(self) -> bool:
        return self.effect_text() == "Painful"

    @property
    def dc(self) -> int:
        rows = self.time + self.range + self.duration + self.area + self.effect
        return rows + INSTANT.off_school * self.off_school

    @property
    def amount(self) -> int:
        row = INSTANT.effects[self.effect - 1]
        return row.healing if self.heals else row.damage

    def rounds(self, level: int) -> int:
        return INSTANT.durations[self.duration - 1].rounds * max(1, min(level, INSTANT.most_units))

    def time_text(self) -> str:
        return INSTANT.times[self.time - 1]

    def range_text(self, level: int) -> str:
        row = INSTANT.ranges[self.range - 1]
        metres = row.metres + row.each_level * max(0, level)
        return row.name + f", {metres:,.10g} m" * bool(row.metres)

    def duration_text(self, level: int) -> str:
        return f"Lasts {time_text(self.rounds(level))}" if self.duration > 1 else "Instantaneous"

    def area_text(self) -> str:
        row = INSTANT.areas[self.area - 1]
        if self.covers == "people":
            return f"{row.people} people" if row.people > 1 else "1 person"
        if self.covers == "place":
            return f"{row.place}, {row.radius} m radius"
        return f"Sees {row.time} back or ahead"

    def effect_text(self) -> str:
        if self.enchants:
            return f"{self.affects.title()} +{self.effect}"
        if self.harms:
            return f"{self.amount} damage" if self.affects == "HP" else f"Drains {self.amount} EP"
        if self.heals:
            return f"Heals {self.amount} {self.affects}"
        return INSTANT.effects[self.effect - 1].other

    def rows(self, level: int) -> list[tuple[str, int]]:
        return [
            (f"Takes {self.time_text()}", self.time),
            (self.range_text(level), self.range),
            (self.duration_text(level), self.duration),
            (self.area_text(), self.area),
            (self.effect_text(), self.effect),
            *[("Off-school", INSTANT.off_school)] * self.off_school,
        ]

    def with_choice(self, table: str, key: str) -> "Design":
        """`key` is a menu's line: a row, after its column if the table has several."""
        column, _, row = key.rpartition(" ")
        columns = {_COLUMNS[table][0]: column} if column else {}
        return replace(self, **{table: int(row)}, **columns)

    def menus(self, level: int) -> tuple[Menu, ...]:
        return tuple(self._menu(table, level) for table in _TABLES)

    def _menu(self, table: str, level: int) -> Menu:
        columns = _COLUMNS[table][1] if table in _COLUMNS else ("",)
        if table == "effect" and self.enchants:
            columns = ("",)
        options = []
        for column in columns:
            for row in range(1, _TABLES[table] + 1):
                key = f"{column} {row}".strip()
                choice = self.with_choice(table, key)
                label, _ = choice.rows(level)[1 + list(_TABLES).index(table)]
                options.append(Option(key, f"{label} (+{row})", chosen=choice == self))
        return Menu(table, table.title(), tuple(options))

    def entry(self, name: str) -> Entry:
        saved = msgspec.json.encode(self).decode()
        data = {SYSTEM: "instant", "_design": saved, "DC": str(self.dc)}
        return Entry(SPELL, name, text=self.effect_text(), data=dict(data))


_TABLES = {
    "range": len(INSTANT.ranges),
    "duration": len(INSTANT.durations),
    "area": len(INSTANT.areas),
    "effect": len(INSTANT.effects),
}
_COLUMNS: dict[str, tuple[str, tuple[str, ...]]] = {
    "area": ("covers", ("people", "place", "time")),
    "effect": ("does", ("damage", "healing", "other")),
}


def saved_design(entry: Entry) -> Design:
    try:
        return msgspec.json.decode(str(entry.data.get("_design")), type=Design)
    except msgspec.DecodeError:
        raise Refusal(
            f"I can't read how {escape(entry.name)} was built. Remove it from the sheet, and build "
            "it again with `/2d6 instant`."
        ) from None
