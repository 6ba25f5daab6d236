"""Casting a Torata spell: choosing its use and tier, paying for it, and setting it to work."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from bot.core.message import msg, sentences
from bot.core.refusal import Refusal
from bot.dice.rolling.results import Result
from bot.games.twod6 import states
from bot.games.twod6.game import GAME
from bot.games.twod6.magic.pledges import SharedCost
from bot.games.twod6.magic.torata import dispelling, effects, heat, introduction, vetting
from bot.games.twod6.magic.torata.casting import Casting, Terms, Twist
from bot.games.twod6.spells import energy, spellbook
from bot.games.twod6.spells.lingering import is_forestalled
from bot.games.twod6.spells.tables import EP_A_TIER, USES, TorataSpell, Use
from bot.rules.gear import ready
from bot.rules.procedures.lines import CANCEL, MOST_OPTIONS, Answer, Menu, Option
from bot.rules.procedures.scene import Scene
from bot.sheets.changing.changes import Adjust, Shift
from bot.sheets.character import Character
from bot.sheets.sheet import ITEM

_ANYWAY = Option("anyway", msg("Cast anyway"))


class TorataCast(SharedCost, frozen=True, kw_only=False, tag="2d6.torata"):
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
    confirmed: bool = False
    """The caster has been told of a doubt, and goes on."""
    ware: str = ""
    """The item that holds the spell, which the caster then need not know."""
    will: int | None = None
    """Its maker's WIL, if it is one that is used up."""
    rounds: int = 0
    """How long it burns, if it is a candle."""

    @property
    def undoes(self) -> bool:
        return self.twist == "undo"

    def run(self, scene: Scene, answer: Answer) -> None:
        kind, _, choice = answer.key.partition(" ")
        if kind == CANCEL.key:
            scene.confide(scene[self.caster])
            return scene.announce("Cancelled.")
        step = replace(
            self,
            spell=choice if kind == "use" else self.spell,
            tier=int(choice) if kind == "tier" else self.tier,
            detail=answer.values[0] if kind == "end" else self.detail,
            forestalls=self.forestalls or kind == "forestall",
            confirmed=self.confirmed or kind == _ANYWAY.key,
        )
        if kind == "borne":
            bearer, _, name = answer.values[0].partition(" ")
            step = replace(step, targets=(int(bearer),), detail=name)
        if step.spell == "Enchantment" and not step.undoes and states.means_sleep(step.detail):
            step = replace(step, spell="Enchantment (sleep)", detail="")
        return step._proceed(scene)

    def _proceed(self, scene: Scene) -> None:
        """Ask for whatever is still undecided, or else cast."""
        caster, spell = scene[self.caster], spellbook.torata_spell(self.spell)
        GAME.require_able(caster)
        scene.title("**{who}** casts **{spell}**", who=caster, spell=self.spell)
        scene.confide(caster)
        scene.restart = True
        use = USES[self.spell][1] if self.spell in USES else spell.uses[0] if self.undoes else None
        tiers = self._tiers(caster, spell, use)
        if use is None:
            uses = [each.name for each in spell.uses if set(spell.tiers_of(each)) & set(tiers)]
            return scene.ask(msg("Which way?"), self, *(Option(f"use {n}", n) for n in uses))
        targets = [scene[each] for each in self.targets]
        casting = Casting(scene, self._terms(use, tiers[0]))
        if not self.undoes:
            vetting.vet_targets(casting.terms, targets)
        if controls := self._what_to_dispel(scene, use, (targets or [caster])[0]):
            return scene.ask(msg("Against what?"), self, *controls)
        costs = self._payment(scene, use, tiers[0])
        if len(tiers) > 1:
            return self._ask_tier(scene, use, tiers)
        introduction.set_title(casting, self.spell, targets, self.ware)
        if not (self.confirmed or self.undoes) and (doubt := vetting.doubt(casting, targets)):
            return scene.ask(msg("⚠ {doubt}", doubt=doubt), self, _ANYWAY, CANCEL)
        # Nobody sees a Deflect readied, and an illusion that is announced fools no player.
        scene.private &= use.does in ("deflect", "illusion")
        introduction.describe(casting, targets, self._cost(use, casting.tier))
        vetting.ask_about_armour(casting, targets)
        return self._cast(casting, targets) if self.collect(scene, costs) else None

    def _terms(self, use: Use, tier: int) -> Terms:
        how = self.detail, self.twist, self.modifier, self.against
        receiver = self.receiver or self.caster
        return Terms(self.caster, use.name, tier, *how, receiver, self.will, self.rounds)

    def _tiers(self, caster: Character, spell: TorataSpell, use: Use | None) -> tuple[int, ...]:
        """The tiers that are still to choose from."""
        possible = spell.tiers_of(use) if use else spell.tiers
        spellbook.require_tier(self.spell, self.tier, possible)
        wanted = (self.tier,) if self.tier else possible
        known = possible if self.ware else spellbook.castable_tiers(caster, spell)
        if tiers := tuple(tier for tier in wanted if tier in known):
            return tiers
        raise spellbook.not_learned(caster, f"{spell.name} {wanted[0]}" if known else spell.name)

    def _what_to_dispel(self, scene: Scene, use: Use, target: Character) -> list[Option | Menu]:
        """The choices for a Dispel that has named no spell. A hidden target's own are left out."""
        settled = self.detail or self.forestalls or self.against is not None or self.rounds
        if use.does != "dispel" or settled or self.undoes:
            return []
        on_self = target.id == self.caster
        own = dispelling.spells_on(target) if on_self else dispelling.open_spells(target)
        options = {}
        for who, effect in [(target, it) for it in own] + dispelling.linked_spells(scene, target):
            label = msg("{spell}" if who is target else "{spell} ({who})", spell=effect, who=who)
            key = f"{who.id} {effect.name}"[:40]
            options[key] = Option(key, label)
        if not options and on_self:
            raise Refusal(
                "{who} is under no spell. Name a `target`: whoever is under one, cast it, or is "
                "about to.",
                who=target,
            )
        buttons = [] if on_self else [Option("forestall", msg("Their next spell"))]
        menu = Menu("borne", msg("A spell to end"), tuple(options.values())[:MOST_OPTIONS])
        return [*buttons, menu] if options else []

    def _cost(self, use: Use, tier: int) -> int:
        """The EP that is paid now: one casting for each target, unless one reaches them all."""
        if self.will is not None or (use.does in ("shunt", "deflect") and not self.undoes):
            return 0
        return EP_A_TIER * tier * (1 if use.area and not self.undoes else len(self.targets) or 1)

    def _payment(self, scene: Scene, use: Use, tier: int) -> list[Shift]:
        if not (cost := self._cost(use, tier)):
            return []
        circle = [scene[each] for each in self.circle]
        vetting.vet_circle(circle)
        return energy.payment(scene[self.caster], cost, circle, stone_first=self.stone_first)

    def _ask_tier(self, scene: Scene, use: Use, tiers: tuple[int, ...]) -> None:
        """Offer the tiers that can be paid for, unless that would tell a hidden member's EP."""
        caster, circle = scene[self.caster], [scene[each] for each in self.circle]
        is_unknown = caster.id < 0 or any(each.sheet.hidden for each in circle)
        has, buttons, question = energy.at_hand(caster, circle), [], msg("At which tier?")
        for tier in tiers:
            if (ep := self._cost(use, tier)) > has and not is_unknown:
                over = msg(
                    "Tier {tier} takes {ep} EP, with {has} at hand.", tier=tier, ep=ep, has=has
                )
                question = sentences(question, over)
                break
            label = msg("Tier {tier} · {ep} EP" if ep else "Tier {tier}", tier=tier, ep=ep)
            buttons.append(Option(f"tier {tier}", label))
        scene.ask(question, self, *buttons)

    def _cast(self, casting: Casting, targets: Sequence[Character]) -> None:
        scene, caster, does = casting.scene, casting.caster, casting.use.does
        if self.ware:
            item = ready(caster, self.ware)
            scene.charge(*[Adjust(caster.id, ITEM, item.name, -1)] * casting.is_stored)
        if does == "deflect" and not self.undoes:
            for target in targets or [caster]:
                effects.ready_deflect(casting, target)
        elif self._is_forestalled(casting, targets):
            return
        elif self.undoes:
            for target in targets or [caster]:
                dispelling.end_spell(casting, target, self.detail or casting.spell.name)
        elif does == "dispel" and (self.detail or self.against is not None):
            dispelling.end_spell(casting, (targets or [caster])[0], self.detail)
        elif does == "dispel":
            for target in targets or [caster]:
                dispelling.forestall(casting, target)
        elif does == "illusion":
            effects.illusion(casting, targets)
        elif does == "ward":
            for holder in targets or [caster]:
                effects.ward(casting, holder)
        elif does == "hex":
            owners: Sequence[Character | None] = targets or [None]
            for owner in owners:
                effects.hex_object(casting, owner, [scene[each] for each in self.warders])
        elif does == "harm":
            heat.begin(casting, targets)
        else:
            effects.on_targets(casting, targets)

    def _is_forestalled(self, casting: Casting, targets: Sequence[Character]) -> bool:
        if casting.is_stored:
            return False
        backfires = partial(self._backfires, casting, targets)
        salted = self.twist == "salt"
        return is_forestalled(casting.scene, casting.caster, casting.tier, salted, backfires)

    def _backfires(self, casting: Casting, targets: Sequence[Character], result: Result) -> bool:
        if (backfires := casting.backfires(result)) and not self.undoes:
            effects.turn_on_caster(casting, next(iter(targets), None))
        return backfires
