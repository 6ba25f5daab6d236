"""One Torata spell in the act of being cast: its roll, who resists it, and what it leaves."""

from collections.abc import Mapping
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from bot.dice.rolling.results import Result
from bot.games.twod6 import gear
from bot.games.twod6.defence import deflect, readied_tier
from bot.games.twod6.lingering import power_roll, spell_effect
from bot.games.twod6.magic import TorataSpell, Use
from bot.games.twod6.working import Working, snake_eyes, term, twice, versus
from bot.sheets.changes import Change
from bot.sheets.character import Character
from bot.sheets.sheet import Entry, Property

Twist: TypeAlias = Literal["", "willing", "silk", "salt", "unlikely", "undo"]


class Casting(Struct):
    working: Working
    caster: Character
    spell: TorataSpell
    use: Use
    tier: int
    detail: str = ""
    twist: Twist = ""
    modifier: int = 0
    against: int | None = None
    """The opposing bonus, where no sheet gives it."""
    receiver: Character | None = None
    warders: tuple[Character, ...] = ()
    """Those who may have warded an object."""
    turned: bool = False
    """It has backfired, and the GM decides whether its effect stands."""

    @property
    def amount(self) -> int:
        return self.spell.amount(self.use, self.tier)

    @property
    def roll(self) -> str:
        return power_roll(self.caster, self.tier, self.modifier, salted=self.twist == "salt")

    def opposition(self, usual: str) -> str:
        return usual if self.against is None else "2d6" + term(self.against)

    def resistance(self, target: Character) -> str:
        if self.use.does == "harm" and (tier := readied_tier(target)):
            return deflect(self.working, target, tier).roll
        silk = self.use.silk and (self.twist == "silk" or gear.wears_silk(target))
        return self.opposition("2d6+Resolve") + twice(better=silk or self.twist == "unlikely")

    def is_resisted_by(self, target: Character) -> bool:
        harmless = self.use.does == "harm" and not self.amount
        willing = self.twist == "willing" or target.id == self.caster.id
        return self.use.resisted and not willing and not harmless

    def backfires(self, result: Result) -> bool:
        if snake_eyes(result):
            self.working.show_mishap(result, self.caster)
            self.working.say("It **backfires** on the caster, as the GM sees fit.", about=[])
        return snake_eyes(result)

    def roll_alone(self) -> Result | None:
        """Nothing if it backfires."""
        result = self.working.scene.roll(self.roll, self.caster)
        return None if self.backfires(result) else self.working.show(result)

    def contest(self, against: str, other: Character, what: str = "") -> Result | None:
        """Nothing if it backfires. `what` is the thing or spell that opposes it, if not `other`."""
        result = versus(self.working.scene, self.roll, self.caster, against, other)
        return None if self.backfires(result) else self.working.show(result, against=what)

    def effect(
        self, data: Mapping[str, Property] = {}, total: int | None = None, rounds: int = 0
    ) -> Entry:
        """A detail names the object of a spell, or notes what a spell on a person does."""
        names_object = self.detail and not self.use.resisted and self.use.does != "pact"
        name = self.use.effect + f": {self.detail}" * bool(names_object)
        rounds = rounds or self.use.lasts(self.tier)
        entry = spell_effect(
            self.working, self.caster, self.spell.name, self.tier, name, rounds, total
        )
        entry = replace(entry, data={**entry.data, **data})
        return (
            entry if names_object or self.caster.sheet.hidden else replace(entry, text=self.detail)
        )

    def affect(self, target: Character, *changes: Change) -> None:
        if self.turned:
            self.working.proposed += changes
        else:
            self.working.affect(self.caster, target, *changes)
