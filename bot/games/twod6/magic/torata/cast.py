"""Casting a Torata spell: choosing its use and tier, paying for it, and setting it to work."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.core.message import Message, declared, msg, sentences
from bot.core.refusal import Refusal
from bot.games.twod6.magic.torata import dispelling, effects, pacts
from bot.games.twod6.magic.torata.casting import Casting, Twist
from bot.games.twod6.spells import spellbook
from bot.games.twod6.spells.energy import payment
from bot.games.twod6.spells.lingering import is_forestalled
from bot.games.twod6.spells.tables import EP_A_TIER, USES, TorataSpell, Use, time_text
from bot.rules.procedures.lines import MOST_OPTIONS, Answer, Menu, Option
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

    @property
    def undoes(self) -> bool:
        return self.twist == "undo"

    def run(self, scene: Scene, answer: Answer) -> None:
        kind, _, choice = answer.key.partition(" ")
        step = replace(
            self,
            spell=choice if kind == "use" else self.spell,
            tier=int(choice) if kind == "tier" else self.tier,
            detail=answer.values[0] if kind == "end" else self.detail,
            forestalls=self.forestalls or kind == "forestall",
        )
        step._proceed(scene)

    def _proceed(self, scene: Scene) -> None:
        """Ask for whatever is still undecided, or else cast."""
        caster, spell = scene[self.caster], spellbook.torata_spell(self.spell)
        scene.title("**{who}** casts **{spell}**", who=caster, spell=self.spell)
        scene.confide(caster)
        use = USES[self.spell][1] if self.spell in USES else spell.uses[0] if self.undoes else None
        tiers = self._tiers(caster, spell, use)
        if use is None:
            uses = [each.name for each in spell.uses if set(spell.tiers_of(each)) & set(tiers)]
            return scene.ask(msg("Which way?"), self, *(Option(f"use {n}", n) for n in uses))
        targets = [scene[each] for each in self.targets]
        self._vet(use, targets)
        if controls := self._what_to_dispel(use, (targets or [caster])[0]):
            return scene.ask(msg("Against what?"), self, *controls)
        if len(tiers) > 1:
            return scene.ask(msg("At which tier?"), self, *(self._button(use, t) for t in tiers))
        # Nobody sees a Deflect readied, and an illusion that is announced fools no player.
        scene.private &= use.does in ("deflect", "illusion")
        how = self.detail, self.twist, self.modifier, self.against
        receiver = scene[self.receiver or self.caster]
        return self._cast(Casting(scene, caster, spell, use, tiers[0], *how, receiver), targets)

    def _tiers(self, caster: Character, spell: TorataSpell, use: Use | None) -> tuple[int, ...]:
        """The tiers that are still to choose from."""
        possible = spell.tiers_of(use) if use else spell.tiers
        spellbook.require_tier(self.spell, self.tier, possible)
        wanted = (self.tier,) if self.tier else possible
        known = spellbook.castable_tiers(caster, spell)
        if tiers := tuple(tier for tier in wanted if tier in known):
            return tiers
        raise spellbook.not_learned(caster, f"{spell.name} {wanted[0]}" if known else spell.name)

    def _vet(self, use: Use, targets: Sequence[Character]) -> None:
        """Refuse targets that do not suit the use."""
        if self.undoes:
            return
        if use.caster_only and any(each.id != self.caster for each in targets):
            raise Refusal("{use} cannot be cast on someone else. Leave out `target`.", use=use)
        needs_target = use.does == "pact" or (use.resisted and use.does not in ("harm", "shunt"))
        if needs_target and not targets:
            raise Refusal("{use} needs a `target`.", use=use)
        if use.does in ("hex", "ward") and not self.detail:
            people = any(each.id > 0 and not each.sheet.npc for each in targets)
            if people or (use.does == "ward" and not targets):
                raise Refusal("{use} works on objects. Name one in `detail`.", use=use)
        if use.does == "dispel" and len(targets) > 1:
            raise Refusal("Dispel Magic takes one target at a time.")
        if use.does == "shunt" and (self.receiver or self.caster) in self.targets:
            raise Refusal("Whoever is drained cannot also gain. Name someone else.")

    def _what_to_dispel(self, use: Use, target: Character) -> list[Option | Menu]:
        """The choices for a Dispel that has named no spell. A hidden target's are not listed."""
        settled = self.detail or self.forestalls or self.against is not None or self.undoes
        on_self = target.id == self.caster
        if use.does != "dispel" or settled or (target.sheet.hidden and not on_self):
            return []
        spells = dispelling.spells_on(target)[:MOST_OPTIONS]
        if not spells and on_self:
            raise Refusal("Name a `target`: whoever is under the spell, cast it, or is about to.")
        options = {each.name[:40]: Option(each.name[:40], each.name) for each in spells}
        buttons = [] if on_self else [Option("forestall", msg("Their next spell"))]
        menu = Menu("end", msg("A spell to end"), tuple(options.values()))
        return [*buttons, menu] if spells else []

    def _cost(self, use: Use, tier: int) -> int:
        """The EP that is paid now: one casting for each target, unless one reaches them all."""
        if use.does in ("shunt", "deflect") and not self.undoes:
            return 0
        return EP_A_TIER * tier * (1 if use.area and not self.undoes else len(self.targets) or 1)

    def _button(self, use: Use, tier: int) -> Option:
        cost = self._cost(use, tier)
        label = msg("Tier {tier} · {ep} EP" if cost else "Tier {tier}", tier=tier, ep=cost)
        return Option(f"tier {tier}", label)

    def _cast(self, casting: Casting, targets: Sequence[Character]) -> None:
        scene, caster, does, tier = casting.scene, casting.caster, casting.use.does, casting.tier
        self._introduce(casting, targets)
        if cost := self._cost(casting.use, tier):
            circle = [scene[each] for each in self.circle]
            scene.charge(*payment(caster, cost, circle, stone_first=self.stone_first))
        if does == "deflect" and not self.undoes:
            effects.ready_deflect(casting)
        elif is_forestalled(scene, caster, tier, self.twist == "salt", casting.backfires):
            return
        elif self.undoes:
            for target in targets or [caster]:
                dispelling.end_spell(casting, target, self.detail or casting.spell.name)
        elif does == "dispel" and (self.detail or self.against is not None):
            dispelling.end_spell(casting, (targets or [caster])[0], self.detail)
        elif does == "dispel":
            dispelling.forestall(casting, targets[0])
        elif does == "illusion":
            effects.illusion(casting, targets)
        elif does == "ward":
            for holder in targets or [caster]:
                effects.ward(casting, holder)
        elif does == "hex":
            owners: Sequence[Character | None] = targets or [None]
            for owner in owners:
                effects.hex_object(casting, owner, [scene[each] for each in self.warders])
        else:
            effects.on_targets(casting, targets)

    def _title(self, who: Character, spell: Message, targets: Sequence[Character]) -> Message:
        return msg(
            ("**{who}** undoes {spell} on {targets}" if targets else "**{who}** undoes {spell}")
            if self.undoes
            else ("**{who}** casts {spell} on {targets}" if targets else "**{who}** casts {spell}"),
            who=who,
            spell=spell,
            targets=targets,
        )

    def _introduce(self, casting: Casting, targets: Sequence[Character]) -> None:
        """Set the title, and say what the spell does, takes and costs."""
        scene, caster, use, tier = casting.scene, casting.caster, casting.use, casting.tier
        spell = msg("**{name}**", name=self.spell)
        scene.title(self._title(caster, spell, targets))
        at_tier = msg("{spell}, tier {tier}", spell=spell, tier=tier)
        scene.subtitle(self._title(caster, at_tier, targets), about=caster)
        facts, detail = [] if self.undoes else [casting.spell.says(use, tier)], self.detail
        if use.does == "pact" and not self.undoes:
            (spells, ep), most, detail = pacts.held_spells(casting), casting.amount, ""
            facts = [msg("Holds {spells}: {ep} of {most} EP.", spells=spells, ep=ep, most=most)]
        if use.takes:
            facts.append(msg("Takes {time}.", time=declared(use.takes)))
        elif spellbook.has_talent(caster, "Fast Caster") and use.does not in ("shunt", "deflect"):
            facts.append(msg("Takes half a round."))
        if caster.id < 0 and (cost := self._cost(use, tier)):
            facts.append(msg("Costs {ep} EP.", ep=cost))
        if use.lasts(tier) and any(each.id < 0 for each in targets or [caster]):
            facts.append(msg("Lasts {time}.", time=time_text(use.lasts(tier))))
        notes = [msg("“{detail}”", detail=detail)] if detail else []
        notes += [sentences(*facts)] if facts else []
        if notes:
            scene.say("-# {notes:dots}", notes=notes, about=caster)
