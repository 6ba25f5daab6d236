"""Spirit combat."""

from typing import Literal, TypeAlias

from bot.games.bodgers.game import SUCCESS
from bot.games.bodgers.melee import (
    DEFENSIVE_BONUS,
    DEFENSIVE_COST,
    asking,
    require_foe,
    standing_style,
)
from bot.games.bodgers.rolls import Part, ability, is_anothers, joined, proposing, roll, told
from bot.games.bodgers.values import bonuses, number
from bot.rules.procedures.lines import Answer, Shown
from bot.rules.procedures.procedure import Report, say
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changes import Shift
from bot.sheets.character import Character

SpiritStyle: TypeAlias = Literal["fight", "defensive", "parry", "all out"]
SPIRIT_STYLES: dict[SpiritStyle, str] = {
    "fight": "Fight",
    "defensive": "Totally defensive",
    "parry": "Divided attention",
    "all out": "All out",
}
_BONUS = {"defensive": DEFENSIVE_BONUS, "all out": 5}


def drained(total: int, style: str, foe_total: int, foe_style: str) -> int:
    """The MP that a roll takes from the foe."""
    if foe_style == "all out" and total >= SUCCESS:
        foe_total = SUCCESS - 1
    margin = total - foe_total - DEFENSIVE_COST * (style == "defensive")
    return 0 if style == "parry" else max(0, -(-margin // 10))


class SpiritCombat(Step, frozen=True, tag="bodgers.spirit"):
    who: int
    foe: int
    style: SpiritStyle | None = None
    foe_style: SpiritStyle | None = None

    def run(self, scene: Scene, answer: Answer) -> Report:
        who, foe = scene[self.who], scene[self.foe]
        require_foe(scene, who, foe, styled=bool(self.foe_style and not answer.key))
        title = told("**{}** and **{}** in spirit combat", who.name, foe.name)
        foe_style = answer.key or self.foe_style or _kept(foe)
        if not foe_style and is_anothers(scene, foe):
            return asking(title, foe, SPIRIT_STYLES, self)
        style, foe_style = self.style or _kept(who) or "fight", foe_style or "fight"
        ours, theirs = _roll(scene, who, style, foe), _roll(scene, foe, foe_style, who)
        mine, other = (ours.result.total, style), (theirs.result.total, foe_style)
        losses = [(foe, drained(*mine, *other)), (who, drained(*other, *mine))]
        outcomes = [_loss(loser, points) for loser, points in losses if points]
        return joined(
            Report(title), ours, theirs, *outcomes or [joined(told("**Nobody loses MP.**"))]
        )


def _kept(who: Character) -> str | None:
    style = standing_style(who)
    return style if style in SPIRIT_STYLES else None


def _roll(scene: Scene, who: Character, style: str, foe: Character) -> Shown:
    screens = bonuses(foe, "Spirit Foes")
    parts: list[Part] = [ability(who, "MP"), (_BONUS.get(style, 0), style), *screens]
    return roll(scene, who, parts, fumbles_at=None, reads=[foe] if screens else [])


def _loss(who: Character, points: int) -> Report:
    lines = [told("**{} loses {} MP**", who.name, points)]
    if points >= number(who, "MP"):
        lines.append(say("{} has none left.", who.name, about=[who]))
    return proposing(who, [Shift(who.id, "MP", -points)], *lines)
