"""What sample and instant magic share: the Spellcasting roll and its chance."""

from bot.core.markup import escape, with_sign
from bot.core.refusal import Refusal
from bot.dice.rolling.roller import constant
from bot.dice.tree import has_dice, terms_of
from bot.games.twod6.working import fitting_skill
from bot.odds.chance import chance_of
from bot.rules.procedures.scene import Scene
from bot.sheets.character import Character

SKILL = "Spellcasting"


def skill_level(caster: Character, school: str = "") -> int:
    skill = fitting_skill(caster, SKILL, school)
    if not skill:
        how = "`values`" if caster.id < 0 else caster.command("sheet set", values=f"{SKILL} 1")
        raise Refusal(
            f"{escape(caster.name)} is not trained in `{SKILL}`, which cannot be rolled "
            f"untrained. Add it with {how}."
        )
    return caster.whole(skill)


def outlook(scene: Scene, caster: Character, roll: str, dc: int) -> str:
    """Markdown: `2d6+5 vs DC 11 · 72%`."""
    check = scene.plan(f"{roll} vs {dc}", caster)
    bonus = sum(constant(term) for term in terms_of(check.left.node) if not has_dice(term))
    worse = ", the worse of two," * bool(check.left.twice)
    return f"2d6{with_sign(int(bonus))}{worse} vs **DC {dc}** · **{chance_of(check) or 0:.0%}**"
