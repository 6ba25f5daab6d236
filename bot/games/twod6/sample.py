"""Sample magic: a learned spell, cast against one DC with whatever help can be had."""

from msgspec.structs import replace

from bot.core.markup import escape, with_sign
from bot.core.refusal import Refusal
from bot.games.twod6.attack import Part, Strike
from bot.games.twod6.lingering import is_forestalled, is_salted, spell_effect
from bot.games.twod6.magic import MAX_LEVEL, SAMPLE, Pace, magnitude
from bot.games.twod6.spellbook import casts_freely, has_talent, not_learned, sample_spell
from bot.games.twod6.spellcasting import SKILL, outlook, skill_level
from bot.games.twod6.working import GAME, Working, heading, skill_terms, term, twice
from bot.rules.procedures.lines import Answer, Menu, Option, Prompt
from bot.rules.procedures.procedure import Report, say
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.belongings import at_hand
from bot.sheets.changes import Put, Shift
from bot.sheets.character import Character
from bot.sheets.sheet import SPELL

_MOST_BLOOD = 24
"""A menu holds 25 lines."""


def pace_bonus(caster: Character, pace: Pace) -> int:
    return 0 if any(has_talent(caster, talent) for talent in pace.unless) else pace.bonus


def amplifier_bonus(caster: Character, rule: str) -> int:
    bonuses = sorted((item.number("casting") for item in at_hand(caster)), reverse=True)
    helps = [bonus for bonus in bonuses if bonus > 0]
    hindrance = sum(bonus for bonus in bonuses if bonus < 0)
    if rule == "any":
        return sum(bonuses)
    stat, _, caps_bonus = rule.partition("-")
    limit = max(0, caster.whole(stat))
    return hindrance + (min(sum(helps), limit) if caps_bonus else sum(helps[:limit]))


class SampleCast(Step, frozen=True, tag="2d6.sample"):
    caster: int
    spell: str
    level: int = 0
    """0 for as high as it is known."""
    targets: tuple[int, ...] = ()
    victim: int = 0
    """Whose blood is spent, if not the caster's."""
    modifier: int = 0
    salted: bool = False
    pace: str = ""
    blood: int = 0

    def run(self, scene: Scene, answer: Answer) -> Report:
        caster = scene[self.caster]
        level = self._level(caster)
        if len(self.targets) > (1 if sample_spell(self.spell).attack else magnitude(level)):
            raise Refusal(f"That is too many targets for {escape(self.spell)} at level {level}.")
        step = self
        if answer.key == "pace":
            step = replace(self, pace=answer.values[0])
        elif answer.key == "blood":
            step = replace(self, blood=int(answer.values[0]))
        step = replace(step, blood=min(step.blood, step._most_blood(scene)))

        title = heading("**{}** casts **{}**", caster.name, self.spell)
        full = say(title.template + ", level {}", *title.values, level, about=[caster])
        working = Working(scene, replace(full, otherwise=title))
        if answer.key == "cast":
            step._cast(working, caster, level)
            return working.report(restart=True)
        step._offer(working, caster, level)
        return working.report(restart=True, private=caster.sheet.hidden)

    def _level(self, caster: Character) -> int:
        entry = caster.sheet.entry(SPELL, self.spell)
        known = max(1, entry.amount) if entry else 0
        if not casts_freely(caster) and max(1, self.level) > known:
            raise not_learned(caster, self.spell + f" at level {self.level}" * bool(known))
        return min(self.level or known or 1, MAX_LEVEL)

    def _most_blood(self, scene: Scene) -> int:
        donor = scene[self.victim or self.caster]
        most = min(skill_level(scene[self.caster]), _MOST_BLOOD)
        unseen = donor.sheet.hidden and donor.id != self.caster
        return max(0, most if unseen else min(most, donor.gauge("HP").current))

    def _paces(self, caster: Character) -> list[Pace]:
        entry = caster.sheet.entry(SPELL, self.spell)
        ritual = entry is not None and entry.flag("ritual")
        return [pace for pace in SAMPLE.paces if pace.ritual or not ritual]

    def _pace(self, caster: Character) -> Pace:
        paces = self._paces(caster)
        return next((pace for pace in paces if pace.key == (self.pace or "round")), paces[0])

    def _roll(self, scene: Scene, caster: Character, level: int) -> str:
        return (
            f"2d6{skill_terms(caster, SKILL)}{term(-level, 'level')}"
            + term(pace_bonus(caster, self._pace(caster)), "time")
            + term(self.blood, "blood")
            + term(amplifier_bonus(caster, scene.rule(GAME, "amplifiers")), "amplifiers")
            + term(self.modifier)
            + twice(worse=self.salted or is_salted(caster))
        )

    def _offer(self, working: Working, caster: Character, level: int) -> None:
        scene = working.scene
        working.say("-# {}", sample_spell(self.spell).does.format(magnitude(level)), about=[caster])
        paces = tuple(
            Option(
                pace.key,
                f"Take {pace.name} ({with_sign(pace_bonus(caster, pace))})",
                chosen=pace is self._pace(caster),
            )
            for pace in self._paces(caster)
        )
        menus = [Menu("pace", "Casting time", paces)]
        if most := self._most_blood(scene):
            whose = f" from {scene[self.victim].name}" if self.victim else ""
            bloods = tuple(
                Option(
                    str(hp),
                    f"Spend {hp} HP{whose} (+{hp})" if hp else "No blood magic",
                    chosen=hp == self.blood,
                )
                for hp in range(most + 1)
            )
            menus.append(Menu("blood", "Blood magic", bloods))
        chance = outlook(scene, caster, self._roll(scene, caster, level), SAMPLE.dc)
        cast = Option("cast", "Cast", chosen=True)
        working.ask(Prompt(say(chance, about=[caster]), (cast,), tuple(menus)), self)

    def _cast(self, working: Working, caster: Character, level: int) -> None:
        scene = working.scene
        if self.blood:
            donor = scene[self.victim or self.caster]
            working.charge(donor, Shift(donor.id, "HP", -self.blood))
        if (pace := self._pace(caster)).bonus:
            working.say("-# Taking {}", pace.name, about=[])
        if is_forestalled(working, caster, level, self.salted):
            return
        roll = self._roll(scene, caster, level)
        if not working.show(scene.roll(f"{roll} vs {SAMPLE.dc}", caster)).succeeded:
            return
        spell, size = sample_spell(self.spell), magnitude(level)
        working.say("{}", spell.does.format(size), about=[caster])
        if spell.rounds:
            effect = spell_effect(
                working, caster, spell.name, level, spell.name, spell.rounds * size
            )
            working.charge(caster, Put(caster.id, effect))
        for target in self.targets:
            if not spell.attack:
                working.say("On **{}**", scene[target].name, about=[])
            elif spell.attack == "missile":
                aim, parts = "2d6" + skill_terms(caster, SKILL), (Part("fire", size),)
                Strike(caster.id, target, aim, ranged=True, parts=parts).open(working)
            else:
                aim = "2d6" + skill_terms(caster, "Ranged", "throwing")
                Strike(caster.id, target, aim, ranged=True, blinds=size).open(working)
