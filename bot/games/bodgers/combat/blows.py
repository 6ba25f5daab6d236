"""Attack rolls and their fumbles, and landing a blow: criticals, damage, parry and armour."""

from collections import Counter
from collections.abc import Sequence

from bot.core.frozen import Frozen
from bot.core.message import msg, plural, term
from bot.core.refusal import Refusal
from bot.games.bodgers import rolls, tables, weapons
from bot.games.bodgers.advancement.experience import Use, offer_checks
from bot.games.bodgers.game import GAME
from bot.games.bodgers.health import harm, wounds
from bot.games.bodgers.values import SUCCESS, bonuses, divided, number
from bot.games.bodgers.weapons import COMBAT, Weapon
from bot.rules.checks import Average, Part, Term
from bot.rules.procedures.lines import Answer, Menu, Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.character import Character, Missing

_FUMBLE_TABLES = {
    "held": ("melee_fumbles", msg("melee table")),
    "shield": ("melee_fumbles", msg("melee table")),
    "missile": ("missile_fumbles", msg("missile table")),
    "natural": ("natural_fumbles", msg("natural table")),
}
# An effect that can be taken again has a line for each time, and a menu holds 25 lines.
_REPEATS = {"die": 6, "armour": 2, "parry": 5}
_EFFECTS = {
    "die": (msg("Extra damage die"), msg("Keep the highest")),
    "armour": (msg("Ignore half the armour"), msg("Twice ignores it all")),
    "parry": (msg("Ignore 3 parry"), None),
    "disarm": (msg("Disarm"), msg("No wound. Needs damage over STR + DEX + the weapon's parry")),
    "break": (msg("Break the weapon"), msg("Needs damage over 5 × its parry")),
}


class Blow(Frozen, frozen=True):
    """A hit whose damage is still to be rolled."""

    by: int
    on: int
    score: int
    criticals: int
    damage: tuple[Term, ...]
    parried: bool = False
    guard: str = ""
    """The name of the weapon in the hands of whoever is hit."""
    least_die: int = 0


def criticals(attack: int, defence: int | None = None) -> int:
    return max(0, (attack - max(SUCCESS, defence or 0)) // 5)


def attack_parts(who: Character, weapon: Weapon, foe: Character) -> list[Part]:
    """The attacker's skills, and what the foe's spells take off. The rest is `influence`'s."""
    raw, *skill = weapon.abilities(who)
    levels = [(weapons.skill_with(who, weapon), name) for name in skill]
    return [Average([raw, *levels]), *bonuses(foe, "Foes")]


def fumble(scene: Scene, who: Character, weapon: Weapon, total: int) -> None:
    """Tell of the fumble, if the total is one."""
    if total > 0:
        return
    extra, first = divmod(-total, 10)
    more = [rolls.throw(scene) for _ in range(extra)]
    rule, table = _FUMBLE_TABLES[weapon.kind]
    entry = msg("entry {n}, and rolled {more}" if more else "entry {n}", n=first, more=more)
    line = msg("**{who} fumbles**: {table}, {entry}", who=who, table=table, entry=entry)
    scene.say(line, about=who, otherwise=msg("**{who} fumbles.**", who=who))
    if supplied := scene.rule(GAME, rule):
        for face in first, *more:
            scene.say("{face}: {text}", face=face, text=tables.die_table(supplied)[face], about=who)
    else:
        scene.say("-# That table is lost, so the GM says what happens.", about=who)


def note_gear(scene: Scene, who: Character, weapon: Weapon) -> None:
    """Point out a weapon that has no damage, or one that could not be held."""
    has_numbers = weapon.has_damage or who.is_set(COMBAT) or who.is_set("Damage")
    if weapon.kind != "natural" and not has_numbers:
        lack = msg("-# {who}'s {weapon} has no damage yet, so it adds 0.", who=who, weapon=weapon)
        how = who.command("item", name=weapon.name)
        scene.say("{lack} Add it with {how}.", lack=lack, how=how, about=who)
    if weapon.makeshift:
        why = wounds.out_of_use(who, [wounds.WEAPON_ARM, wounds.SHIELD_ARM])
        why = why or msg("their weapon has been knocked away or broken")
        scene.say("-# {who} fights unarmed: {why}.", who=who, why=why, about=who)


def _note_guard(scene: Scene, who: Character, weapon: Weapon) -> None:
    """Point out a shield that a parry could not use, or a weapon that has no parry."""
    shield, item = weapons.shield(who), weapon.item
    if shield and not weapons.go_together(weapon, shield):
        line = msg(
            "-# {weapon} takes both hands, so {shield} is no help.", weapon=weapon, shield=shield
        )
        scene.say(line, about=who)
    elif item and not (shield or "parry" in item.data or who.is_set("Parry")):
        how = who.command("item", name=item.name, properties="parry 2")
        scene.say("-# {it} has no `parry` yet, so it stops 0: {how}.", it=item, how=how, about=who)


def blow(
    scene: Scene, who: Character, weapon: Weapon, on: int, score: int, against: int | None
) -> Blow:
    spells = weapon.spells(who)
    flames = [(spell.weapon_damage, effect.name) for spell, effect in spells if spell.weapon_damage]
    dice = weapon.item.data.get("damage") if weapon.item else None
    if flames:
        own = max(flames)
    elif isinstance(dice, str):  # A RuneQuest weapon may keep its dice.
        own = _thrown(scene, who, dice), f"{weapon.name} ({dice})"
    else:
        own = weapon.number(who, "damage"), weapon.name
    more = bonuses(who, "Damage", weapon.takes)
    # With no damage on the weapon, the sheet's Damage stands for it.
    replaced = weapon.makeshift or (flames and not weapon.has_damage)
    more = [each for each in more if each[1] != "Damage" or not replaced]
    damage = own, (_thrown(scene, who, "DM"), "DM"), *more
    least = max((spell.least_die for spell, _ in spells), default=0)
    return Blow(who.id, on, score, criticals(score, against), damage, least_die=least)


def _thrown(scene: Scene, who: Character, text: str) -> int:
    try:
        return scene.amount(text, who).total
    except Missing:
        return 0
    except Refusal:
        fault = Refusal("The damage of {who}'s weapon is no number or roll.", who=who)
        raise fault.plus(msg("Mend it with {how}.", how=who.command("item"))) from None


def land(scene: Scene, blows: Sequence[Blow], used: Sequence[Use]) -> None:
    """Land each blow in turn, stopping at one whose critical effects must be picked."""
    for at, each in enumerate(blows):
        who = scene[each.by]
        hit = msg(
            "🎯 **{who} hits**, parried" if each.parried else "🎯 **{who} hits**, unparried",
            who=who,
        )
        if each.criticals:
            count = plural("{count} critical", "{count} criticals", each.criticals)
            scene.announce("{hit}, with **{criticals}**", hit=hit, criticals=count)
            return Criticals(tuple(blows[at:]), tuple(used)).wait(scene)
        scene.announce(hit)
        _strike(scene, each, ())
    return offer_checks(scene, used)


class Criticals(Step, frozen=True, tag="bodgers.criticals"):
    """Blows that wait while the critical effects of the first are picked."""

    blows: tuple[Blow, ...]
    used: tuple[Use, ...] = ()

    def wait(self, scene: Scene) -> None:
        first = self.blows[0]
        who, target, count = scene[first.by], scene[first.on], first.criticals
        # Everyone sees the menu, so a hidden NPC's shield must not add to it.
        shielded = first.parried or (not target.sheet.hidden and weapons.stance(target, "cover"))
        options = [
            Option(f"{key} {n}", msg("{it} ({n})", it=label, n=n) if n > 1 else label, about or "")
            for key, (label, about) in _EFFECTS.items()
            if key != "parry" or shielded
            for n in range(1, min(count, _REPEATS.get(key, 1)) + 1)
        ]
        table = harm.locations(scene)
        for at in dict.fromkeys(table[::-1]):
            options.append(Option(f"at {table.index(at)}", msg("Hit the {at}", at=at)))
        effects = plural("{count} critical effect", "{count} critical effects", count)
        menu = Menu("effects", msg("Pick {effects}", effects=effects), tuple(options), most=count)
        question = msg("{who}, pick {effects}.", who=who, effects=effects)
        scene.ask(question, self, Option("none", msg("No effects")), menu, of=who)

    def run(self, scene: Scene, answer: Answer) -> None:
        first, *rest = self.blows
        if len(answer.values) > first.criticals:
            raise Refusal("Pick up to {most}.", most=first.criticals)
        _strike(scene, first, answer.values)
        land(scene, rest, self.used)


def _strike(scene: Scene, hit: Blow, picked: Sequence[str]) -> None:
    target = scene[hit.on]
    aims = [harm.locations(scene)[int(each[3:])] for each in picked if each.startswith("at ")]
    effects = Counter(key for each in picked if (key := each.split()[0]) in _EFFECTS)
    if len(aims) > 1:
        raise Refusal("A blow lands in one place. Pick one location.")
    if effects["disarm"] and effects["break"]:
        raise Refusal("Pick disarming or breaking the weapon, not both.")
    if named := [(_EFFECTS[key][0], n) for key, n in effects.items()]:
        names = [msg("{it} ×{n}", it=label, n=n) if n > 1 else label for label, n in named]
        scene.announce("Picked: {effects}", effects=names)
    damage = rolls.damage(scene, scene[hit.by], hit.damage, 1 + effects["die"], hit.least_die)

    # The weapon may have been lost while the blow waited.
    ready = {weapon.name: weapon for weapon in weapons.ready_weapons(target)}
    weapon = ready.get(hit.guard) or weapons.weapon_for(target)
    if effects["disarm"] or effects["break"]:
        _at_weapon(scene, target, weapon, damage, bool(effects["disarm"]))
    if effects["disarm"]:
        return
    if aims:
        scene.announce("Aimed at the **{at}**", at=aims[0])
    at = aims[0] if aims else harm.locate(scene, hit.score)
    parry, armour = weapons.blocked(target, weapon, at, parried=hit.parried), weapons.armour(target)
    stopped = [
        (max(0, parry - 3 * effects["parry"]), term("parry" if hit.parried else "shield")),
        (armour - divided(armour * min(2, effects["armour"]), 2), harm.ARMOUR),
    ]
    scene.propose(target, *harm.hurt(scene, target, damage, stopped, at))
    if hit.parried:
        _note_guard(scene, target, weapon)


def _at_weapon(scene: Scene, who: Character, weapon: Weapon, damage: int, disarm: bool) -> None:
    """Try to knock the weapon away, or to break it."""
    parry = weapons.weapon_parry(who, weapon)
    over = number(who, "STR") + number(who, "DEX") + parry if disarm else 5 * parry
    done = damage > over and weapon.kind != "natural"
    if disarm:
        verdict = msg("**{who} is disarmed**" if done else "**{who} is not disarmed**", who=who)
    else:
        verdict = msg("**{who}'s weapon breaks**" if done else "**{who}'s weapon holds**", who=who)
    why = msg("there is none" if weapon.kind == "natural" else "it takes over {over}", over=over)
    scene.say("{verdict}: {why}", verdict=verdict, why=why, about=who, otherwise=verdict)
    if done:
        loss = weapons.losing(who, weapon, broken=not disarm)
        scene.propose(who, loss)
        how = who.command("effect", name=loss.entry.name, end="True")
        if weapon.item:
            how = who.command("item", name=weapon.name, properties="stowed no")
        if disarm:
            scene.say("-# To pick it up again: {how}.", how=how, about=who)
