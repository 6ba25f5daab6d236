"""Spirit combat."""

from typing import Annotated, Literal, TypeAlias

from bot.core.message import msg, term
from bot.games.bodgers.combat import rounds
from bot.games.bodgers.combat.melee import DEFENSIVE_BONUS, DEFENSIVE_COST, ask_style, require_foe
from bot.games.bodgers.combat.stances import standing_style
from bot.games.bodgers.game import GAME
from bot.games.bodgers.magic.spells import spell_of
from bot.games.bodgers.options import actor, other
from bot.games.bodgers.rolls import resist
from bot.games.bodgers.values import SUCCESS, bonuses, number
from bot.rules.actions import Pick, action
from bot.rules.procedures.lines import Answer
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changing.changes import Shift
from bot.sheets.character import Character
from bot.sheets.sheet import Entry

Style: TypeAlias = Literal["fight", "defensive", "parry", "all out"]
_STYLES = {
    "fight": msg("Fight"),
    "defensive": msg("Totally defensive"),
    "parry": msg("Divided attention"),
    "all out": msg("All out"),
}
_BONUS = {term("defensive"): DEFENSIVE_BONUS, term("all out"): 5}


def drained(total: int, style: str, foe_total: int, foe_style: str, block: int = 0) -> int:
    """The MP that a roll takes from the foe. `block` adds to the foe's defence alone."""
    if foe_style == "all out" and total >= SUCCESS:
        foe_total = SUCCESS - 1
    margin = total - foe_total - block - DEFENSIVE_COST * (style == "defensive")
    return 0 if style == "parry" else max(0, -(-margin // 10))


@action("Fight a round of spirit combat")
def spirit(
    scene: Scene,
    *,
    target: Annotated[Character, other(term("A character, or just its MP"), "POW", term("Spirit"))],
    style: Annotated[Style | None, Pick("How you fight", _STYLES)] = None,
    foe_style: Annotated[Style | None, Pick("For a foe that you run", _STYLES)] = None,
    character: Annotated[Character, actor("POW")],
) -> None:
    require_foe(scene, character, target, foe_style)
    GAME.require_able(character)
    style = style or ("defensive" if _kept(character) == "defensive" else "fight")
    rounds.spend(scene, character, style)
    scene.title("**{who}** and **{foe}** in spirit combat", who=character, foe=target)
    SpiritCombat(character.id, target.id, style, foe_style).run(scene, Answer())


class SpiritCombat(Step, frozen=True, tag="bodgers.spirit"):
    """One round. It waits if another player must say how their character fights."""

    who: int
    foe: int
    style: Style | None = None
    foe_style: Style | None = None

    def run(self, scene: Scene, answer: Answer) -> None:
        who, foe = scene[self.who], scene[self.foe]
        foe_style = answer.key or self.foe_style or _kept(foe)
        if GAME.is_helpless(foe):
            foe_style = "parry"
        elif rounds.spent_on(scene, foe):
            scene.say("-# {who} has acted this round, so can do no harm.", who=foe, about=foe)
            foe_style = "parry"
        if not foe_style and scene.is_anothers(foe):
            ask_style(scene, foe, _STYLES, self)
            return
        rounds.spend(scene, foe, foe_style or "fight")
        ours = _roll(scene, who, self.style or _kept(who) or "fight", foe)
        theirs = _roll(scene, foe, foe_style or "fight", who)
        losses = (foe, _loss(scene, foe, ours, theirs)), (who, _loss(scene, who, theirs, ours))
        if not any(points for _, points in losses):
            scene.announce("**Nobody loses MP.**")
        for loser, points in (each for each in losses if each[1]):
            scene.announce("**{who} loses {points} MP**", who=loser, points=points)
            if points >= number(loser, "MP"):
                scene.say("{who} has none left.", who=loser, about=loser)
            scene.propose(loser, Shift(loser.id, "MP", -points))


def _kept(who: Character) -> str | None:
    """The style of the character's stance, if spirit combat has it too."""
    style = standing_style(who)
    return style if style in _STYLES else None


def _guards(effect: Entry) -> bool:
    spell = spell_of(effect)
    return bool(spell and spell.guards)


def _roll(scene: Scene, who: Character, style: str, foe: Character) -> tuple[int, str]:
    """The total, and the style that it counts in. Someone helpless only defends, on a bare die."""
    if GAME.is_helpless(who):
        scene.announce("{who} is down, and defends with a bare die.", who=who)
        return resist(scene, who), "parry"
    screens = bonuses(foe, "Spirit Foes", lambda effect: not _guards(effect))
    bonus = _BONUS.get(style, 0), style
    return resist(scene, who, "MP", bonus, *screens, reads=[foe] if screens else []), style


def _loss(scene: Scene, who: Character, attack: tuple[int, str], own: tuple[int, str]) -> int:
    """The MP that an attack takes from someone, after any Spirit Block of theirs."""
    blocks = bonuses(who, "Spirit Foes", _guards)
    blocks = [(-by, name) for by, name in blocks if name != "Spirit Foes"]
    if blocks and drained(*attack, *own):
        for by, name in blocks:
            scene.say("{it} adds {by} to {who}'s defence.", it=name, by=by, who=who, about=who)
    return drained(*attack, *own, sum(by for by, _ in blocks))
