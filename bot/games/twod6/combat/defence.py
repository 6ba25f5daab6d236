"""What a target rolls against an attack: its skill, a Ward, or Deflect."""

from msgspec import Struct

from bot.core.message import Message, msg
from bot.dice.rolling.results import Result
from bot.dice.tree import Side
from bot.games.twod6 import gear
from bot.games.twod6.combat import weapons
from bot.games.twod6.game import GAME
from bot.games.twod6.rolls import SNAKE_EYES, item_part, two_dice, with_stat
from bot.games.twod6.spells.energy import can_pay, payment
from bot.games.twod6.spells.lingering import WILL, is_forestalled, power_roll, standing, ward_on
from bot.games.twod6.spells.spellbook import known_tiers
from bot.games.twod6.spells.tables import EP_A_TIER, USES
from bot.rules.procedures.lines import Answer, Option
from bot.rules.procedures.scene import Scene
from bot.sheets.changing.changes import Remove
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Entry

_USUAL = "usual"


def usual_defence(scene: Scene, defender: Character, *, ranged: bool) -> Side:
    if ward := ward_on(defender):
        return standing(scene, defender, ward)
    if GAME.is_helpless(defender):
        return two_dice(scene, defender)
    shield = item_part(defender, gear.best_shield(defender))
    if ranged:
        return two_dice(scene, defender, "Athletics", shield)
    held = weapons.usual_weapon(defender, "Melee")
    skill = weapons.skill_for(defender, "Melee", held)
    return two_dice(scene, defender, *with_stat(defender, skill), shield, using=held.name)


def _stored(defender: Character) -> Entry | None:
    """A Deflect from a potion or a candle, which its maker has paid for."""
    effect = defender.sheet.entry(EFFECT, "Deflect")
    return effect if effect and WILL in effect.data else None


def readied_tier(defender: Character) -> int:
    """The tier of a Deflect that was cast beforehand, while it can be paid for, or else 0."""
    effect = defender.sheet.entry(EFFECT, "Deflect")
    tier = effect.number("_spell_tier") if effect and not GAME.is_helpless(defender) else 0
    return tier if tier > 0 and (_stored(defender) or can_pay(defender, EP_A_TIER * tier)) else 0


def offers_deflect(scene: Scene, defender: Character, usual: Message, then: Struct) -> bool:
    """Ask a defender who could cast Deflect whether they do, and say whether they were asked.

    A hidden NPC is not, since being asked tells what it knows.
    """
    if defender.sheet.hidden or GAME.is_helpless(defender) or readied_tier(defender):
        return False
    options = [
        Option(f"deflect {tier}", msg("Deflect {tier} · {ep} EP", tier=tier, ep=EP_A_TIER * tier))
        for tier in known_tiers(defender, USES["Deflect"][0])
        if can_pay(defender, EP_A_TIER * tier)
    ]
    if options:
        question = msg("{who}, how do you defend?", who=defender)
        scene.ask(
            question,
            then,
            Option(_USUAL, usual, chosen=True),
            *options,
            of=defender,
            is_defence=True,
        )
    return bool(options)


def chosen_tier(answer: Answer) -> int:
    """The tier in an answer to `offers_deflect`, or 0 for the usual defence."""
    return 0 if answer.key == _USUAL else int(answer.key.split()[1])


def deflect(scene: Scene, defender: Character, tier: int) -> Side | None:
    """Cast a Deflect and give its roll, or None if the tier is 0 or a waiting Dispel stops it.

    Choosing or readying it is the defender's consent, so its EP is paid at once.
    """
    if not tier:
        return None
    GAME.require_able(defender)
    scene.announce("{who} casts Deflect.", who=defender)
    if stored := _stored(defender):
        if not stored.amount:
            scene.levy(Remove(defender.id, EFFECT, stored.name))
        return power_roll(scene, defender, readied_tier(defender), will=stored.number(WILL))
    scene.levy(*payment(defender, EP_A_TIER * tier))
    if is_forestalled(scene, defender, tier, salted=False):
        return None
    return power_roll(scene, defender, tier)


def note_backfire(scene: Scene, defender: Character, result: Result) -> None:
    """Report snake eyes on the Deflect that was the right side of this roll."""
    if result.right and SNAKE_EYES in result.right.flags:
        scene.say("The Deflect **backfires**, in a way for the GM to say.", about=defender)
