"""Instant magic: building a spell from the five tables, saving it and casting it."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.core.markup import escape, shorten
from bot.core.names import name_key, starting_with
from bot.core.refusal import Refusal
from bot.games.twod6.attack import DAMAGE
from bot.games.twod6.design import Affects, Design, saved_design
from bot.games.twod6.lingering import is_forestalled, is_salted, spell_effect
from bot.games.twod6.magic import INSTANT
from bot.games.twod6.spellbook import over_limit, system_of
from bot.games.twod6.spellcasting import SKILL, outlook, skill_level
from bot.games.twod6.working import (
    GAME,
    Working,
    heading,
    skill_terms,
    snake_eyes,
    subjects,
    term,
    twice,
)
from bot.rules.procedures.lines import Answer, Option, Prompt
from bot.rules.procedures.procedure import Report, say
from bot.rules.procedures.scene import Scene, Step
from bot.sheets import limits
from bot.sheets.changes import Change, Put, Shift
from bot.sheets.character import Character
from bot.sheets.ruleset import split_subject
from bot.sheets.sheet import SPELL
from bot.sheets.validation import check_name


def schools(caster: Character) -> list[str]:
    return [school for name in subjects(caster, SKILL) if (school := split_subject(name)[1])]


def first_design(
    caster: Character, name: str, school: str, affects: Affects | None, targets: int
) -> Design:
    """The saved spell of that name, or the cheapest start that fits what was asked for."""
    entry = caster.sheet.entry(SPELL, name)
    if entry and system_of(entry, "") != "instant":
        raise Refusal(f"{escape(entry.name)} is a learned spell. Give this one another name.")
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

    def run(self, scene: Scene, answer: Answer) -> Report:
        caster = scene[self.caster]
        step = replace(self, design=self._changed(answer))
        if step.design.off_school and scene.rule(GAME, "schools") == "closed":
            raise Refusal(f"At this table, {escape(caster.name)} can only cast their own schools.")
        if answer.key == "cast" or self.at_once:
            working = Working(scene)
            step._cast(working, caster)
            return working.report(restart=True)
        working = Working(scene, heading("**{}** builds {}", caster.name, self.name or "a spell"))
        step._sum(working, caster)
        if answer.key == "save":
            step._save(working, caster)
        else:
            step._offer(working, caster)
        return working.report(restart=True, private=caster.sheet.hidden)

    def _changed(self, answer: Answer) -> Design:
        if answer.values:
            return self.design.with_choice(answer.key, answer.values[0])
        if answer.key == "school":
            return replace(self.design, off_school=not self.design.off_school)
        by = {"slower": -1, "faster": 1}.get(answer.key, 0)
        return replace(self.design, time=self.design.time + by)

    def _roll(self, caster: Character) -> str:
        roll = "2d6" + skill_terms(caster, SKILL, self.design.school) + term(self.modifier)
        return roll + twice(worse=self.salted or is_salted(caster))

    def _sum(self, working: Working, caster: Character) -> None:
        rows = self.design.rows(skill_level(caster, self.design.school))
        template = " · ".join(f"{{}}\u00a0`+{points}`" for _, points in rows)
        working.say(template, *(text.replace(" ", "\u00a0") for text, _ in rows), about=[caster])

    def _offer(self, working: Working, caster: Character) -> None:
        design, scene = self.design, working.scene
        if fault := self._fault():
            working.say("⚠ {}", fault, about=[])
        elif self._hurts(scene):
            working.say("Painful: it costs the caster {} EP.", INSTANT.painful_ep, about=[])
        buttons = [Option("cast", "Cast", chosen=True)]
        buttons += [Option("slower", "Slower")] * (design.time > 1)
        buttons += [Option("faster", "Faster")] * (design.time < len(INSTANT.times))
        if scene.rule(GAME, "schools") == "open":
            buttons.append(Option("school", "Own school" if design.off_school else "Off-school"))
        buttons += [Option("save", "Save")] * (caster.id > 0)
        question = say(outlook(scene, caster, self._roll(caster), design.dc), about=[caster])
        menus = design.menus(skill_level(caster, design.school))
        working.ask(Prompt(question, tuple(buttons), menus), self)

    def _fault(self) -> str:
        design = self.design
        if design.harms and design.range == len(INSTANT.ranges):
            return "Damage cannot reach anywhere on the planet. Choose a shorter range."
        if design.covers == "people" and len(self.targets) > INSTANT.areas[design.area - 1].people:
            return f"That area is too small for {len(self.targets)} targets. Choose a larger one."
        if design.enchants and design.duration == 1:
            return "An enchantment needs a duration."
        return ""

    def _hurts(self, scene: Scene) -> bool:
        on_caster = self.caster in (self.targets or (self.caster,))
        return self.design.painful and (on_caster or scene.rule(GAME, "painful") == "always")

    def _save(self, working: Working, caster: Character) -> None:
        if fault := self._fault():
            raise Refusal(fault)
        name = self.name or self._unused_name(caster)
        working.paid.append(Put(caster.id, self.design.entry(name)))
        saved = say("Saved as **{}**, for `/2d6 cast`.", name, about=[caster])
        working.ask(Prompt(saved, (Option("cast", "Cast it now"),)), replace(self, name=name))
        if warning := over_limit(caster, adding=not caster.sheet.entry(SPELL, name)):
            working.say("⚠ {}", warning, about=[caster])

    def _unused_name(self, caster: Character) -> str:
        stem = shorten(self.design.school or "Instant", limits.MAX_NAME - 10) + " spell"
        names = (stem + f" {at}" * (at > 1) for at in range(1, limits.MAX_ENTRIES + 2))
        return next(name for name in names if not caster.sheet.entry(SPELL, name))

    def _cast(self, working: Working, caster: Character) -> None:
        scene, design = working.scene, self.design
        if fault := self._fault():
            raise Refusal(fault)
        targets = [scene[each] for each in self.targets]
        template = "**{}** casts " + ("**{}**" if self.name else "{}") + " at {}" * bool(targets)
        names = [", ".join(each.name for each in targets)] * bool(targets)
        working.title = heading(template, caster.name, self.name or "a spell", *names)
        self._sum(working, caster)
        if is_forestalled(working, caster, 0, self.salted):
            return
        result = scene.roll(f"{self._roll(caster)} vs {design.dc}", caster)
        if design.off_school and snake_eyes(result):
            working.show_mishap(result, caster)
            working.say("**Disaster** for the caster and anyone near: the GM says what.", about=[])
            return
        if not working.show(result).succeeded:
            return
        if self._hurts(scene):
            working.charge(caster, Shift(caster.id, "EP", -INSTANT.painful_ep))
        working.say("⇒ **{}**", design.effect_text(), about=[caster])
        for target in targets or [caster] * (not design.harms):
            working.affect(caster, target, *self._changes(working, caster, target))

    def _changes(self, working: Working, caster: Character, target: Character) -> Sequence[Change]:
        design = self.design
        if design.harms or design.heals:
            amount = -design.amount if design.harms else design.amount
            return [Shift(target.id, design.affects, amount)]
        rounds = design.rounds(skill_level(caster, design.school))
        if not rounds:
            return []
        name = self.name or ("Enchanted " + design.affects if design.enchants else "")
        effect = spell_effect(working, caster, name, 0, name or design.effect_text(), rounds)
        if design.enchants:
            boosted = DAMAGE if design.affects == "weapon" else "Armour"
            effect = replace(effect, data={**effect.data, boosted: design.effect})
        return [Put(target.id, effect)]
