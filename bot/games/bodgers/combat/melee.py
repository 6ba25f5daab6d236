"""A round of melee between two, whatever each of them is trying."""

from collections.abc import Mapping
from typing import Annotated, cast

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.message import Message, msg, term
from bot.core.refusal import Refusal
from bot.games.bodgers import weapons
from bot.games.bodgers.advancement.experience import Use
from bot.games.bodgers.combat import blows, gear_questions, rounds
from bot.games.bodgers.combat.stances import STYLES, Style, can_evade, standing_style
from bot.games.bodgers.game import GAME
from bot.games.bodgers.magic.spells import frenzy
from bot.games.bodgers.options import Modifier, WeaponName, a_name, actor, other, weapon_names
from bot.games.bodgers.rolls import plan, roll
from bot.games.bodgers.values import SUCCESS, bonuses
from bot.games.bodgers.weapons import COMBAT, Weapon
from bot.rules.actions import Numeric, Pick, action
from bot.rules.checks import Part
from bot.rules.procedures.lines import Answer, Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.character import Character

DEFENSIVE_BONUS = 5
DEFENSIVE_COST = 10
_FOE = term("A character, or numbers: Combat 6, Damage 3, Parry 2, Armour 1")


@action("Fight a round of melee")
def melee(
    scene: Scene,
    *,
    target: Annotated[Character, other(_FOE, COMBAT, term("Foe"))],
    weapon: WeaponName = "",
    style: Annotated[Style | None, Pick("How you fight this round", STYLES)] = None,
    second: Annotated[str, a_name(term("Another weapon, for a double attack"), weapon_names)] = "",
    modifier: Modifier = 0,
    foe_style: Annotated[Style | None, Pick("For a foe that you run", STYLES)] = None,
    foe_modifier: Annotated[int, Numeric("To their roll", -100, 100)] = 0,
    character: Annotated[Character, actor(COMBAT)],
) -> None:
    require_foe(scene, character, target, foe_style)
    GAME.require_able(character)
    if second and style not in (None, "double"):
        raise Refusal("A `second` weapon makes a double attack, so leave out `style`.")
    scene.title("**{who}** fights **{foe}**", who=character, foe=target)
    attacker = Fighter(character.id, style, weapon, second, modifier)
    Melee(attacker, Fighter(target.id, foe_style, modifier=foe_modifier)).run(scene, Answer())


def require_foe(scene: Scene, who: Character, foe: Character, foe_style: str | None = None) -> None:
    """Refuse a fight with oneself, or a style given for a foe whom the user does not run."""
    if who.id == foe.id:
        raise Refusal("It takes two to fight. Name someone else as the `target`.")
    if foe_style and not scene.controls(foe):
        raise Refusal("How {foe} fights is up to their owner or the GM.", foe=foe)


def ask_style(scene: Scene, foe: Character, styles: Mapping[str, Message], then: Step) -> None:
    buttons = (Option(key, label, chosen=key == "fight") for key, label in styles.items())
    scene.ask(msg("{foe}, how do you meet it?", foe=foe), then, *buttons, of=foe, is_defence=True)


def _in_hand(who: Character, typed: str) -> Weapon:
    weapon = weapons.wielded(who, weapons.weapon_for(who, typed))
    if weapon.kind == "missile" and weapon.is_a("launcher"):
        raise Refusal("{weapon} is no use in melee. Use `/bodgers shoot`.", weapon=weapon)
    return weapon.swung


def _beside(who: Character, first: Weapon, typed: str) -> Weapon:
    """The second weapon of a double attack, by its name."""
    second = replace(weapons.weapon_for(who, typed), off_hand=True)
    if not weapons.go_together(first, second):
        raise Refusal("{who} has too few hands for {both:and}.", who=who, both=[first, second])
    if first.item and first.item == second.item and first.item.amount < 2:
        raise Refusal("{who} has only one {weapon}. Name another `second`.", who=who, weapon=first)
    return second


def _own_style(who: Character) -> Style:
    """How someone attacks who has not said. A stance that never strikes is only for defence."""
    kept = standing_style(who)
    return kept if kept in ("defensive", "double") and kept in _open_to(who) else "fight"


def _open_to(who: Character) -> dict[str, Message]:
    able = {"double": weapons.second_weapon(who, weapons.weapon_for(who)), "evade": can_evade(who)}
    return {key: label for key, label in STYLES.items() if able.get(key, True)}


class Fighter(Frozen, frozen=True):
    id: int
    style: Style | None = None
    weapon: str = ""
    second: str = ""
    modifier: int = 0
    totals: tuple[int, ...] = ()
    """Once rolled: two in a double attack, and none from someone with no defence."""
    spent: str = ""
    """What they had already done this round, which leaves them only their defence."""

    def armed(self, who: Character) -> list[Weapon]:
        """The weapon in hand, and the second one in a double attack."""
        first = _in_hand(who, self.weapon)
        if self.style != "double":
            return [first]
        if self.second:
            return [first, _beside(who, first, self.second)]
        if second := weapons.second_weapon(who, first):
            return [first, second]
        if first.is_two_handed:
            raise Refusal("{it} takes both hands, so it makes no double attack.", it=first)
        raise Refusal("{who} needs two weapons, or one and a shield, to attack twice.", who=who)

    def rolls(self, who: Character, foe: Character) -> list[tuple[Weapon | None, list[Part]]]:
        """The weapon and the parts of each roll to be made. Evading takes no weapon."""
        if self.style == "evade":
            return [(None, ["Evade", self.modifier])]
        is_defensive = "defensive" in (self.style, self.spent)
        more = self.modifier, (DEFENSIVE_BONUS * is_defensive, term("defensive"))
        return [(each, [*blows.attack_parts(who, each, foe), *more]) for each in self.armed(who)]

    def ask_about_gear(self, who: Character) -> None:
        if not GAME.is_helpless(who) and self.style not in ("evade", "parry"):
            for weapon in self.armed(who):
                gear_questions.about_weapon(who, weapon)
        gear_questions.about_shields(who)
        gear_questions.about_armour(who)

    def rolled(self, scene: Scene, foe: Character) -> "Fighter":
        who, totals = scene[self.id], []
        if GAME.is_helpless(who):
            scene.announce("{who} is down, and cannot defend.", who=who)
            return self
        if self.spent == "double":
            scene.announce("{who} has made a double attack, so has no defence.", who=who)
            return self
        if self.spent and self.style == "parry":
            scene.say("-# {who} has acted this round, so only parries.", who=who, about=who)
        for weapon, parts in self.rolls(who, foe):
            reads = [foe] if weapon and bonuses(foe, "Foes") else []
            made = roll(scene, who, *parts, label=who.name, vs=None, weapon=weapon, reads=reads)
            totals.append(made.total)
            if weapon:
                blows.fumble(scene, who, weapon, made.total)
        return replace(self, totals=tuple(totals))

    def defends(self, scene: Scene) -> bool:
        """Whether the roll is set against the foe's. A double attack's or a frenzy's is not."""
        return len(self.totals) == 1 and (self.style == "evade" or not frenzy(scene[self.id])[0])


class Melee(Step, frozen=True, tag="bodgers.melee"):
    """An attack. It waits if another player must say how their character meets it."""

    attacker: Fighter
    defender: Fighter

    def run(self, scene: Scene, answer: Answer) -> None:
        who, foe = scene[self.attacker.id], scene[self.defender.id]
        usual = "double" if self.attacker.second else _own_style(who)
        attacker = replace(self.attacker, style=self.attacker.style or usual)
        if not answer.key:
            rounds.spend(scene, who, attacker.style or usual)
            attacker.ask_about_gear(who)
        style = cast(Style, answer.key) or self.defender.style or standing_style(foe)
        spent, open_to_foe = rounds.spent_on(scene, foe), _open_to(foe)
        if spent or GAME.is_helpless(foe):
            style = "evade" if spent == "evade" and can_evade(foe) else "parry"
        elif not style and scene.is_anothers(foe):
            # Whatever is amiss with the attack is told to the attacker, not to whoever answers.
            for weapon, parts in attacker.rolls(who, foe):
                plan(scene, who, *parts, weapon=weapon)
            return ask_style(scene, foe, open_to_foe, self)
        style = style if style and style in open_to_foe else "fight"
        rounds.spend(scene, foe, style)
        defender = replace(self.defender, style=style, spent=spent)
        defender.ask_about_gear(foe)
        exchange = Exchange(attacker.rolled(scene, foe), defender.rolled(scene, who))
        return exchange.run(scene, Answer())


class Exchange(Step, frozen=True, tag="bodgers.exchange"):
    """Settling the rolls. It waits if the target of a double attack has a choice to counter."""

    attacker: Fighter
    defender: Fighter

    @property
    def _sides(self) -> tuple[tuple[Fighter, Fighter], ...]:
        return (self.attacker, self.defender), (self.defender, self.attacker)

    def run(self, scene: Scene, answer: Answer) -> None:
        for fighter, foe in self._sides if not answer.key else ():
            both_land = len(fighter.totals) == 2 and min(fighter.totals) >= SUCCESS
            if both_land and foe.defends(scene) and foe.totals[0] >= SUCCESS:
                first = Option("0", msg("Counter the first ({total})", total=fighter.totals[0]))
                second = Option("1", msg("Counter the second ({total})", total=fighter.totals[1]))
                question = msg("{who}, which attack do you counter?", who=scene[foe.id])
                return scene.ask(question, self, first, second, of=scene[foe.id], is_defence=True)
        landed: list[blows.Blow] = []
        used: list[Use] = []
        notes_start = len(scene.lines)
        for fighter, foe in self._sides:
            if not fighter.totals or fighter.style == "evade":
                continue
            who, held = scene[fighter.id], fighter.armed(scene[fighter.id])
            landing = [at for at, total in enumerate(fighter.totals) if total >= SUCCESS]
            countered = int(answer.key) if answer.key else next(iter(landing), 0)
            for at in landing:
                met = len(fighter.totals) == 1 or at == countered
                landed += _hit(scene, fighter, held[at], fighter.totals[at], foe, met)
            used += [(who.id, weapon.skill) for weapon in held]
            for weapon in {each.name: each for each in held if not fighter.spent}.values():
                blows.note_gear(scene, who, weapon)
        if not landed:
            scene.lines.insert(notes_start, scene.line(self._stalemate(scene), about=()))
        return blows.land(scene, landed, used)

    def _stalemate(self, scene: Scene) -> Message:
        for fighter, foe in self._sides:
            if fighter.style == "evade" and foe.totals and fighter.totals > (max(foe.totals),):
                return msg("💨 **{who} evades**, and may leave the melee.", who=scene[fighter.id])
        if max(self.attacker.totals + self.defender.totals, default=0) < SUCCESS:
            return msg("❌ **No hit**: nobody reaches 10.")
        is_tie = self.attacker.totals == self.defender.totals
        return msg("🟡 **No hit**: a tie." if is_tie else "❌ **No hit.**")


def _hit(
    scene: Scene, fighter: Fighter, weapon: Weapon, total: int, foe: Fighter, met: bool
) -> list[blows.Blow]:
    """The blow, if any, of a successful roll. `met` is whether the foe's roll is set against it."""
    who, target, parried = scene[fighter.id], scene[foe.id], False
    against = foe.totals[0] if met and len(foe.totals) == 1 else None
    if against is not None and foe.defends(scene):
        if against > total or (against == total and foe.style != "evade"):
            if fighter.style == "double":
                scene.announce("{who} turns the {total} aside.", who=target, total=total)
            return []
        parried = against >= SUCCESS and foe.style != "evade"
    if fighter.style == "parry":
        if not fighter.spent:
            scene.say("{who} is only parrying.", who=who, about=who)
        return []
    if fighter.style == "defensive":
        total -= DEFENSIVE_COST
        scene.say("{who} is totally defensive, so that counts as {n}.", who=who, n=total, about=who)
    if total < SUCCESS:
        return []
    hit = blows.blow(scene, who, weapon, foe.id, total, against)
    return [replace(hit, parried=parried, guard=foe.armed(target)[0].name)]
