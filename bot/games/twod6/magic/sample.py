"""Sample magic: a learned spell, cast against one DC with whatever help can be had."""

from msgspec.structs import replace

from bot.core.message import declared, msg, term
from bot.core.refusal import Refusal
from bot.dice.tree import Check
from bot.games.twod6.combat.strike import Part, Strike, ask_about_gear
from bot.games.twod6.combat.weapons import skill_for
from bot.games.twod6.game import GAME
from bot.games.twod6.gear import ask_about_amplifiers
from bot.games.twod6.magic.pledges import SharedCost
from bot.games.twod6.magic.spellcasting import casting_check, outlook, skill_level
from bot.games.twod6.rolls import casting_skill, two_dice, with_stat
from bot.games.twod6.spells.lingering import is_forestalled, laid_on, spell_effect
from bot.games.twod6.spells.spellbook import casts_freely, has_talent, not_learned, sample_spell
from bot.games.twod6.spells.tables import MAX_LEVEL, SAMPLE, Pace, magnitude
from bot.rules.procedures.lines import MOST_OPTIONS, Answer, Menu, Option
from bot.rules.procedures.scene import Scene
from bot.sheets.changing.changes import Shift
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, ITEM, SPELL, Entry

_THROWN = Entry(ITEM, "Throwing light")


def pace_bonus(caster: Character, pace: Pace) -> int:
    return 0 if any(has_talent(caster, talent) for talent in pace.unless) else pace.bonus


class SampleCast(SharedCost, frozen=True, kw_only=False, tag="2d6.sample"):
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

    def run(self, scene: Scene, answer: Answer) -> None:
        caster, spell = scene[self.caster], self.spell
        GAME.require_able(caster)
        level = self._level(caster)
        ask_about_amplifiers(caster)
        if len(self.targets) > (1 if sample_spell(spell).attack else magnitude(level)):
            raise Refusal("That is too many targets for {it} at level {at}.", it=spell, at=level)
        pace = answer.values[0] if answer.key == "pace" else self.pace
        blood = int(answer.values[0]) if answer.key == "blood" else self.blood
        step = replace(self, pace=pace, blood=min(blood, self._most_blood(scene)))
        title = msg("**{who}** casts **{spell}**", who=caster, spell=spell)
        scene.title(title)
        scene.subtitle("{title}, level {level}", title=title, level=level, about=caster)
        scene.restart = True
        (step._cast if answer.key == "cast" else step._offer)(scene, caster, level)

    def _level(self, caster: Character) -> int:
        entry = caster.sheet.entry(SPELL, self.spell)
        known = max(1, entry.amount) if entry else 0
        if not casts_freely(caster) and max(1, self.level) > known:
            higher = msg("{spell} at level {level}", spell=self.spell, level=self.level)
            raise not_learned(caster, higher if known else self.spell)
        return min(self.level or known or 1, MAX_LEVEL)

    def _most_blood(self, scene: Scene) -> int:
        """The most HP that may be spent. A hidden victim's own HP would show in the menu."""
        donor = scene[self.victim or self.caster]
        most = min(skill_level(scene[self.caster]), MOST_OPTIONS - 1)
        unseen = donor.sheet.hidden and donor.id != self.caster
        return max(0, most if unseen else min(most, donor.gauge("HP").current))

    def _paces(self, caster: Character) -> list[Pace]:
        entry = caster.sheet.entry(SPELL, self.spell)
        is_ritual = entry and entry.flag("ritual")
        return [pace for pace in SAMPLE.paces if pace.ritual or not is_ritual]

    def _pace(self, caster: Character) -> Pace:
        paces = self._paces(caster)
        return next((pace for pace in paces if pace.key == (self.pace or "round")), paces[0])

    def _check(self, scene: Scene, caster: Character, level: int) -> Check:
        terms = (
            (-level, term("level")),
            (pace_bonus(caster, self._pace(caster)), term("time")),
            (self.blood, term("blood")),
        )
        return casting_check(scene, caster, *terms, self.modifier, dc=SAMPLE.dc, salted=self.salted)

    def _offer(self, scene: Scene, caster: Character, level: int) -> None:
        scene.say("-# {does}", does=sample_spell(self.spell).says(level), about=caster)
        paces = []
        for pace in self._paces(caster):
            time, bonus = declared(pace.time), pace_bonus(caster, pace)
            label = msg("Take {time} ({bonus:+})", time=time, bonus=bonus)
            paces.append(Option(pace.key, label, chosen=pace is self._pace(caster)))
        menus = [Menu("pace", msg("Casting time"), tuple(paces))]
        if most := self._most_blood(scene):
            bloods = (self._blood_option(scene, hp) for hp in range(most + 1))
            menus.append(Menu("blood", msg("Blood magic"), tuple(bloods)))
        chance = scene.line(outlook(self._check(scene, caster, level), SAMPLE.dc), about=caster)
        scene.ask(chance, self, Option("cast", msg("Cast"), chosen=True), *menus)
        scene.confide(caster)

    def _blood_option(self, scene: Scene, hp: int) -> Option:
        label = msg("Spend {hp} HP (+{hp})", hp=hp)
        if self.victim:
            label = msg("Spend {hp} HP from {victim} (+{hp})", hp=hp, victim=scene[self.victim])
        return Option(str(hp), label if hp else msg("No blood magic"), chosen=hp == self.blood)

    def _cast(self, scene: Scene, caster: Character, level: int) -> None:
        spell, size = sample_spell(self.spell), magnitude(level)
        for target in self.targets if spell.attack else ():
            ask_about_gear(scene, scene[target], ranged=True)
        blood = [Shift(self.victim or self.caster, "HP", -self.blood)] if self.blood else []
        if not self.collect(scene, blood, "cast"):
            return
        if (pace := self._pace(caster)).bonus:
            scene.announce("-# Taking {time}", time=declared(pace.time))
        if is_forestalled(scene, caster, level, self.salted):
            return
        if not scene.show(scene.roller.roll(self._check(scene, caster, level))).succeeded:
            return
        scene.say(spell.says(level), about=caster)
        if spell.rounds:
            effect = Entry(EFFECT, spell.name, spell.rounds * size)
            scene.charge(laid_on(caster, spell_effect(scene, caster, spell.name, level, effect)))
        for target in self.targets:
            if not spell.attack:
                scene.announce("On **{target}**", target=scene[target])
            elif spell.attack == "missile":
                names = with_stat(caster, casting_skill(caster))
                aim = two_dice(scene, caster, *names, using=spell.name)
                fire = Part(term("fire"), size)
                Strike(caster.id, target, aim, ranged=True, parts=(fire,)).begin(scene)
            else:
                names = with_stat(caster, skill_for(caster, "Ranged", _THROWN))
                aim = two_dice(scene, caster, *names, using=spell.name)
                Strike(caster.id, target, aim, ranged=True, blinds=size).begin(scene)
