"""An instant spell as a row of each table: its DC, its figures and its menus."""

from collections.abc import Iterator
from itertools import product
from typing import Annotated, Literal, TypeAlias

import msgspec
from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.message import ENGLISH, Message, declared, figures, msg, plural, word
from bot.core.refusal import Refusal
from bot.games.twod6.spells.spellbook import SYSTEM
from bot.games.twod6.spells.tables import INSTANT, Strength, time_text
from bot.rules.procedures.lines import Menu, Option
from bot.sheets.sheet import SPELL, Entry

Affects: TypeAlias = Literal["HP", "EP", "weapon", "armour"]
ShortRow: TypeAlias = Annotated[int, msgspec.Meta(ge=1, le=5)]
Row: TypeAlias = Annotated[int, msgspec.Meta(ge=1, le=7)]
_TABLES = {
    "range": (msg("Range"), len(INSTANT.ranges)),
    "duration": (msg("Duration"), len(INSTANT.durations)),
    "area": (msg("Area"), len(INSTANT.areas)),
    "effect": (msg("Effect"), len(INSTANT.effects)),
}
_COLUMNS = {"area": ("people", "place", "time"), "effect": ("damage", "healing", "other")}


class Design(Frozen, frozen=True):
    """A row of each table, counted from 1 so that it is also what the row adds to the DC."""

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
    def rolled_school(self) -> str:
        """The school whose skill is rolled: none of the caster's own, for another's spell."""
        return "" if self.off_school else self.school

    @property
    def harms(self) -> bool:
        return self.does == "damage" and not self.enchants

    @property
    def heals(self) -> bool:
        return self.does == "healing" and not self.enchants

    @property
    def strength(self) -> Strength:
        return INSTANT.effects[self.effect - 1]

    @property
    def painful(self) -> bool:
        return self.does == "other" and not self.enchants and self.strength.painful

    @property
    def dc(self) -> int:
        rows = self.time + self.range + self.duration + self.area + self.effect
        return rows + INSTANT.off_school * self.off_school

    @property
    def amount(self) -> int:
        return self.strength.healing if self.heals else self.strength.damage

    def rounds(self, level: int) -> int:
        return INSTANT.durations[self.duration - 1] * max(1, min(level, INSTANT.most_units))

    def range_text(self, level: int) -> Message:
        row = INSTANT.ranges[self.range - 1]
        name, metres = declared(row.name), f"{row.metres + row.each_level * max(0, level):,.10g}"
        return msg("{name}, {metres} m", name=name, metres=figures(metres)) if row.metres else name

    def area_text(self) -> Message:
        row = INSTANT.areas[self.area - 1]
        if self.covers == "people":
            return plural("{count} person", "{count} people", row.people)
        if self.covers == "place":
            return msg("{place}, {metres} m radius", place=declared(row.place), metres=row.radius)
        return msg("Sees {time} back or ahead", time=declared(row.time))

    def effect_text(self) -> Message:
        if self.enchants:
            return msg("Weapon +{n}" if self.affects == "weapon" else "Armour +{n}", n=self.effect)
        if self.harms:
            return msg("{n} damage" if self.affects == "HP" else "Drains {n} EP", n=self.amount)
        if self.heals:
            return msg("Heals {n} {track}", n=self.amount, track=self.affects)
        return declared(self.strength.other)

    def rows(self, level: int) -> list[tuple[Message, int]]:
        """Each chosen row in words, and what it adds to the DC."""
        lasts = msg("Lasts {time}", time=time_text(self.rounds(level)))
        return [
            (msg("Takes {time}", time=declared(INSTANT.times[self.time - 1])), self.time),
            (self.range_text(level), self.range),
            (lasts if self.duration > 1 else msg("Instantaneous"), self.duration),
            (self.area_text(), self.area),
            (self.effect_text(), self.effect),
            *[(msg("Off-school"), INSTANT.off_school)] * self.off_school,
        ]

    def with_choice(self, table: str, key: str) -> "Design":
        """The design with a menu's line chosen: a row, after its column if the table has any."""
        column, _, row = key.rpartition(" ")
        columns = {"covers" if table == "area" else "does": column} if column else {}
        return replace(self, **{table: int(row)}, **columns)

    def menus(self, level: int) -> Iterator[Menu]:
        for at, (table, (title, rows)) in enumerate(_TABLES.items(), 1):
            columns = ("",) if table == "effect" and self.enchants else _COLUMNS.get(table, ("",))
            options = []
            for column, row in product(columns, range(1, rows + 1)):
                key = f"{column} {row}".strip()
                choice = self.with_choice(table, key)
                label = msg("{row} (+{dc})", row=choice.rows(level)[at][0], dc=row)
                options.append(Option(key, label, chosen=choice == self))
            yield Menu(table, title, tuple(options))

    def entry(self, name: str) -> Entry:
        """The spell as it is saved. Its note is the sheet's own text, which its owner may edit."""
        saved, note = msgspec.json.encode(self).decode(), word(self.effect_text(), ENGLISH)
        data = {SYSTEM: "instant", "_design": saved, "DC": str(self.dc)}
        return Entry(SPELL, name, text=note, data=dict(data))


def saved_design(entry: Entry) -> Design:
    try:
        return msgspec.json.decode(str(entry.data.get("_design")), type=Design)
    except msgspec.DecodeError:
        advice = msg("Remove it from the sheet, and build it again with `/2d6 instant`.")
        raise Refusal("I can't read how {spell} was built.", spell=entry).plus(advice) from None
