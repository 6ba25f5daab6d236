"""Instant magic: building a spell from the five tables, saving it and casting it."""

from msgspec.structs import replace

from bot.core.markup import shorten
from bot.core.message import Message, msg, term
from bot.core.names import begins_a_word, name_key, starting_with
from bot.core.refusal import Refusal
from bot.dice.tree import Check
from bot.games.twod6 import gear
from bot.games.twod6.combat import defence, weapons
from bot.games.twod6.game import GAME
from bot.games.twod6.magic.design import Affects, Design, saved_design
from bot.games.twod6.magic.spellcasting import casting_check, outlook, skill_level
from bot.games.twod6.magic.torata.vetting import unhurt_warning
from bot.games.twod6.rolls import SNAKE_EYES, SPELLCASTING, show_snake_eyes, subjects
from bot.games.twod6.spells.lingering import (
    RANK,
    fixed_total,
    is_forestalled,
    laid_on,
    spell_effect,
)
from bot.games.twod6.spells.spellbook import over_limit, system_of
from bot.games.twod6.spells.tables import INSTANT
from bot.rules.procedures.lines import Answer, Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets import limits
from bot.sheets.changing.changes import Put, Shift
from bot.sheets.changing.validation import check_name
from bot.sheets.character import Character
from bot.sheets.ruleset import split_subject
from bot.sheets.sheet import EFFECT, SPELL, Entry, Property


def schools(caster: Character) -> list[str]:
    return [school for name in subjects(caster, SPELLCASTING) if (school := split_subject(name)[1])]


def _lacks_school(caster: Character, design: Design) -> bool:
    return bool(design.school) and name_key(design.school) not in map(name_key, schools(caster))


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
        return replace(design, school=own[like[0]] if like else school, off_school=not like)
    if entry:
        return replace(design, off_school=design.off_school or _lacks_school(caster, design))
    return replace(design, school=next(iter(own.values()), ""))


class InstantCast(Step, frozen=True, tag="2d6.instant"):
    caster: int
    design: Design
    name: str = ""
    targets: tuple[int, ...] = ()
    modifier: int = 0
    salted: bool = False
    at_once: bool = False
    """A saved spell, which needs no builder."""
    weapon: str = ""
    """The one to enchant, if not each target's usual one."""

    def run(self, scene: Scene, answer: Answer) -> None:
        caster, step = scene[self.caster], replace(self, design=self._changed(answer))
        if step.design.off_school and scene.rule(GAME, "schools") == "closed":
            raise Refusal("At this table, {who} can only cast their own schools.", who=caster)
        casts = answer.key == "cast" or self.at_once
        if (casts or answer.key == "save") and (fault := step._fault()):
            raise Refusal(fault)
        rows = step.design.rows(skill_level(caster, step.design.rolled_school))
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
        dc, school = self.design.dc, self.design.rolled_school
        return casting_check(scene, caster, self.modifier, dc=dc, salted=self.salted, school=school)

    def _offer(self, scene: Scene, caster: Character) -> None:
        design = self.design
        if fault := self._fault():
            scene.say("⚠ {fault}", fault=fault, about=caster)
        elif self._hurts(scene):
            scene.say("Painful: it costs the caster {ep} EP.", ep=INSTANT.painful_ep, about=caster)
        unhurt = unhurt_warning(caster, [scene[each] for each in self.targets])
        if unhurt and design.heals and design.affects == "HP":
            scene.say("⚠ {warning}", warning=unhurt, about=caster)
        buttons = [Option("cast", msg("Cast"), chosen=True)]
        buttons += [Option("slower", msg("Slower"))] * (design.time > 1)
        buttons += [Option("faster", msg("Faster"))] * (design.time < len(INSTANT.times))
        if scene.rule(GAME, "schools") == "open" and not _lacks_school(caster, design):
            label = msg("Own school" if design.off_school else "Off-school")
            buttons.append(Option("school", label))
        buttons += [Option("save", msg("Save"))] * (caster.id > 0)
        chance = scene.line(outlook(self._check(scene, caster), design.dc), about=caster)
        scene.ask(chance, self, *buttons, *design.menus(skill_level(caster, design.rolled_school)))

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
        GAME.require_able(caster)
        gear.ask_about_amplifiers(caster)
        for target in (targets or [caster]) if design.affects == "weapon" else ():
            self._enchanted(target)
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
            if design.harms:
                blast = Blast(caster.id, result.total, design.affects, design.amount, self.targets)
                blast.go_through(scene)
            for target in [] if design.harms else targets or [caster]:
                self._affect(scene, caster, target)

    def _enchanted(self, target: Character) -> str:
        """The name of the weapon to enchant. A hidden target's own are not looked through."""
        if self.weapon and target.sheet.hidden:
            names = (each.name for each in gear.weapons(target))
            return next(
                (it for it in names if begins_a_word(name_key(self.weapon), it)), self.weapon
            )
        if self.weapon:
            return weapons.named_weapon(target, self.weapon).name
        return weapons.usual_weapon(target).name

    def _affect(self, scene: Scene, caster: Character, target: Character) -> None:
        design = self.design
        if design.heals:
            scene.affect(caster, target, Shift(target.id, design.affects, design.amount))
        elif rounds := design.rounds(skill_level(caster, design.rolled_school)):
            spell = self.name or (f"Enchanted {design.affects}" if design.enchants else "")
            name = spell or design.strength.other
            data: dict[str, Property] = {RANK: design.effect}
            if design.affects == "armour":
                data["Armour"] = design.effect
            elif design.affects == "weapon":
                weapon = self._enchanted(target)
                name = f"{name}: {weapon}"
                data |= {weapons.ENCHANTS: weapon, weapons.ENCHANTMENT: design.effect}
                data[term("damage")] = f"+{design.effect}"
            effect = spell_effect(scene, caster, spell, 0, Entry(EFFECT, name, rounds, data=data))
            scene.affect(caster, target, laid_on(target, effect))


class Blast(Step, frozen=True, tag="2d6.blast"):
    """An instant spell's damage, for each target in turn. It waits for one who could Deflect."""

    caster: int
    total: int
    """Of the casting roll, which a Deflect must meet."""
    track: str
    amount: int
    waiting: tuple[int, ...]

    def run(self, scene: Scene, answer: Answer) -> None:
        self._met(scene, defence.chosen_tier(answer)).go_through(scene)

    def go_through(self, scene: Scene) -> None:
        step = self
        while step.waiting:
            target = scene[step.waiting[0]]
            defends = target.id != self.caster
            if defends and defence.offers_deflect(scene, target, msg("Take it"), step):
                return
            step = step._met(scene, defence.readied_tier(target) if defends else 0)

    def _met(self, scene: Scene, deflect_tier: int) -> "Blast":
        """Let it fall on the first who waits."""
        caster, target, is_hit = scene[self.caster], scene[self.waiting[0]], True
        if deflects := defence.deflect(scene, target, deflect_tier):
            spell = fixed_total(scene, caster, self.total)
            result = scene.show(scene.versus(spell, deflects), caster.name)
            defence.note_backfire(scene, target, result)
            is_hit = result.succeeded
        if is_hit:
            scene.affect(caster, target, Shift(target.id, self.track, -self.amount))
        else:
            scene.announce("{who} **deflects** it.", who=target)
        return replace(self, waiting=self.waiting[1:])
