"""Casting a spell: what it costs, whether the caster manages it, and on what."""

from contextlib import suppress
from typing import Annotated

from bot.core.message import Message, msg, term
from bot.core.refusal import Refusal
from bot.games.bodgers import tables, weapons
from bot.games.bodgers.advancement.experience import offer_checks
from bot.games.bodgers.combat import gear_questions, rounds
from bot.games.bodgers.game import GAME
from bot.games.bodgers.health import healing, wounds
from bot.games.bodgers.magic import spells, spellwork
from bot.games.bodgers.magic.spells import MOST_POINTS, Named
from bot.games.bodgers.magic.spellwork import Casting
from bot.games.bodgers.options import a_name, actor, other
from bot.games.bodgers.rolls import roll
from bot.games.bodgers.values import number, one_of, optional, typed_names
from bot.rules.actions import Fighting, Numeric, Parameter, Typing, Words, action
from bot.rules.checks import Term
from bot.rules.procedures.lines import Answer
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.belongings import ROUNDS_IN
from bot.sheets.changes import Change, Shift
from bot.sheets.character import Character
from bot.sheets.sheet import ITEM

_HEALING = ("heal", "heal wound", "heal body", "treat", "regenerate")
_SLOW = ("treat", "regenerate", "smother")


def require_known(who: Character, named: Named) -> int:
    """The points known. An NPC, or someone with no sheet, knows whatever is needed: 0."""
    level = spells.level_known(who, named)
    if not level and not spells.knows_all(who):
        name = named.spell.use_of or named.name
        raise Refusal("{who} does not know {name:code}. See `/bodgers learn`.", who=who, name=name)
    return level


def require_points(who: Character, named: Named, known: int, points: int) -> None:
    if known and points > known:
        raise Refusal("{who} knows {spell:code} only up to {n}.", who=who, spell=named, n=known)


def _store(who: Character, typed: str) -> str:
    track = one_of(typed or "MP", who.track_names(), term("{typed:code} is not a store of MP."))
    if track == "HP":
        raise Refusal("HP cannot pay for magic. Name a store of MP, or leave `store` out.")
    return track


def paying(who: Character, source: str, cost: int) -> Change:
    """A cost in MP, from the caster's own or a store. Too few are refused now, before any dice."""
    track = _store(who, source)
    if cost and cost > (left := number(who, track)):
        raise Refusal(
            "{who} has {n} {mp}, and that takes {cost}.", who=who, n=left, mp=track, cost=cost
        )
    return Shift(who.id, track, -cost, cost=True)


def _stores(typing: Typing) -> list[str]:
    return [name for name in typing.who.track_names() if name != "HP"]


_SPELLS = a_name(term("Sorcerers may list several"), lambda t: spells.castable(t.who), several=True)
_TARGET = other(term("A character or a POW, if not yourself"), "POW", term("Target"), "actor")
_ON = Words(
    "The weapon, wound or spell that it is for",
    longest=60,
    suggest=lambda typing: [item.name for item in typing.who.sheet.all(ITEM)],
    of="target",
)


@action("Cast a spell")
def cast(
    scene: Scene,
    *,
    spell: Annotated[str, _SPELLS],
    target: Annotated[Character, _TARGET],
    points: Annotated[int, Numeric("Or intensity", 1, MOST_POINTS)] = 0,
    on: Annotated[str, _ON] = "",
    duration: Annotated[int, Numeric("Sorcery: points of Duration", 0, MOST_POINTS)] = 0,
    range: Annotated[int, Numeric("Sorcery: points of Range", 0, MOST_POINTS)] = 0,
    disturbed: Annotated[bool | None, Parameter("Roll to concentrate; assumed in a /fight")] = None,
    damage: Annotated[int, Numeric("Taken while casting", 0, 1000)] = 0,
    resisted: Annotated[bool | None, Parameter("If not as usual for the spell")] = None,
    store: Annotated[str, a_name(term("Pay from a store of MP"), _stores)] = "",
    late: Annotated[bool, Parameter("Regenerate: over 10 minutes after the wound")] = False,
    character: Annotated[Character, actor("POW")],
    fighting: Annotated[list[int], Fighting()],
) -> None:
    disturbed = character.id in fighting if disturbed is None else disturbed
    how = points, duration, range, on, disturbed, damage, resisted, store, late
    Cast(character.id, target.id, typed_names(spell), *how).run(scene, Answer())


class Cast(Step, frozen=True, tag="bodgers.cast"):
    """Casting one spell or several. It waits if there is a choice of what to work on."""

    who: int
    target: int
    spells: tuple[str, ...]
    points: int = 0
    duration: int = 0
    range: int = 0
    on: str = ""
    disturbed: bool = False
    damage: int = 0
    resisted: bool | None = None
    store: str = ""
    late: bool = False

    def run(self, scene: Scene, answer: Answer) -> None:
        who, target = scene[self.who], scene[self.target]
        meant = [*{(n := spells.spell_called(each, who)).name: n for each in self.spells}.values()]
        self._vet(who, target, meant)
        spell = meant[0].spell
        is_sorcery = spell.is_manipulable
        manipulations = self._manipulations(who, len(meant)) if is_sorcery else []
        at_once = target is who and not any(named.spell.does in _SLOW for named in meant)
        first = self._prepared(scene, meant[0], at_once, answer)
        if scene.prompt:
            return _title(scene, who, target, msg("{spell}", spell=meant[0]))
        casts = [first, *(self._prepared(scene, named, at_once, None) for named in meant[1:])]
        by_points = spell.school == "spirit" or spell.plain or spell.does == "heal wound"
        cost = 1 + sum(n for n, _ in manipulations) if is_sorcery else first.points * by_points
        payment = paying(who, self.store, cost)
        rounds.spend(scene, who)
        if spell.does == "resurrect":
            healing.require_dead(scene, target)
        elif spell.does in ("blast", "lance"):
            gear_questions.about_armour(target)

        what = msg("{all:and}" if spell.points else "{all:and} {n}", all=meant, n=first.points)
        _title(scene, who, target, what)
        if not self._concentrates(scene, who):
            return scene.announce("**Concentration is lost**, but no MP.")
        if manipulations:
            worst = min((name for _, name in manipulations), key=lambda name: number(who, name))
            offer_checks(scene, [(who.id, worst)])
            if not roll(scene, who, worst, label=msg("Casting")).succeeded:
                scene.charge(paying(who, self.store, 1))
                return scene.announce("**It fails.**")
        if cost:
            scene.charge(payment)
        for each in casts:
            if text := each.spell.described(each.points):
                scene.say(text, about=who)
            each.deliver(cost, bool(each.spell.resist) if self.resisted is None else self.resisted)
        return self._note(first, manipulations, cost)

    def _vet(self, who: Character, target: Character, meant: list[Named]) -> None:
        names = {named.spell.name for named in meant}
        manipulated = len(meant) > 1 or self.duration or self.range
        for spell in (named.spell for named in meant):
            if spell.school == "ritual":
                raise Refusal("{spell:code} is a ritual. Use `/bodgers ritual`.", spell=spell)
            if manipulated and not spell.is_manipulable:
                how = msg("Cast it alone, with no `duration` or `range`.")
                raise Refusal("{spell:code} cannot be manipulated.", spell=spell).plus(how)
            if spell.touch and self.range:
                raise Refusal("{spell:code} is cast by touch, so it takes no `range`.", spell=spell)
            if spell.beside and names.isdisjoint(spell.beside):
                raise Refusal(
                    "Cast {spell:code} with {others:code or}: put a comma between them.",
                    spell=spell,
                    others=spell.beside,
                )
            if (spell.resist or spell.does == "lance") and target is who and self.resisted is None:
                raise Refusal("Name a `target` for {spell:code}.", spell=spell)
        # With a major chest wound, healing oneself is all that is left.
        graves = [wounds.grade(wound) for wound, _ in wounds.disabling(who)]
        gasping = wounds.state(who) is wounds.INCAPACITATED and "critical" not in graves
        if not (gasping and target is who and all(n.spell.does in _HEALING for n in meant)):
            GAME.require_able(who)

    def _manipulations(self, who: Character, count: int) -> list[Term]:
        """The points of each manipulation that is used, none of which may exceed its skill."""
        points = self.points, self.duration, self.range, count - 1
        asked = zip(points, ("Intensity", "Duration", "Range", "Multispell"), strict=True)
        used = [each for each in asked if each[0]]
        for n, name in used:
            if n > (has := number(who, name)):
                raise Refusal(
                    "{who} has {it} {has}, so cannot use {n}.", who=who, it=name, has=has, n=n
                )
        return used

    def _prepared(
        self, scene: Scene, named: Named, at_once: bool, answer: Answer | None
    ) -> Casting:
        """Settle a spell's points and object. Only one that is given an `answer` may ask which."""
        who, target, spell = scene[self.who], scene[self.target], named.spell
        known, among = require_known(who, named), spellwork.candidates(spell.does, target)
        chosen, on, is_seen = next(iter(among or ()), None), self.on, scene.sees(target)
        if among and on and is_seen:
            by_name = {each.name: each for each in among}
            unknown = term("{typed:code} is not something for {spell} to work on.")
            chosen = by_name[one_of(on, by_name, unknown, spell=spell)]
        elif among is not None and answer is not None:
            lack = msg("{who} has no wound for {spell}.", who=target, spell=spell)
            chosen = healing.choose(scene, target, among, answer, self, lack)
        if spell.weapon and on:
            on = ""
            # A refusal would tell which weapons a hidden NPC has.
            with suppress(*() if is_seen else (Refusal,)):
                on = weapons.weapon_for(target, self.on).name
        # The caster's MP would tell the size of a hidden NPC's wound.
        telling = target.sheet.hidden and not (who.sheet.hidden and is_seen)
        wound = max(1, chosen.amount) if chosen and not telling else 0
        minutes = spells.sorcery_minutes(self.duration)
        if spell.school != "sorcery":
            minutes = int(scene.rule(GAME, f"{spell.school}_minutes"))
        size = self._points(who, named, known, wound), minutes * ROUNDS_IN["minute"], self.duration
        cast = Casting(scene, who, target, named, *size, on, chosen, self.late, at_once)
        if is_seen and not scene.prompt and cast.points < (n := cast.least_points()):
            raise Refusal("For {who}, {it:code} needs `points` of {n}.", who=target, it=spell, n=n)
        return cast

    def _points(self, who: Character, named: Named, known: int, wound: int) -> int:
        spell = named.spell
        if spell.school == "sorcery":
            return self.points or 1
        if spell.does == "heal wound":
            return self.points or max(1, min(wound, optional(who, _store(who, self.store)) or 0))
        if spell.points and self.points not in (0, spell.points):
            raise Refusal("{it:code} is always {n}. Leave out `points`.", it=spell, n=spell.points)
        require_points(who, named, known, self.points)
        usual = min(known, wound) if spell.does == "heal" and wound else known
        return spell.points or self.points or usual or 1

    def _concentrates(self, scene: Scene, who: Character) -> bool:
        if not (self.disturbed or self.damage):
            return True
        holds = roll(scene, who, "POW", label=msg("Concentration")).succeeded
        if holds and self.damage:
            pain = -self.damage, term("damage")
            return roll(scene, who, "CON", pain, label=msg("Through the pain")).succeeded
        return holds

    def _note(self, cast: Casting, manipulations: list[Term], cost: int) -> None:
        """Add small print on the spell's cost and reach."""
        scene, who, spell, facts = cast.scene, cast.caster, cast.spell, []
        if spent := [msg("+ {n} {name}", n=n, name=name) for n, name in manipulations]:
            facts.append(msg("1 {spent:sentences} = {cost} MP", spent=spent, cost=cost))
        if cast.target is not who and spell.school == "spirit":
            facts.append(msg("Reaches {metres} m", metres=10 * number(who, "POW")))
        elif spell.touch:
            facts.append(msg("By touch"))
        elif spell.is_manipulable and (self.range or cast.target is not who):
            far = tables.entries(scene.rule(GAME, "sorcery_ranges"))[self.range :][:1]
            facts.append(msg("Reaches {far}" if far else "The GM says how far it reaches", far=far))
        facts += [msg("Needs concentration")] * spell.active
        if not (spell.text or spell.each or spell.fixed):
            facts.append(msg("The GM says what it does"))
        if facts:
            scene.say("-# {facts:dots}", facts=facts, about=who)


def _title(scene: Scene, who: Character, target: Character, what: Message) -> None:
    if target is who:
        scene.title("**{who}** casts a spell", who=who)
        scene.subtitle("**{who}** casts **{it}**", who=who, it=what, about=who)
    else:
        scene.title("**{who}** casts a spell on **{on}**", who=who, on=target)
        scene.subtitle(
            "**{who}** casts **{it}** on **{on}**", who=who, it=what, on=target, about=who
        )
