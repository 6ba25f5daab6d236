"""Casting a spell: what it costs, whether the caster manages it, and on what."""

from contextlib import suppress
from itertools import count
from typing import Annotated

from msgspec.structs import replace

from bot.core.message import Message, msg, term
from bot.core.refusal import Refusal
from bot.games.bodgers import tables, weapons
from bot.games.bodgers.advancement.experience import offer_checks
from bot.games.bodgers.combat import gear_questions, rounds
from bot.games.bodgers.game import GAME
from bot.games.bodgers.health import healing, wounds
from bot.games.bodgers.magic import costs, spells, spellwork, standing
from bot.games.bodgers.magic.spells import MOST_POINTS, POINTS, Named, Spell
from bot.games.bodgers.magic.spellwork import Casting
from bot.games.bodgers.options import a_name, actor, other
from bot.games.bodgers.rolls import roll
from bot.games.bodgers.values import number, one_of, optional, typed_names
from bot.rules.actions import Fighting, Numeric, Parameter, Typing, Words, action
from bot.rules.checks import Term
from bot.rules.procedures.lines import Answer, Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.as_typed.belongings import ROUNDS_IN
from bot.sheets.character import Character
from bot.sheets.sheet import ITEM

_HEALING = ("heal", "heal wound", "heal body", "treat", "regenerate")
_SLOW = ("treat", "regenerate", "smother")
_ACCEPT, _RESIST = Option("accept", msg("Accept it")), Option("resist", msg("Resist"))
_GO_ON = Option("cast", msg("Cast"), chosen=True)


def _objects(typing: Typing) -> list[str]:
    """What a spell may be cast on: weapons first, then wounds, spells and other items."""
    who = typing.who
    names = [weapon.name for weapon in weapons.ready_weapons(who)]
    entries = [*wounds.worst_first(who), *(effect for _, effect in spells.working(who))]
    return [*dict.fromkeys(names + [entry.name for entry in entries + who.sheet.all(ITEM)])]


_SPELLS = a_name(term("Sorcerers may list several"), lambda t: spells.castable(t.who), several=True)
_TARGET = other(term("A character or a POW, if not yourself"), "POW", term("Target"), "actor")
_ON = Words(
    "The weapon, wound, spell or thing that it is for", longest=60, suggest=_objects, of="target"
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
    resisted: Annotated[bool | None, Parameter("True if unwilling; False if willing")] = None,
    store: Annotated[str, costs.STORE] = "",
    late: Annotated[bool, Parameter("Regenerate: over 10 minutes after the wound")] = False,
    wider: Annotated[int, Numeric("Holdfast: intensity for area", 0, MOST_POINTS - 1)] = 0,
    character: Annotated[Character, actor("POW")],
    fighting: Annotated[list[int], Fighting()],
) -> None:
    disturbed = character.id in fighting if disturbed is None else disturbed
    how = points, duration, range, on, disturbed, damage, resisted, store, late, wider
    Cast(character.id, target.id, typed_names(spell), *how).run(scene, Answer())


class Cast(Step, frozen=True, tag="bodgers.cast"):
    """Casting one spell or several. It may wait for a target's consent, or for what to work on."""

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
    wider: int = 0
    waived: bool = False
    """The target's side has agreed not to resist."""

    def run(self, scene: Scene, answer: Answer) -> None:
        who, target = scene[self.who], scene[self.target]
        if answer.key in (_ACCEPT.key, _RESIST.key):
            return self._answered(scene, answer.key == _ACCEPT.key)
        meant = [*{(n := spells.spell_called(each, who)).name: n for each in self.spells}.values()]
        self._vet(who, target, meant)
        _require_able(who, target, meant)
        is_harmful = any(named.spell.resist for named in meant)
        must_ask = is_harmful and self.resisted is False
        must_ask = must_ask and not (self.waived or scene.controls(target))
        casts = self._castings(scene, meant, None if must_ask else answer)
        if scene.prompt:
            return _title(scene, who, target, msg("{spell}", spell=meant[0]))
        first, spell = casts[0], meant[0].spell
        manipulations = self._manipulations(first, len(meant)) if spell.is_manipulable else []
        by_points = spell.school == "spirit" or spell.plain or spell.does == "heal wound"
        cost = first.points * by_points
        if spell.is_manipulable:
            cost = 1 + sum(n for n, _ in manipulations)
        payment = costs.paying(who, self.store, cost)
        rounds.require_free(scene, who)
        if spell.does == "resurrect":
            healing.require_dead(scene, target)
        elif spell.does == "heal body":
            _require_wounds(scene, target)
        elif spell.does in ("blast", "lance"):
            gear_questions.about_armour(target)

        what = msg("{all:and}" if spell.points else "{all:and} {n}", all=meant, n=first.points)
        _title(scene, who, target, what)
        if must_ask:
            question = msg("{who}, do you let it work unresisted?", who=target)
            return scene.ask(question, self, _ACCEPT, _RESIST, of=target)
        rounds.spend(scene, who)
        if not self._concentrates(scene, who):
            return scene.announce("**Concentration is lost**, but nothing is spent.")
        if manipulations:
            worst = min((name for _, name in manipulations), key=lambda name: number(who, name))
            offer_checks(scene, [(who.id, worst)])
            if not roll(scene, who, worst, label=msg("Casting")).succeeded:
                scene.charge(costs.paying(who, self.store, 1))
                return scene.announce("**It fails.**")
        scene.charge(*[payment] * bool(cost))
        scene.charge(*costs.spending(who, first.named, spell.points or first.points))
        for each in casts:
            if text := each.spell.described(each.points):
                scene.say(text, about=who)
            each.deliver(cost, bool(each.spell.resist) if self.resisted is None else self.resisted)
        return self._note(first, manipulations, cost)

    def _answered(self, scene: Scene, accepts: bool) -> None:
        """Go on once the target has answered. The caster casts, so that they pay at once."""
        step = replace(self, waived=accepts, resisted=False if accepts else None)
        who, target = scene[self.who], scene[self.target]
        if scene.controls(who):
            return step.run(scene, Answer())
        question = msg(
            "{on} accepts it. {who}, go ahead."
            if accepts
            else "{on} will resist. {who}, go ahead.",
            on=target,
            who=who,
        )
        return scene.ask(question, step, _GO_ON, of=who)

    def _vet(self, who: Character, target: Character, meant: list[Named]) -> None:
        """Refuse options that do not fit these spells, or would cost MP for nothing."""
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
            if spell.name == "Animate" and target is not who:
                raise Refusal("{spell:code} moves a thing. Leave out `target`.", spell=spell)
            if spell.does == "regenerate":
                self._require_time_to_regrow()
        if self.duration and all(named.spell.instant for named in meant):
            raise Refusal("{spell:code} is over at once. Leave out `duration`.", spell=meant[0])
        if self.wider and "Holdfast" not in names:
            raise Refusal("Only Holdfast can be made `wider`. Leave that out.")

    def _require_time_to_regrow(self) -> None:
        minutes = spellwork.regrowing_rounds(self.late) // ROUNDS_IN["minute"]
        least = next(n for n in count() if spells.sorcery_minutes(n) >= minutes)
        if self.duration < least:
            raise Refusal(
                "Begun late, Regenerate heals nothing in under a month: give a `duration` of {n}."
                if self.late
                else "Regenerate heals nothing in under a week: give a `duration` of {n}.",
                n=least,
            ).plus(msg("Each further point doubles that. HP that it does not restore are lost."))

    def _manipulations(self, cast: Casting, spell_count: int) -> list[Term]:
        """The points of each manipulation that is used, none of which may exceed its skill.

        A spell has an intensity and a duration of 1 by itself, so those are no manipulation.
        """
        who = cast.caster
        points = [n if n > 1 else 0 for n in (cast.points, self.duration)]
        points += self.range, spell_count - 1
        asked = zip(points, ("Intensity", "Duration", "Range", "Multispell"), strict=True)
        used = [each for each in asked if each[0]]
        for n, name in used:
            if n > (has := number(who, name)):
                raise Refusal(
                    "{who} has {it} {has}, so cannot use {n}.", who=who, it=name, has=has, n=n
                )
        return used

    def _castings(self, scene: Scene, meant: list[Named], answer: Answer | None) -> list[Casting]:
        """Settle what each spell works on, and the points that they all have."""
        who, target = scene[self.who], scene[self.target]
        at_once = target is who and not any(named.spell.does in _SLOW for named in meant)
        most = [costs.most_points(who, named, self._asked(named.spell)) for named in meant]
        casts = [self._prepared(scene, meant[0], at_once, answer)]
        if scene.prompt:
            return casts
        casts += [self._prepared(scene, named, at_once, None) for named in meant[1:]]
        points = max(map(self._points, casts, most))
        for each in casts:
            if each.spell.does == "lance":
                _require_substance(who, points)
            if scene.sees(target) and not each.is_blind and points < (n := each.least_points()):
                raise Refusal(
                    "For {who}, {it:code} needs `points` of {n}.", who=target, it=each.spell, n=n
                )
        return [replace(each, points=points) for each in casts]

    def _asked(self, spell: Spell) -> int:
        """The points of the spell itself that the options ask for, or 0."""
        if spell.points and self.points not in (0, spell.points) and spell.does != "heal wound":
            raise Refusal("{it:code} is always {n}. Leave out `points`.", it=spell, n=spell.points)
        return 0 if spell.school == "sorcery" else spell.points or self.points

    def _prepared(
        self, scene: Scene, named: Named, at_once: bool, answer: Answer | None
    ) -> Casting:
        """Settle what a spell works on. Only one that is given an `answer` may ask which."""
        who, target, spell = scene[self.who], scene[self.target], named.spell
        among = spellwork.candidates(spell.does, target)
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
                on = _weapon_called(target, self.on, spell)
        minutes = spells.sorcery_minutes(self.duration)
        if spell.school != "sorcery":
            minutes = int(scene.rule(GAME, f"{spell.school}_minutes"))
        size = self.points, minutes * ROUNDS_IN["minute"], self.duration
        return Casting(scene, who, target, named, *size, on, chosen, self.late, at_once, self.wider)

    def _points(self, cast: Casting, most: int) -> int:
        """The points that were asked for, or else what the job takes, or else the `most`."""
        who, target, spell = cast.caster, cast.target, cast.spell
        # The caster's MP would tell the size of a hidden NPC's wound, or whatever else it takes.
        telling = target.sheet.hidden and not (who.sheet.hidden and cast.scene.sees(target))
        if self.points or (spell.points and spell.does != "heal wound"):
            return self.points or spell.points
        if spell.does in ("heal", "heal wound"):
            needed = max(1, cast.chosen.amount) if cast.chosen and not telling else 0
        else:
            needed = 0 if telling or cast.is_blind else cast.least_points()
        if spell.does == "heal wound":
            return max(1, min(needed, optional(who, costs.store_called(who, self.store)) or 0))
        if spell.school == "sorcery":
            return max(1, min(needed, number(who, "Intensity")), 1 + self.wider)
        if spell.does == "nothing" and spell.school == "divine":
            return 1
        return (min(most, needed) if needed else most) or 1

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
        facts += [msg("Lapses if concentration is lost")] * spell.active
        if spell.name in standing.USES:
            facts.append(msg("Test it with `/bodgers spell use`"))
        if not (spell.text or spell.each or spell.fixed):
            facts.append(msg("The GM says what it does"))
        if facts:
            scene.say("-# {facts:dots}", facts=facts, about=who)


def _require_able(who: Character, target: Character, meant: list[Named]) -> None:
    """Refuse a caster who cannot act. With a major chest wound, healing oneself is still left."""
    graves = [wounds.grade(wound) for wound, _ in wounds.disabling(who)]
    gasping = wounds.state(who) is wounds.INCAPACITATED and "critical" not in graves
    if not (gasping and target is who and all(named.spell.does in _HEALING for named in meant)):
        GAME.require_able(who)


def _require_wounds(scene: Scene, who: Character) -> None:
    """Refuse to spend Heal Body on someone who is known to be whole."""
    is_whole = not (who.sheet.all(wounds.WOUND) or who.sheet.all(wounds.INJURY))
    if is_whole and who.id > 0 and scene.sees(who):
        raise Refusal("{who} has no wound for {spell}.", who=who, spell="Heal Body")


def _weapon_called(who: Character, typed: str, spell: Spell) -> str:
    weapon = weapons.weapon_for(who, typed)
    if spell.weapon == "natural" and weapon.kind != "natural":
        raise Refusal("{it:code} is for fists, claws and the like. Leave out `on`.", it=spell)
    return weapon.name


def _require_substance(who: Character, points: int) -> None:
    """Refuse a lance of more than the caster's Form/Set is shaping. An NPC needs none up."""
    shaped = [e.number(POINTS, 1) for spell, e in spells.working(who) if spell.name == "Form/Set"]
    if points > max(shaped, default=0) and not spells.knows_all(who):
        raise Refusal(
            "A lance of {kg} kg is hurled from a Form/Set of intensity {n}. Cast that first.",
            kg=2 * points,
            n=points,
        )


def _title(scene: Scene, who: Character, target: Character, what: Message) -> None:
    if target is who:
        scene.title("**{who}** casts a spell", who=who)
        scene.subtitle("**{who}** casts **{it}**", who=who, it=what, about=who)
    else:
        scene.title("**{who}** casts a spell on **{on}**", who=who, on=target)
        scene.subtitle(
            "**{who}** casts **{it}** on **{on}**", who=who, it=what, on=target, about=who
        )
