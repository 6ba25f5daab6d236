"""What a target rolls against an attack: its skill, a Ward, or Deflect."""

from bot.core.frozen import Frozen
from bot.games.twod6 import gear
from bot.games.twod6.energy import can_pay, pay
from bot.games.twod6.lingering import is_helpless, power_roll, standing, under, ward_on
from bot.games.twod6.magic import EP_A_TIER, USES
from bot.games.twod6.spellbook import known_tiers
from bot.games.twod6.working import Working, skill_terms
from bot.rules.procedures.lines import Option
from bot.sheets.character import Character


class Defence(Frozen, frozen=True):
    roll: str
    deflects: bool = False


def usual_defence(defender: Character, *, ranged: bool) -> Defence:
    if ward := ward_on(defender):
        return Defence(standing(ward))
    if is_helpless(defender):
        return Defence("2d6")
    if ranged:
        return Defence("2d6+Athletics")
    held = [item for item in gear.weapons(defender) if not gear.is_ranged(item)]
    return Defence("2d6" + skill_terms(defender, "Melee", held[0].name if held else ""))


def readied_tier(defender: Character) -> int:
    """Of a Deflect that was cast beforehand, while it can be paid for."""
    effect = under(defender, "Deflect")
    tier = effect.number("_spell_tier") if effect and not is_helpless(defender) else 0
    return tier if tier > 0 and can_pay(defender, EP_A_TIER * tier) else 0


def deflect_options(defender: Character) -> tuple[Option, ...]:
    """None for a hidden sheet, since being asked would tell what it knows."""
    if defender.sheet.hidden or is_helpless(defender):
        return ()
    return tuple(
        Option(f"deflect {tier}", f"Deflect {tier} · {EP_A_TIER * tier} EP")
        for tier in known_tiers(defender, USES["Deflect"][0])
        if can_pay(defender, EP_A_TIER * tier)
    )


def deflect(working: Working, defender: Character, tier: int) -> Defence:
    pay(working, defender, EP_A_TIER * tier)
    working.say("{} casts Deflect.", defender.name, about=[])
    return Defence(power_roll(defender, tier), deflects=True)
