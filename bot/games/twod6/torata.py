"""Casting a Torata spell: choosing its use and tier, paying for it, and overcoming its targets."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.core.refusal import Refusal
from bot.games.twod6 import dispelling, spell_effects
from bot.games.twod6.casting import Casting, Twist
from bot.games.twod6.energy import pay
from bot.games.twod6.lingering import is_forestalled
from bot.games.twod6.magic import EP_A_TIER, USES, TorataSpell, Use
from bot.games.twod6.pacts import held_spells
from bot.games.twod6.spellbook import (
    castable_tiers,
    has_talent,
    not_learned,
    require_tier,
    torata_spell,
)
from bot.games.twod6.topics import time_text
from bot.games.twod6.working import GAME, Working, heading
from bot.rules.procedures.lines import Answer, Menu, Option, Prompt
from bot.rules.procedures.procedure import Report, say
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.character import Character


class TorataCast(Step, frozen=True, tag="2d6.torata"):
    caster: int
    spell: str
    """The name of a use, or of a spell whose use is still to be chosen."""
    tier: int = 0
    targets: tuple[int, ...] = ()
    detail: str = ""
    twist: Twist = ""
    modifier: int = 0
    against: int | None = None
    circle: tuple[int, ...] = ()
    stone_first: bool = False
    receiver: int = 0
    warders: tuple[int, ...] = ()
    forestalls: bool = False

    def run(self, scene: Scene, answer: Answer) -> Report:
        step = self._answered(answer)
        caster, spell = scene[step.caster], torata_spell(step.spell)
        working = Working(scene, heading("**{}** casts **{}**", caster.name, step.spell))
        use = USES[step.spell][1] if step.spell in USES else None
        if use is None and step.twist == "undo":
            use = spell.uses[0]
        tiers = step._tiers(caster, spell, use)
        if use is None:
            uses = [each for each in spell.uses if set(spell.tiers_of(each)) & set(tiers)]
            buttons = tuple(Option(f"use {each.name}", each.name) for each in uses)
            working.ask(Prompt(say("Which way?", about=[]), buttons), step)
            return working.report(private=caster.sheet.hidden)

        targets = [scene[each] for each in step.targets]
        step._vet(caster, use, targets)
        if prompt := step._which_spell(use, targets or [caster]) or step._which_tier(use, tiers):
            working.ask(prompt, step)
            return working.report(private=caster.sheet.hidden)
        casting = Casting(
            working,
            caster,
            spell,
            use,
            tiers[0],
            step.detail,
            step.twist,
            step.modifier,
            step.against,
            scene[step.receiver] if step.receiver else None,
            tuple(scene[each] for each in step.warders),
        )
        step._cast(casting, targets)
        # Nobody sees a Deflect readied, and an illusion that is announced fools no player.
        return working.report(private=caster.sheet.hidden and use.does in ("deflect", "illusion"))

    def _answered(self, answer: Answer) -> "TorataCast":
        kind, _, choice = answer.key.partition(" ")
        match kind:
            case "use":
                return replace(self, spell=choice)
            case "tier":
                return replace(self, tier=int(choice))
            case "end":
                return replace(self, detail=answer.values[0])
            case "forestall":
                return replace(self, forestalls=True)
        return self

    def _tiers(self, caster: Character, spell: TorataSpell, use: Use | None) -> tuple[int, ...]:
        """Those still to choose from."""
        possible = spell.tiers_of(use) if use else spell.tiers
        if self.tier:
            require_tier(self.spell, self.tier, possible)
        wanted = (self.tier,) if self.tier else possible
        known = castable_tiers(caster, spell)
        if tiers := tuple(tier for tier in wanted if tier in known):
            return tiers
        raise not_learned(caster, spell.name + f" {wanted[0]}" * bool(known))

    def _vet(self, caster: Character, use: Use, targets: Sequence[Character]) -> None:
        if self.twist == "undo":
            return
        others = [each for each in targets if each.id != caster.id]
        if use.caster_only and others:
            raise Refusal(f"{use.name} cannot be cast on someone else. Leave out `target`.")
        needs_target = use.does == "pact" or (use.resisted and use.does not in ("harm", "shunt"))
        if needs_target and not targets:
            raise Refusal(f"{use.name} needs a `target`.")
        if use.does in ("hex", "ward") and not self.detail:
            people = any(each.id > 0 and not each.sheet.npc for each in targets)
            if people or (use.does == "ward" and not targets):
                raise Refusal(f"{use.name} works on objects. Name one in `detail`.")
        if use.does == "dispel" and len(targets) > 1:
            raise Refusal("Dispel Magic takes one target at a time.")
        if use.does == "shunt" and (self.receiver or caster.id) in self.targets:
            raise Refusal("Whoever is drained cannot also gain. Name someone else.")

    def _which_spell(self, use: Use, targets: Sequence[Character]) -> Prompt | None:
        """A Dispel that has not said which spell it is for."""
        settled = self.detail or self.forestalls or self.against is not None
        if use.does != "dispel" or settled or self.twist == "undo":
            return None
        target = targets[0]
        on_self = target.id == self.caster
        spells = dispelling.spells_on(target) if on_self or not target.sheet.hidden else []
        if not spells and on_self:
            raise Refusal("Name a `target`: whoever is under the spell, cast it, or is about to.")
        if not spells:
            return None
        options = {each.name[:40]: Option(each.name[:40], each.name) for each in spells[:25]}
        buttons = (Option("forestall", "Their next spell"),) * (not on_self)
        menu = Menu("end", "A spell to end", tuple(options.values()))
        return Prompt(say("Against what?", about=[]), buttons, (menu,))

    def _castings(self, use: Use) -> int:
        return 1 if use.area and self.twist != "undo" else max(1, len(self.targets))

    def _cost(self, use: Use, tier: int) -> int:
        paid_now = use.does not in ("shunt", "deflect") or self.twist == "undo"
        return EP_A_TIER * tier * self._castings(use) * paid_now

    def _which_tier(self, use: Use, tiers: tuple[int, ...]) -> Prompt | None:
        if len(tiers) == 1:
            return None
        costs = {tier: self._cost(use, tier) for tier in tiers}
        buttons = tuple(
            Option(f"tier {tier}", f"Tier {tier}" + f" · {cost} EP" * bool(cost))
            for tier, cost in costs.items()
        )
        return Prompt(say("At which tier?", about=[]), buttons)

    def _cast(self, casting: Casting, targets: Sequence[Character]) -> None:
        working, caster, use, tier = casting.working, casting.caster, casting.use, casting.tier
        self._introduce(casting, targets)
        if cost := self._cost(use, tier):
            circle = [working.scene[each] for each in self.circle]
            pay(working, caster, cost, circle, stone_first=self.stone_first)
        if use.does == "deflect" and self.twist != "undo":
            spell_effects.ready_deflect(casting)
        elif is_forestalled(working, caster, tier, self.twist == "salt", casting.backfires):
            return
        elif self.twist == "undo":
            for target in targets or [caster]:
                dispelling.end_spell(casting, target, self.detail or casting.spell.name)
        elif use.does == "dispel" and (self.detail or self.against is not None):
            dispelling.end_spell(casting, (targets or [caster])[0], self.detail)
        elif use.does == "dispel":
            dispelling.forestall(casting, targets[0])
        elif use.does == "illusion":
            spell_effects.illusion(casting, targets)
        elif use.does == "ward":
            for holder in targets or [caster]:
                spell_effects.ward(casting, holder)
        elif use.does == "hex":
            owners: Sequence[Character | None] = targets or [None]
            for owner in owners:
                spell_effects.hex_object(casting, owner)
        else:
            _on_targets(casting, targets)

    def _introduce(self, casting: Casting, targets: Sequence[Character]) -> None:
        working, caster, use, tier = casting.working, casting.caster, casting.use, casting.tier
        names = [", ".join(each.name for each in targets)] * bool(targets)
        verb = "undoes" if self.twist == "undo" else "casts"
        start, end = f"**{{}}** {verb} **{{}}**", " on {}" * bool(targets)
        plain = heading(start + end, caster.name, self.spell, *names)
        values: list[str | int] = [caster.name, self.spell, tier, *names]
        working.title = say(start + ", tier {}" + end, *values, about=[caster], otherwise=plain)
        facts = [] if self.twist == "undo" else [casting.spell.says(use, tier)]
        if use.does == "pact" and self.twist != "undo":
            held = held_spells(caster, self.detail, casting.amount)
            facts = [f"Holds {held.text}: {held.ep} of {casting.amount} EP."]
        elif self.detail:
            facts.insert(0, f"“{self.detail}” ·")
        if use.takes:
            facts.append(f"Takes {use.takes}.")
        elif has_talent(caster, "Fast Caster") and use.does not in ("shunt", "deflect"):
            facts.append("Takes half a round.")
        if caster.id < 0 and (cost := self._cost(use, tier)):
            facts.append(f"Costs {cost} EP.")
        if use.lasts(tier) and any(each.id < 0 for each in targets or [caster]):
            facts.append(f"Lasts {time_text(use.lasts(tier))}.")
        if facts:
            working.say("-# {}", " ".join(facts).removesuffix(" ·"), about=[caster])


def _on_targets(casting: Casting, targets: Sequence[Character]) -> None:
    working, use = casting.working, casting.use
    apply = spell_effects.ON_A_TARGET[use.does]
    if not targets and not use.resisted and not use.area:
        targets = [casting.caster]
    unresisted = [each for each in targets if not casting.is_resisted_by(each)]
    must_roll = working.scene.rule(GAME, "backfire") == "always" and (unresisted or not targets)
    if must_roll and not casting.roll_alone():
        return
    if not targets and use.does == "shunt":
        spell_effects.shunt(casting, None)
    for target in targets:
        if target in unresisted:
            apply(casting, target, 0)
            continue
        result = casting.contest(casting.resistance(target), target)
        if result is None:
            if use.does in ("linger", "harm"):
                apply(replace(casting, turned=True), casting.caster, 0)
        elif result.succeeded:
            apply(casting, target, result.margin or 0)
        else:
            working.say("{} **resists**.", target.name, about=[])
