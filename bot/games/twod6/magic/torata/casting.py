"""One Torata spell in the act of being cast: its roll, who resists it, and what it leaves."""

from collections.abc import Mapping
from typing import Literal, TypeAlias

from msgspec import Struct

from bot.core.frozen import Frozen
from bot.core.markup import shorten
from bot.core.message import Text, msg
from bot.dice.rolling.results import Result
from bot.dice.tree import Check, Side
from bot.games.twod6 import gear
from bot.games.twod6.rolls import SNAKE_EYES, show_snake_eyes, two_dice
from bot.games.twod6.spells import lingering
from bot.games.twod6.spells.lingering import CASTER, RANK
from bot.games.twod6.spells.tables import USES, TorataSpell, Use
from bot.rules.procedures.scene import Scene
from bot.sheets.changing.changes import Change
from bot.sheets.character import Character
from bot.sheets.limits import MAX_NAME
from bot.sheets.sheet import EFFECT, SECRET, Entry, Property

Twist: TypeAlias = Literal["", "willing", "silk", "salt", "unlikely", "undo"]


class Terms(Frozen, frozen=True):
    """All that is settled about a casting. It is stored while a step waits."""

    caster: int
    """For a stored spell, whoever sets it off."""
    use: str
    tier: int
    detail: str = ""
    twist: Twist = ""
    modifier: int = 0
    against: int | None = None
    """The opposing bonus, where no sheet gives it."""
    receiver: int = 0
    """Who gains from an Energy Shunt, if anyone."""
    will: int | None = None
    """For a spell that was stored in a potion, candle, shot or pact: its maker's WIL."""
    rounds: int = 0
    """How long the candle that holds it burns."""
    in_pact: bool = False
    secret: bool = False
    """Its maker is a hidden NPC who is not in the scene."""


class Casting(Struct):
    scene: Scene
    terms: Terms
    turned: bool = False
    """It has backfired, and the GM decides whether its effect stands."""

    @property
    def caster(self) -> Character:
        return self.scene[self.terms.caster]

    @property
    def spell(self) -> TorataSpell:
        return USES[self.terms.use][0]

    @property
    def use(self) -> Use:
        return USES[self.terms.use][1]

    @property
    def tier(self) -> int:
        return self.terms.tier

    @property
    def is_stored(self) -> bool:
        """Whether it was cast and paid for earlier, and so cannot backfire or be forestalled."""
        return self.terms.will is not None

    @property
    def amount(self) -> int:
        return self.spell.amount(self.use, self.tier)

    @property
    def lasts(self) -> int:
        return self.terms.rounds or self.use.lasts(self.tier)

    @property
    def roll(self) -> Side:
        scene, terms, salted = self.scene, self.terms, self.terms.twist == "salt"
        side = lingering.power_roll(
            scene, self.caster, self.tier, terms.modifier, salted=salted, will=terms.will
        )
        if not terms.secret:
            return side
        return lingering.fixed_total(scene, self.caster, scene.roller.roll(Check(side)).total)

    def opposition(self, holder: Character, effect: Entry | None) -> Side:
        """What a spell or an object rolls: the bonus given, else the effect's, else bare dice."""
        if effect and self.terms.against is None:
            return lingering.standing(self.scene, holder, effect)
        return two_dice(self.scene, holder, self.terms.against or 0)

    def resistance(self, target: Character) -> Side:
        twist, against = self.terms.twist, self.terms.against
        silk = self.use.silk and (twist == "silk" or gear.wears_silk(target))
        manner = "better" if silk or twist == "unlikely" else ""
        bonus = "Resolve" if against is None else against
        return two_dice(self.scene, target, bonus, manner=manner)

    def is_resisted_by(self, target: Character) -> bool:
        harmless = self.use.does == "harm" and not self.amount
        own = target.id == self.caster.id and not self.terms.in_pact
        return self.use.resisted and self.terms.twist != "willing" and not own and not harmless

    def backfires(self, result: Result) -> bool:
        """Whether the roll was snake eyes, which is then reported."""
        if self.is_stored or SNAKE_EYES not in result.flags:
            return False
        show_snake_eyes(self.scene, result, self.caster)
        self.scene.announce("It **backfires** on the caster, as the GM sees fit.")
        return True

    def attempt(self, against: Side | None = None, what: Text = "") -> Result | None:
        """Roll and show the casting, or give None if it backfires. `what` names the other side."""
        scene, roll = self.scene, self.roll
        result = scene.versus(roll, against) if against else scene.roller.roll(Check(roll))
        if self.backfires(result):
            return None
        if self.terms.in_pact:  # Both sides are its bearer's, so a verdict could name no winner.
            return scene.show(result, msg("The spell"), against=what, verdict=False)
        return scene.show(result, against=what)

    @property
    def _names_object(self) -> bool:
        return bool(self.terms.detail) and not self.use.resisted and self.use.does != "pact"

    @property
    def _effect_name(self) -> str:
        detailed = shorten(f"{self.use.effect}: {self.terms.detail}", MAX_NAME)
        return detailed if self._names_object else self.use.effect

    def effect(
        self, data: Mapping[str, Property] = {}, total: int | None = None, rounds: int = 0
    ) -> Entry:
        """What the spell leaves. A detail names its object, or notes what it does to a person.

        A hidden caster's note is left off, since the bearer could read it.
        """
        note = "" if self._names_object or self.caster.sheet.hidden else self.terms.detail
        data = {**data, **({SECRET: 1} if self.terms.secret else {})}
        return self.marked(
            Entry(EFFECT, self._effect_name, rounds or self.lasts, note, data), total
        )

    def marked(self, effect: Entry, total: int | None = None) -> Entry:
        """The effect as one that this spell has made, and that a Dispel can end."""
        return lingering.spell_effect(
            self.scene, self.caster, self.spell.name, self.tier, effect, total, self.terms.will
        )

    def stronger_on(self, target: Character, rounds: int) -> Entry | None:
        """The target's effect of the same name, if a new one that lasts so long cannot replace it.

        That is a higher tier; or an equal one that lasts longer, or is another caster's hold.
        """
        old = target.sheet.entry(EFFECT, self._effect_name) if self.use.effect else None
        if old is None:
            return None
        outlasts = rounds > 0 and not 0 < old.amount <= rounds
        if "_spell" not in old.data:
            return old if self.use.resisted and outlasts else None
        tier = old.number(RANK)
        if RANK not in old.data:  # Version 0.1.0 kept only its tier + WIL, or a total.
            tier = old.number("_spell_power", 99) - self.caster.whole("WIL")
        is_held = self.use.resisted and old.number(CASTER) != self.caster.id
        return old if tier > self.tier or (tier == self.tier and (is_held or outlasts)) else None

    def leave(self, target: Character, effect: Entry) -> None:
        if old := self.stronger_on(target, effect.amount):
            line = msg("{who} keeps {effect}, which is no weaker.", who=target, effect=old)
            self.scene.say(line, about=target)
            self.affect(target)
        else:
            self.affect(target, lingering.laid_on(target, effect))

    def affect(self, target: Character, *changes: Change) -> None:
        if self.turned:
            self.scene.propose(target, *changes)
        else:
            self.scene.affect(self.caster, target, *changes)
