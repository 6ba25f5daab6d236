"""What sample and instant magic share: the Spellcasting roll and its chance."""

from bot.core.message import Message, msg, term
from bot.dice.rolling.roller import constant
from bot.dice.tree import Check, has_dice, terms_of
from bot.games.twod6 import gear, rolls
from bot.games.twod6.game import GAME
from bot.odds.chance import chance_of
from bot.rules.checks import Part
from bot.rules.gear import in_use
from bot.rules.procedures.scene import Scene
from bot.sheets.character import Character


def skill_level(caster: Character, school: str = "") -> int:
    return caster.whole(rolls.casting_skill(caster, school))


def amplifier_bonus(caster: Character, rule: str) -> int:
    """What the caster's items add, within the house's limit. Those that hinder always count."""
    bonuses = [gear.casting_bonus(caster, item) for item in in_use(caster)]
    if rule == "any":
        return sum(bonuses)
    helps = sorted((bonus for bonus in bonuses if bonus > 0), reverse=True)
    stat, _, caps_bonus = rule.partition("-")
    limit = max(0, caster.whole(stat))
    helped = min(sum(helps), limit) if caps_bonus else sum(helps[:limit])
    return helped + sum(bonus for bonus in bonuses if bonus < 0)


def casting_check(
    scene: Scene, caster: Character, *parts: Part, dc: int, salted: bool, school: str = ""
) -> Check:
    """The roll, with the caster's amplifiers. Whoever casts it must first be found able to."""
    names = rolls.with_stat(caster, rolls.casting_skill(caster, school))
    amplifiers = amplifier_bonus(caster, scene.rule(GAME, "amplifiers")), term("amplifiers")
    terms = rolls.TWO_DICE, *names, *parts, amplifiers
    return scene.check(caster, *terms, vs=dc, options=["dis"] * salted, involuntary=True)


def outlook(check: Check, dc: int) -> Message:
    """A casting's bonus, DC and chance, to show before it is rolled."""
    return msg(
        "2d6{bonus:+}, the worse of two, vs **DC {dc}** · **{chance:%}**"
        if check.left.twice
        else "2d6{bonus:+} vs **DC {dc}** · **{chance:%}**",
        bonus=int(sum(constant(each) for each in terms_of(check.left.node) if not has_dice(each))),
        dc=dc,
        chance=chance_of(check) or 0,
    )
