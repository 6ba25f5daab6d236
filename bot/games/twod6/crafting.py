"""The figures for magic items, ammunition, potions and candles. The rules give no prices."""

from typing import Literal, TypeAlias

from bot.games.twod6.energy import can_pay, pay
from bot.games.twod6.magic import EP_A_TIER, GRAMS_AN_EP, KESSHO
from bot.games.twod6.spellbook import (
    castable_tiers,
    has_talent,
    require_tier,
    torata_called,
    torata_name,
)
from bot.games.twod6.working import Working, heading
from bot.rules.procedures.lines import Answer
from bot.rules.procedures.procedure import Report
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changes import Adjust
from bot.sheets.character import Character
from bot.sheets.sheet import ITEM

Ware: TypeAlias = Literal["item", "ammunition", "potion", "candle"]
AMMUNITION = {3: "a pistol or shortbow", 9: "a musket, scattergun or longbow"}
CANDLE_MINUTES = 10
CANDLE_FEET = 10


class Craft(Step, frozen=True, tag="2d6.craft"):
    maker: int
    ware: Ware
    spell: str
    tier: int = 0
    minutes: int = CANDLE_MINUTES

    def run(self, scene: Scene, answer: Answer) -> Report:
        maker, spell = scene[self.maker], torata_called(self.spell)
        tier = self.tier or spell.tiers[0]
        require_tier(spell.name, tier, spell.tiers)
        ep, name = EP_A_TIER * tier, f"{torata_name(self.spell)} {tier}"
        working = Working(scene, heading("**{}** of {} · {} EP", self.ware.title(), name, ep))
        knows = tier in castable_tiers(maker, spell)
        if self.ware == "item":
            self._item(working, maker, tier)
        elif self.ware == "ammunition":
            for holds, weapons in AMMUNITION.items():
                fits = "✓ Fits" if ep <= holds else "✗ Too much for"
                working.say(fits + " a shot from {} ({} EP)", weapons, holds, about=[])
        elif self.ware == "candle":
            template = "Works within {} feet for **{}** minutes, at **{}×** a plain one's price."
            times = f"{self.minutes / CANDLE_MINUTES:g}"
            working.say(template, CANDLE_FEET, self.minutes, times, about=[])
        else:
            working.say("Its maker pays the **{}** EP, and the drinker none.", ep, about=[])
            if knows and maker.id > 0:
                _offer_potion(working, maker, name, ep)
        if not knows:
            working.say("-# The maker must know it, and {} does not.", maker.name, about=[maker])
        return working.report(private=maker.sheet.hidden)

    def _item(self, working: Working, maker: Character, tier: int) -> None:
        ep = EP_A_TIER * tier
        template = "A spellstone and **{}** chunks of {} (1 oz each, {} g in all)."
        working.say(template, ep, KESSHO, ep * GRAMS_AN_EP, about=[])
        working.say("**{}** day" + "s" * (tier > 1) + " of work.", tier, about=[])
        if has_talent(maker, "Magewright"):
            working.say(
                "-# As a Magewright, {} pays only for materials.", maker.name, about=[maker]
            )


def _offer_potion(working: Working, maker: Character, name: str, ep: int) -> None:
    if can_pay(maker, ep):
        pay(working, maker, ep)
        working.proposed += [*working.paid, Adjust(maker.id, ITEM, f"Potion of {name}", 1)]
        working.paid.clear()
    else:
        working.say("{} has too little EP to make one now.", maker.name, about=[maker])
