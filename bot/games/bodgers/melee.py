"""A round of melee between two, whatever each of them is trying."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, TypeAlias, cast

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.markup import escape
from bot.core.refusal import Refusal
from bot.games.bodgers import attacks, gear, wounds
from bot.games.bodgers.advancement import Use
from bot.games.bodgers.attacks import Blow
from bot.games.bodgers.blows import land
from bot.games.bodgers.checks import can_evade, check_parts
from bot.games.bodgers.game import SUCCESS
from bot.games.bodgers.gear import Weapon
from bot.games.bodgers.rolls import Part, is_anothers, joined, require_able, roll, told, unseen
from bot.games.bodgers.values import bonuses
from bot.rules.procedures.lines import Answer, Line, Option, Prompt, Say
from bot.rules.procedures.procedure import Report, say
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.character import Character

Style: TypeAlias = Literal["fight", "defensive", "parry", "double", "evade"]
STYLES: dict[Style, str] = {
    "fight": "Fight",
    "defensive": "Totally defensive",
    "parry": "Parry only",
    "double": "Double attack",
    "evade": "Evade",
}
DEFENSIVE_BONUS = 5
DEFENSIVE_COST = 10


class Fighter(Frozen, frozen=True):
    id: int
    style: Style | None = None
    weapon: str = ""
    second: str = ""
    modifier: int = 0
    totals: tuple[int, ...] = ()
    """Once rolled: two in a double attack, and none from someone helpless."""


def standing_style(who: Character) -> Style | None:
    kept = gear.stance(who, "style")
    return next((style for style, label in STYLES.items() if label.lower() == kept), None)


def _armed(scene: Scene, fighter: Fighter) -> list[Weapon]:
    who = scene[fighter.id]
    try:
        return _weapons(who, fighter)
    except Refusal:
        if unseen(scene, who):
            raise Refusal(f"{escape(who.name)} is no longer ready. Ask the GM.") from None
        raise


def _weapons(who: Character, fighter: Fighter) -> list[Weapon]:
    first = gear.wielded(who, gear.weapon_for(who, fighter.weapon))
    # Swung in melee, a javelin is a held weapon.
    first = replace(first, kind="held") if first.kind == "missile" else first
    if fighter.style != "double":
        return [first]
    if fighter.second:
        named = replace(gear.weapon_for(who, fighter.second), off_hand=True)
        return [first, gear.wielded(who, named)]
    if second := gear.second_weapon(who, first):
        return [first, second]
    raise Refusal(f"{escape(who.name)} needs two weapons, or one and a shield, to attack twice.")


class Melee(Step, frozen=True, tag="bodgers.melee"):
    attacker: Fighter
    defender: Fighter

    def run(self, scene: Scene, answer: Answer) -> Report:
        who, foe = scene[self.attacker.id], scene[self.defender.id]
        require_foe(scene, who, foe, styled=bool(self.defender.style and not answer.key))
        if not answer.key:
            require_able(who)
            if self.attacker.second and self.attacker.style not in (None, "double"):
                raise Refusal("A `second` weapon makes a double attack, so leave out `style`.")
        chosen = "double" if self.attacker.second else standing_style(who) or "fight"
        attacker = replace(self.attacker, style=self.attacker.style or chosen)
        style = cast(Style, answer.key) or self.defender.style or standing_style(foe)
        title = told("**{}** fights **{}**", who.name, foe.name)
        if not style and is_anothers(scene, foe) and not wounds.helpless(foe):
            # Whatever is amiss with the attack is told to the attacker, not to whoever answers.
            _parts(scene, attacker, foe)
            return asking(title, foe, {each: STYLES[each] for each in _open_to(foe)}, self)
        defender = replace(self.defender, style=style if style in _open_to(foe) else "fight")
        attacker, first = _rolled(scene, attacker, foe)
        defender, second = _rolled(scene, defender, who)
        exchange = Exchange(attacker, defender).run(scene, Answer())
        return joined(Report(title), *first, *second, exchange)


def require_foe(scene: Scene, who: Character, foe: Character, *, styled: bool) -> None:
    """`styled` is whether the command says how the foe fights."""
    if who.id == foe.id:
        raise Refusal("It takes two to fight. Name someone else as the `target`.")
    if styled and not scene.controls(foe):
        raise Refusal(f"How {escape(foe.name)} fights is up to their owner or the GM.")


def asking(title: Say, foe: Character, styles: Mapping[Any, str], then: Step) -> Report:
    buttons = tuple(Option(key, label, chosen=key == "fight") for key, label in styles.items())
    prompt = Prompt(told("{}, how do you meet it?", foe.name), buttons, owners_of=(foe.id,))
    return Report(title, prompt=prompt, then=then, ping=(foe.sheet.owner,))


def _open_to(who: Character) -> list[Style]:
    able = {"double": gear.second_weapon(who, gear.weapon_for(who, "")), "evade": can_evade(who)}
    return [style for style in STYLES if able.get(style, True)]


def _parts(
    scene: Scene, fighter: Fighter, foe: Character
) -> list[tuple[Weapon | None, list[Part]]]:
    """Of each roll that a fighter makes. Evading takes no weapon."""
    who, modifier = scene[fighter.id], (fighter.modifier, "")
    if fighter.style == "evade":
        return [(None, [*check_parts(who, ["Evade"]), modifier])]
    defensive = DEFENSIVE_BONUS * (fighter.style == "defensive"), "defensive"
    return [
        (weapon, [*attacks.attack_parts(who, weapon, foe), modifier, defensive])
        for weapon in _armed(scene, fighter)
    ]


def _rolled(scene: Scene, fighter: Fighter, foe: Character) -> tuple[Fighter, list[Line]]:
    who = scene[fighter.id]
    if wounds.helpless(who):
        return fighter, [told("{} is down, and cannot defend.", who.name)]
    lines: list[Line] = []
    totals = []
    for weapon, parts in _parts(scene, fighter, foe):
        shown = roll(scene, who, parts, reads=[foe] if weapon and bonuses(foe, "Foes") else [])
        totals.append(shown.result.total)
        lines += [shown, *(attacks.fumble(scene, who, weapon, totals[-1]) if weapon else ())]
    return replace(fighter, totals=tuple(totals)), lines


class Exchange(Step, frozen=True, tag="bodgers.exchange"):
    """The rolls are in. It waits only if a double attack leaves its target a real choice."""

    attacker: Fighter
    defender: Fighter

    def run(self, scene: Scene, answer: Answer) -> Report:
        sides = (self.attacker, self.defender), (self.defender, self.attacker)
        blows: list[Blow] = []
        notes: list[Say] = []
        used: list[Use] = []
        for fighter, foe in sides:
            who = scene[fighter.id]
            landing = [at for at, total in enumerate(fighter.totals) if total >= SUCCESS]
            if len(landing) == 2 and _counters(scene, foe) and not answer.key:
                return Report(prompt=_which(scene[foe.id], fighter), then=self)
            if not fighter.totals or fighter.style == "evade":
                continue
            countered = int(answer.key) if answer.key else next(iter(landing), 0)
            weapons = _armed(scene, fighter)
            for at in landing:
                met = len(fighter.totals) == 1 or at == countered
                for outcome in _outcomes(scene, fighter, weapons[at], fighter.totals[at], foe, met):
                    if isinstance(outcome, Blow):
                        blows.append(outcome)
                    else:
                        notes.append(outcome)
            used += [(who.id, weapon.skill) for weapon in weapons]
            notes += dict.fromkeys(n for each in weapons for n in attacks.gear_notes(who, each))
        if not blows:
            notes.insert(0, self._stalemate(scene))
        return joined(*notes, land(scene, blows, used))

    def _stalemate(self, scene: Scene) -> Say:
        for fighter, foe in (self.attacker, self.defender), (self.defender, self.attacker):
            if fighter.style == "evade" and fighter.totals and foe.totals:  # noqa: SIM102
                if fighter.totals[0] > max(foe.totals):
                    return told("**{} evades**, and may leave the melee.", scene[fighter.id].name)
        if max(self.attacker.totals + self.defender.totals, default=0) < SUCCESS:
            return told("**No hit**: nobody reaches 10.")
        if self.attacker.totals == self.defender.totals:
            return told("**No hit**: a tie.")
        return told("**No hit.**")


def _defends(scene: Scene, fighter: Fighter) -> bool:
    frenzied = attacks.frenzy(scene[fighter.id])[0] and fighter.style != "evade"
    return len(fighter.totals) == 1 and not frenzied


def _counters(scene: Scene, fighter: Fighter) -> bool:
    return _defends(scene, fighter) and fighter.totals[0] >= SUCCESS


def _which(chooser: Character, attacker: Fighter) -> Prompt:
    buttons = tuple(
        Option(str(at), f"Counter the {order} ({total})")
        for at, (order, total) in enumerate(zip(("first", "second"), attacker.totals, strict=True))
    )
    question = told("{}, which attack do you counter?", chooser.name)
    return Prompt(question, buttons, owners_of=(chooser.id,))


def _outcomes(
    scene: Scene, fighter: Fighter, weapon: Weapon, total: int, foe: Fighter, met: bool
) -> Iterator[Blow | Say]:
    """What comes of a successful roll. `met` is whether the foe's roll is set against it."""
    who = scene[fighter.id]
    against = foe.totals[0] if met and len(foe.totals) == 1 else None
    parried = False
    if against is not None and _defends(scene, foe):
        if against > total or (against == total and foe.style != "evade"):
            if fighter.style == "double":
                yield told("{} turns the {} aside.", scene[foe.id].name, total)
            return
        parried = against >= SUCCESS and foe.style != "evade"
    if fighter.style == "parry":
        yield say("{} is only parrying.", who.name, about=[who])
        return
    if fighter.style == "defensive":
        total -= DEFENSIVE_COST
        yield say("{} is totally defensive, so that counts as {}.", who.name, total, about=[who])
    if total >= SUCCESS:
        hit = attacks.blow(scene, who, weapon, foe.id, total, against)
        guard = _armed(scene, foe)[0].name
        yield replace(hit, parried=parried, guard=guard)
