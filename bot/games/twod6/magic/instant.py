"""Instant magic: building a spell from the five tables, saving it and casting it."""

from msgspec.structs import replace

from bot.core.markup import shorten
from bot.core.message import Message, msg
from bot.core.names import name_key, starting_with
from bot.core.refusal import Refusal
from bot.dice.tree import Check
from bot.games.twod6.game import GAME
from bot.games.twod6.gear import DAMAGE
from bot.games.twod6.magic.design import Affects, Design, saved_design
from bot.games.twod6.magic.spellcasting import casting_check, outlook, skill_level
from bot.games.twod6.rolls import SNAKE_EYES, SPELLCASTING, show_snake_eyes, subjects
from bot.games.twod6.spells.lingering import is_forestalled, spell_effect
from bot.games.twod6.spells.spellbook import over_limit, system_of
from bot.games.twod6.spells.tables import INSTANT
from bot.rules.procedures.lines import Answer, Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets import limits
from bot.sheets.changes import Put, Shift
from bot.sheets.character import Character
from bot.sheets.ruleset import split_subject
from bot.sheets.sheet import EFFECT, SPELL, Entry
from bot.sheets.validation import check_name


def schools(caster: Character) -> list[str]:
    return [school for name in subjects(caster, SPELLCASTING) if (school := split_subject(name)[1])]


def first_design(
    caster: Character, name: str, targets: int, school: str = "", affects: Affects | None = None
) -> Design:
    """The saved spell of that name, or the cheapest start that fits what was asked for."""
    entry = caster.sheet.entry(SPELL, name)
    if entry and system_of(entry, "") != "instant":
        raise Refusal("{spell} is a learned spell. Give this one another name.", spell=entry)
    if name:
        check_name(name)
    fitting = (at for at, row in enumerate(INSTANT.areas, 1) if row.people >= targets)
    design = saved_design(entry) if entry else Design(area=next(fitting))
    design = replace(design, affects=affects or design.affects)
    if design.enchants:
        design = replace(design, duration=max(2, design.duration))
    own = {name_key(each): each for each in schools(caster)}
    if key := name_key(school):
        # Near misses do not count: Cryomancy is two slips from Pyromancy.
        like = [key] if key in own else starting_with(key, own)
        off_school = bool(own) and not like
        return replace(design, school=own[like[0]] if like else school, off_school=off_school)
    return design if entry else replace(design, school=next(iter(own.values()), ""))


class InstantCast(Step, frozen=True, tag="2d6.instant"):
    caster: int
    design: Design
    name: str = ""
    targets: tuple[int, ...] = ()
    modifier: int = 0
    salted: bool = False
    at_once: bool = False
    """A saved spell, which needs no builder."""

    def run(self, scene: Scene, answer: Answer) -> None:
        caster, step = scene[self.caster], replace(self, design=self._changed(answer))
        if step.design.off_school and scene.rule(GAME, "schools") == "closed":
            raise Refusal("At this table, {who} can only cast their own schools.", who=caster)
        casts = answer.key == "cast" or self.at_once
        if (casts or answer.key == "save") and (fault := step._fault()):
            raise Refusal(fault)
        rows = step.design.rows(skill_level(caster, self.design.school))
        priced = (msg("{row}\u00a0`+{dc}`", row=row, dc=dc) for row, dc in rows)
        scene.say("{rows:dots}", rows=priced, about=caster)
        scene.restart = True
        if casts:
            return step._cast(scene, caster)
        scene.title("**{who}** builds {spell}", who=caster, spell=self.name or msg("a spell"))
        scene.confide(caster)
        return (step._save if answer.key == "save" else step._offer)(scene, caster)

    def _changed(self, answer: Answer) -> Design:
        if answer.values:
            return self.design.with_choice(answer.key, answer.values[0])
        if answer.key == "school":
            return replace(self.design, off_school=not self.design.off_school)
        by = {"slower": -1, "faster": 1}.get(answer.key, 0)
        return replace(self.design, time=self.design.time + by)

    def _check(self, scene: Scene, caster: Character) -> Check:
        dc, school = self.design.dc, self.design.school
        return casting_check(scene, caster, self.modifier, dc=dc, salted=self.salted, school=school)

    def _offer(self, scene: Scene, caster: Character) -> None:
        design = self.design
        if fault := self._fault():
            scene.say("⚠ {fault}", fault=fault, about=caster)
        elif self._hurts(scene):
            scene.say("Painful: it costs the caster {ep} EP.", ep=INSTANT.painful_ep, about=caster)
        buttons = [Option("cast", msg("Cast"), chosen=True)]
        buttons += [Option("slower", msg("Slower"))] * (design.time > 1)
        buttons += [Option("faster", msg("Faster"))] * (design.time < len(INSTANT.times))
        if scene.rule(GAME, "schools") == "open":
            label = msg("Own school" if design.off_school else "Off-school")
            buttons.append(Option("school", label))
        buttons += [Option("save", msg("Save"))] * (caster.id > 0)
        chance = scene.line(outlook(self._check(scene, caster), design.dc), about=caster)
        scene.ask(chance, self, *buttons, *design.menus(skill_level(caster, design.school)))

    def _fault(self) -> Message | None:
        design, count = self.design, len(self.targets)
        if design.harms and design.range == len(INSTANT.ranges):
            return msg("Damage cannot reach anywhere on the planet. Choose a shorter range.")
        if design.covers == "people" and count > INSTANT.areas[design.area - 1].people:
            return msg("That area is too small for {n} targets. Choose a larger one.", n=count)
        if design.enchants and design.duration == 1:
            return msg("An enchantment needs a duration.")
        return None

    def _hurts(self, scene: Scene) -> bool:
        on_caster = self.caster in (self.targets or (self.caster,))
        return self.design.painful and (on_caster or scene.rule(GAME, "painful") == "always")

    def _save(self, scene: Scene, caster: Character) -> None:
        name = self.name or self._unused_name(caster)
        scene.paid.append(Put(caster.id, self.design.entry(name)))
        saved = scene.line("Saved as **{name}**, for `/2d6 cast`.", name=name, about=caster)
        scene.ask(saved, replace(self, name=name), Option("cast", msg("Cast it now")))
        if warning := over_limit(caster, adding=not caster.sheet.entry(SPELL, name)):
            scene.say("⚠ {warning}", warning=warning, about=caster)

    def _unused_name(self, caster: Character) -> str:
        stem = shorten(self.design.school or "Instant", limits.MAX_NAME - 10) + " spell"
        names = (stem + f" {at}" * (at > 1) for at in range(1, limits.MAX_ENTRIES + 2))
        return next(name for name in names if not caster.sheet.entry(SPELL, name))

    def _cast(self, scene: Scene, caster: Character) -> None:
        design, targets = self.design, [scene[each] for each in self.targets]
        scene.title(
            "**{who}** casts {spell} at {targets}" if targets else "**{who}** casts {spell}",
            who=caster,
            spell=msg("**{name}**", name=self.name) if self.name else msg("a spell"),
            targets=targets,
        )
        if is_forestalled(scene, caster, 0, self.salted):
            return
        result = scene.roller.roll(self._check(scene, caster))
        if design.off_school and SNAKE_EYES in result.flags:
            show_snake_eyes(scene, result, caster)
            scene.announce("**Disaster** for the caster and anyone near: the GM says what.")
        elif scene.show(result).succeeded:
            if self._hurts(scene):
                scene.charge(Shift(caster.id, "EP", -INSTANT.painful_ep))
            scene.say("⇒ **{effect}**", effect=design.effect_text(), about=caster)
            for target in targets or [caster] * (not design.harms):
                self._affect(scene, caster, target)

    def _affect(self, scene: Scene, caster: Character, target: Character) -> None:
        design = self.design
        if design.harms or design.heals:
            amount = -design.amount if design.harms else design.amount
            scene.affect(caster, target, Shift(target.id, design.affects, amount))
        elif rounds := design.rounds(skill_level(caster, design.school)):
            spell = self.name or (f"Enchanted {design.affects}" if design.enchants else "")
            effect = Entry(EFFECT, spell or design.strength.other, rounds)
            if design.enchants:
                boosted = DAMAGE if design.affects == "weapon" else "Armour"
                effect = replace(effect, data={boosted: design.effect})
            effect = spell_effect(scene, caster, spell, 0, effect)
            scene.affect(caster, target, Put(target.id, effect))
