"""What sample and instant magic share: the Spellcasting roll and its chance."""

from bot.core.message import Message, msg
from bot.dice.rolling.roller import constant
from bot.dice.tree import Check, has_dice, terms_of
from bot.games.twod6 import rolls
from bot.games.twod6.rolls import SPELLCASTING
from bot.odds.chance import chance_of
from bot.rules.checks import Part
from bot.rules.procedures.scene import Scene
from bot.sheets.character import Character


def skill_level(caster: Character, school: str = "") -> int:
    if skill := rolls.fitting_skill(caster, SPELLCASTING, school):
        return caster.whole(skill)
    raise rolls.not_trained(caster, SPELLCASTING)


def casting_check(
    scene: Scene, caster: Character, *parts: Part, dc: int, salted: bool, school: str = ""
) -> Check:
    names, options = rolls.skill_parts(caster, SPELLCASTING, school), ["dis"] * salted
    return scene.check(caster, rolls.TWO_DICE, *names, *parts, vs=dc, options=options)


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
