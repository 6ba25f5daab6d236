"""An attack: the weapon and its qualities, the defence, and the damage that gets through."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.markup import code, escape, with_sign
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.tree import Side
from bot.games.twod6 import gear
from bot.games.twod6.defence import Defence, deflect, deflect_options, readied_tier, usual_defence
from bot.games.twod6.gear import Qualities
from bot.games.twod6.working import (
    GAME,
    Working,
    asked_twice,
    heading,
    item_term,
    named,
    side,
    skill_terms,
    term,
)
from bot.rules.planning.planner import opposed
from bot.rules.procedures.lines import Answer, Menu, Option, Prompt
from bot.rules.procedures.procedure import Report, say
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changes import Put
from bot.sheets.character import Character
from bot.sheets.ruleset import split_subject
from bot.sheets.sheet import EFFECT, ITEM, Entry

MANOEUVRES = {"disarm": "disarmed", "trip": "tripped", "shove": "shoved"}
MANOEUVRE_COST = 3
UNARMED = "Unarmed"
DAMAGE = "Damage"
"""A value or effect of this name adds to the damage of every attack."""


class Part(Frozen, frozen=True):
    """Something that adds to damage."""

    name: str
    amount: int


class Strike(Step, frozen=True, tag="2d6.strike"):
    """An attack whose roll is settled, waiting at most for the defender's choice."""

    attacker: int
    defender: int
    roll: str
    ranged: bool = False
    firearm: bool = False
    parts: tuple[Part, ...] = ()
    manoeuvre: str = ""
    blinds: int = 0
    """Rounds for each point of the margin, in place of damage."""
    aim: Side | None = None
    """The roll as it stood when the defender was asked."""

    def open(self, working: Working) -> None:
        defender = working.scene[self.defender]
        if tier := readied_tier(defender):
            self._resolve(working, deflect(working, defender, tier))
        elif options := deflect_options(defender):
            question = say("{}, how do you defend?", defender.name, about=[])
            usual = Option("usual", "Dodge" if self.ranged else "Parry", chosen=True)
            waiting = replace(self, aim=self._aim(working.scene))
            working.ask_owner(defender, question, (usual, *options), waiting)
        else:
            self._resolve(working, usual_defence(defender, ranged=self.ranged))

    def run(self, scene: Scene, answer: Answer) -> Report:
        working, defender = Working(scene), scene[self.defender]
        if answer.key == "usual":
            self._resolve(working, usual_defence(defender, ranged=self.ranged))
        else:
            self._resolve(working, deflect(working, defender, int(answer.key.split()[1])))
        return working.report()

    def _aim(self, scene: Scene) -> Side:
        return self.aim or side(scene, self.roll, scene[self.attacker])

    def _resolve(self, working: Working, defence: Defence) -> None:
        scene = working.scene
        attacker, defender = scene[self.attacker], scene[self.defender]
        contest = opposed(self._aim(scene), side(scene, defence.roll, defender))
        result = working.show(scene.roller.roll(contest))
        if defence.deflects and result.right and "snake eyes" in result.right.flags:
            working.say("The Deflect **backfires**, in a way for the GM to say.", about=[defender])
        margin = result.margin or 0
        if not result.succeeded:
            working.say("**Miss**" + ": a tie goes to the defender" * (not margin), about=[])
        elif self.blinds:
            rounds = self.blinds * margin
            working.say("**Hit**: blinded", about=[])
            working.proposed.append(Put(defender.id, Entry(EFFECT, "Blinded", rounds)))
        else:
            self._hit(working, attacker, defender, [Part("margin", margin), *self.parts])

    def _hit(
        self, working: Working, attacker: Character, defender: Character, parts: list[Part]
    ) -> None:
        done = ""
        if self.manoeuvre and sum(part.amount for part in parts) >= MANOEUVRE_COST:
            parts.append(Part(self.manoeuvre, -MANOEUVRE_COST))
            done = f"is **{MANOEUVRES[self.manoeuvre]}**."
        wound(working, attacker, defender, parts, firearm=self.firearm)
        if done:
            working.say("{} " + done, defender.name, about=[])
        elif self.manoeuvre:
            working.say("A {} takes {} damage to spare.", self.manoeuvre, MANOEUVRE_COST, about=[])


def wound(
    working: Working,
    attacker: Character,
    defender: Character,
    parts: Sequence[Part],
    *,
    firearm: bool = False,
) -> None:
    """Each audience gets as much of the sum as tells it nothing of a hidden sheet."""
    stopped = gear.armour(defender, firearm=firearm)
    raw = sum(part.amount for part in parts)
    damage = max(0, raw - stopped)
    line = say("**Hit**", about=[])
    if defender.sheet.hidden:
        template = "**Hit**: {} = **{}** before armour"
        line = say(template, _sum(parts), max(0, raw), about=[attacker], otherwise=line)
    else:
        line = say("**Hit** for **{}** damage", damage, about=[defender], otherwise=line)
    ignored = " · firearms ignore armour" * (firearm and gear.armour(defender) > stopped)
    working.lines.append(
        say(
            "**Hit**: {} = **{}** damage" + ignored,
            _sum([*parts, Part("armour", -stopped)]),
            damage,
            about=[attacker, defender],
            otherwise=line,
        )
    )
    if damage:
        working.proposed += GAME.damage(defender, damage)
    working.keep_guessing(defender)


def _sum(parts: Sequence[Part]) -> str:
    terms = [f"{with_sign(part.amount)[0]} {abs(part.amount)} {part.name}" for part in parts]
    return " ".join(text for text, part in zip(terms, parts, strict=True) if part.amount)[2:]


class Attack(Step, frozen=True, tag="2d6.attack"):
    attacker: int
    defender: int
    weapon: str = ""
    skill: str = ""
    modifier: int = 0
    damage: int = 0
    manoeuvre: str = ""
    manner: str = ""

    def run(self, scene: Scene, answer: Answer) -> Report:
        attacker, defender = scene[self.attacker], scene[self.defender]
        if attacker.id == defender.id:
            raise Refusal(f"{escape(attacker.name)} is the attacker. Name someone else as target.")
        skill = self._skill(attacker)
        weapon = self._weapon(attacker, skill)
        title = heading("**{}** attacks **{}**", attacker.name, defender.name)
        if weapon:
            values = (*title.values, weapon.name)
            title = say(title.template + " · {}", *values, about=[attacker], otherwise=title)
        working = Working(scene, title)

        qualities = gear.qualities_of(weapon) if weapon else ()
        stat = gear.wielding_stat(weapon) if weapon else "WIL"
        choices = gear.usable(qualities, attacker.whole(stat)) if qualities else [()]
        labels = {gear.listed(choice): choice for choice in choices}
        picked = [c for at, c in enumerate(choices) if (str(at),) == answer.values]
        if len(choices) > 1 and not picked:
            options = tuple(Option(str(at), label) for at, label in enumerate(labels))
            question = say(
                "{} {} is not enough for every quality at once.",
                stat,
                attacker.whole(stat),
                about=[attacker],
            )
            working.ask(Prompt(question, menus=(Menu("use", "Use which?", options),)), self)
            return working.report(private=attacker.sheet.hidden)
        used = (picked or choices)[0]
        if used:
            working.say("-# Using {}", gear.listed(used), about=[attacker])
        elif qualities:
            template = "-# {} {} is too low to use {}"
            working.say(
                template, stat, attacker.whole(stat), gear.listed(qualities), about=[attacker]
            )
        counted = used if scene.rule(GAME, "qualities") == "counted" else ()
        self._strike(attacker, weapon, skill, counted).open(working)
        return working.report()

    def _skill(self, attacker: Character) -> str:
        typed = self.skill.strip()
        for family in ("Melee", "Ranged"):
            if not typed or name_key(typed) == name_key(family):
                return family if typed else ""
        skill = attacker.proper(typed)
        if attacker.role(skill) != "skill":
            raise Refusal(f"{code(skill)} is not a skill. Attack with `Melee` or `Ranged`.")
        return skill

    def _weapon(self, attacker: Character, skill: str) -> Entry | None:
        typed = self.weapon.strip()
        if name_key(typed) == name_key(UNARMED):
            return None
        if typed:
            try:
                return attacker.pick(ITEM, typed)
            except Refusal:
                # Someone with no gear on record may name any weapon.
                if attacker.sheet.all(ITEM):
                    raise
                return Entry(ITEM, typed)
        family, subject = split_subject(skill)
        found = gear.weapons(attacker)
        if family in ("Melee", "Ranged"):
            found = [item for item in found if gear.is_ranged(item) == (family == "Ranged")]
        subject = name_key(subject or skill).removesuffix("s")
        return min(
            found,
            key=lambda item: (subject not in name_key(item.name), gear.is_ranged(item)),
            default=None,
        )

    def _strike(
        self, attacker: Character, weapon: Entry | None, skill: str, qualities: Qualities
    ) -> Strike:
        family = split_subject(skill)[0]
        if family not in ("Melee", "Ranged"):
            family = "Ranged" if weapon and gear.is_ranged(weapon) else "Melee"
        ranged = family == "Ranged"
        if skill in ("", family):
            roll = skill_terms(attacker, family, weapon.name if weapon else UNARMED)
        else:
            roll = named(attacker.governing_stat(skill) or attacker.governing_stat(family), skill)
        level = {name_key(quality.name): quality.level for quality in qualities}
        roll += item_term(attacker, weapon) + term(level.get("accurate", 0), "Accurate")
        roll += term(self.modifier)
        roll += asked_twice(self.manner)
        own = attacker.whole(DAMAGE) if attacker.is_set(DAMAGE) else int(attacker.boost(DAMAGE))
        parts = (
            Part("STR", 0 if ranged else attacker.whole("STR")),
            Part("weapon", (gear.weapon_damage(weapon) if weapon else 0) + own),
            Part("Brutal", level.get("brutal", 0)),
            Part("extra", self.damage),
        )
        firearm = ranged and weapon is not None and gear.is_firearm(weapon)
        return Strike(
            self.attacker, self.defender, "2d6" + roll, ranged, firearm, parts, self.manoeuvre
        )
