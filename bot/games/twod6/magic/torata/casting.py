"""One Torata spell in the act of being cast: its roll, who resists it, and what it leaves."""

from collections.abc import Mapping
from typing import Literal, TypeAlias

from msgspec import Struct

from bot.core.message import Text
from bot.dice.rolling.results import Result
from bot.dice.tree import Check, Side
from bot.games.twod6 import gear
from bot.games.twod6.combat.defence import deflect, readied_tier
from bot.games.twod6.rolls import SNAKE_EYES, show_snake_eyes, two_dice
from bot.games.twod6.spells.lingering import power_roll, spell_effect, standing
from bot.games.twod6.spells.tables import TorataSpell, Use
from bot.rules.procedures.scene import Scene
from bot.sheets.changes import Change, Put
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Entry, Property

Twist: TypeAlias = Literal["", "willing", "silk", "salt", "unlikely", "undo"]


class Casting(Struct):
    scene: Scene
    caster: Character
    spell: TorataSpell
    use: Use
    tier: int
    detail: str
    twist: Twist
    modifier: int
    against: int | None
    """The opposing bonus, where no sheet gives it."""
    receiver: Character
    """Who gains from an Energy Shunt."""
    turned: bool = False
    """It has backfired, and the GM decides whether its effect stands."""

    @property
    def amount(self) -> int:
        return self.spell.amount(self.use, self.tier)

    @property
    def roll(self) -> Side:
        salted = self.twist == "salt"
        return power_roll(self.scene, self.caster, self.tier, self.modifier, salted=salted)

    def opposition(self, holder: Character, effect: Entry | None) -> Side:
        """What a spell or an object rolls: the bonus given, else the effect's, else bare dice."""
        if effect and self.against is None:
            return standing(self.scene, holder, effect)
        return two_dice(self.scene, holder, self.against or 0)

    def resistance(self, target: Character) -> Side:
        if self.use.does == "harm" and (tier := readied_tier(target)):
            return deflect(self.scene, target, tier)
        silk = self.use.silk and (self.twist == "silk" or gear.wears_silk(target))
        manner = "better" if silk or self.twist == "unlikely" else ""
        bonus = "Resolve" if self.against is None else self.against
        return two_dice(self.scene, target, bonus, manner=manner)

    def is_resisted_by(self, target: Character) -> bool:
        harmless = self.use.does == "harm" and not self.amount
        willing = self.twist == "willing" or target.id == self.caster.id
        return self.use.resisted and not willing and not harmless

    def backfires(self, result: Result) -> bool:
        """Whether the roll was snake eyes, which is then reported."""
        if SNAKE_EYES in result.flags:
            show_snake_eyes(self.scene, result, self.caster)
            self.scene.announce("It **backfires** on the caster, as the GM sees fit.")
        return SNAKE_EYES in result.flags

    def attempt(self, against: Side | None = None, what: Text = "") -> Result | None:
        """Roll and show the casting, or give None if it backfires. `what` names the other side."""
        scene, roll = self.scene, self.roll
        result = scene.versus(roll, against) if against else scene.roller.roll(Check(roll))
        return None if self.backfires(result) else scene.show(result, against=what)

    def effect(
        self, data: Mapping[str, Property] = {}, total: int | None = None, rounds: int = 0
    ) -> Entry:
        """What the spell leaves. A detail names its object, or notes what it does to a person.

        A hidden caster's note is left off, since the bearer could read it.
        """
        names_object = self.detail and not self.use.resisted and self.use.does != "pact"
        name = f"{self.use.effect}: {self.detail}" if names_object else self.use.effect
        note = "" if names_object or self.caster.sheet.hidden else self.detail
        entry = Entry(EFFECT, name, rounds or self.use.lasts(self.tier), note, dict(data))
        return spell_effect(self.scene, self.caster, self.spell.name, self.tier, entry, total)

    def leave(self, target: Character, effect: Entry) -> None:
        self.affect(target, Put(target.id, effect))

    def affect(self, target: Character, *changes: Change) -> None:
        if self.turned:
            self.scene.propose(target, *changes)
        else:
            self.scene.affect(self.caster, target, *changes)
