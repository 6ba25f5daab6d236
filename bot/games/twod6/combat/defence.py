"""What a target rolls against an attack: its skill, a Ward, or Deflect."""

from bot.core.message import msg
from bot.dice.tree import Side
from bot.games.twod6 import gear
from bot.games.twod6.rolls import skill_parts, two_dice
from bot.games.twod6.spells.energy import can_pay, payment
from bot.games.twod6.spells.lingering import power_roll, standing, ward_on
from bot.games.twod6.spells.spellbook import known_tiers
from bot.games.twod6.spells.tables import EP_A_TIER, USES
from bot.games.twod6.states import is_helpless
from bot.rules.procedures.lines import Option
from bot.rules.procedures.scene import Scene
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT


def usual_defence(scene: Scene, defender: Character, *, ranged: bool) -> Side:
    if ward := ward_on(defender):
        return standing(scene, defender, ward)
    if is_helpless(defender):
        return two_dice(scene, defender)
    if ranged:
        return two_dice(scene, defender, "Athletics")
    held = next((item.name for item in gear.weapons(defender) if not gear.is_ranged(item)), "")
    return two_dice(scene, defender, *skill_parts(defender, "Melee", held))


def readied_tier(defender: Character) -> int:
    """The tier of a Deflect that was cast beforehand, while it can be paid for, or else 0."""
    effect = defender.sheet.entry(EFFECT, "Deflect")
    tier = effect.number("_spell_tier") if effect and not is_helpless(defender) else 0
    return tier if tier > 0 and can_pay(defender, EP_A_TIER * tier) else 0


def deflect_options(defender: Character) -> list[Option]:
    """A button for each tier. A hidden NPC gets none, since being asked tells what it knows."""
    if defender.sheet.hidden or is_helpless(defender):
        return []
    return [
        Option(f"deflect {tier}", msg("Deflect {tier} · {ep} EP", tier=tier, ep=EP_A_TIER * tier))
        for tier in known_tiers(defender, USES["Deflect"][0])
        if can_pay(defender, EP_A_TIER * tier)
    ]


def deflect(scene: Scene, defender: Character, tier: int) -> Side:
    """Pay for a Deflect, and give its roll."""
    scene.charge(*payment(defender, EP_A_TIER * tier))
    scene.announce("{who} casts Deflect.", who=defender)
    return power_roll(scene, defender, tier)
