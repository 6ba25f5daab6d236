"""Casting a spell: what it costs, whether the caster manages it, and on what."""

from bot.core.markup import code, either, escape
from bot.core.refusal import Refusal
from bot.games.bodgers import gear, healing, tables, wounds
from bot.games.bodgers.advancement import offer_checks
from bot.games.bodgers.resisting import deliver
from bot.games.bodgers.rolls import (
    BODGERS,
    ability,
    at_once,
    attempt,
    joined,
    require_able,
    told,
    unseen,
)
from bot.games.bodgers.spells import Named, level_known, sorcery_minutes, spell_called
from bot.games.bodgers.spellwork import Casting, candidates, least_points
from bot.games.bodgers.values import Term, number, one_of, optional
from bot.rules.procedures.lines import Answer, Prompt, Say, Shown
from bot.rules.procedures.procedure import Report, say
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.belongings import ROUNDS_IN
from bot.sheets.changes import Change, Shift
from bot.sheets.character import Character

_HEALING = ("heal", "heal wound", "heal body", "treat", "regenerate")


def require_known(who: Character, named: Named) -> int:
    """The points known. An NPC, or someone with no sheet, knows whatever is needed: 0."""
    level = level_known(who, named)
    if not level and who.id > 0 and not who.sheet.npc:
        name = named.spell.use_of or named.name
        raise Refusal(f"{escape(who.name)} does not know {code(name)}. See `/bodgers learn`.")
    return level


def _store(who: Character, typed: str) -> str:
    track = one_of(typed, who.track_names(), "a store of MP") if typed else "MP"
    if track == "HP":
        raise Refusal("HP cannot pay for magic. Name a store of MP, or leave `store` out.")
    return track


def paying(who: Character, source: str, cost: int) -> Change:
    """From MP or a store of them. Refuses now, before any dice, if there are too few."""
    track = _store(who, source)
    if cost and cost > (left := number(who, track)):
        raise Refusal(f"{escape(who.name)} has {left} {escape(track)}, and that takes {cost}.")
    return Shift(who.id, track, -cost, cost=True)


def _weapon_meant(scene: Scene, holder: Character, typed: str) -> str:
    try:
        return gear.weapon_for(holder, typed).name
    except Refusal:
        if unseen(scene, holder):
            return ""
        raise


class Cast(Step, frozen=True, tag="bodgers.cast"):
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

    def run(self, scene: Scene, answer: Answer) -> Report:
        who, target = scene[self.who], scene[self.target]
        spells = list({(n := spell_called(each, who)).name: n for each in self.spells}.values())
        self._vet(who, target, spells)
        manipulations = self._manipulations(who, spells)
        casts: list[Casting] = []
        for named in spells:
            cast = self._prepared(scene, named, answer if not casts else None)
            if isinstance(cast, Prompt):
                return Report(self._title(who, target, named.name), prompt=cast, then=self)
            casts.append(cast)
        first, spell = casts[0], spells[0].spell
        by_points = spell.school == "spirit" or spell.plain or spell.does == "heal wound"
        cost = first.points * by_points
        if manipulations is not None:
            cost = 1 + sum(points for points, _ in manipulations)
        payment = paying(who, self.store, cost)

        size = "" if spell.points else f" {first.points}"
        report = Report(self._title(who, target, " and ".join(n.name for n in spells) + size))
        for shown in self._concentration(scene, who):
            report = joined(report, shown)
            if not shown.result.succeeded:
                return joined(report, told("**Concentration is lost**, but no MP."))
        if manipulations:
            worst = min((name for _, name in manipulations), key=lambda name: number(who, name))
            shown = attempt(scene, who, ability(who, worst), label="Casting")
            report = joined(report, shown, offer_checks(scene, [(who.id, worst)]))
            if not shown.result.succeeded:
                failed = Report(lines=(told("**It fails.**"),), paid=(paying(who, self.store, 1),))
                return joined(report, failed)
        report = joined(report, Report(paid=(payment,) if cost else ()))
        for cast in casts:
            resisted = bool(cast.named.spell.resist) if self.resisted is None else self.resisted
            if text := cast.named.spell.told(cast.points):
                report = joined(report, say("{}", text, about=[who]))
            report = joined(report, deliver(cast, cost, resisted))
        report = joined(report, *self._notes(first, manipulations, cost))
        slow = any(named.spell.does in ("treat", "regenerate", "smother") for named in spells)
        if target is who and not slow:
            return at_once(report)
        return report

    def _title(self, who: Character, target: Character, what: str) -> Say:
        on, names = ("", ()) if target is who else (" on **{}**", (target.name,))
        plain = told("**{}** casts a spell" + on, who.name, *names)
        return say("**{}** casts **{}**" + on, who.name, what, *names, about=[who], otherwise=plain)

    def _vet(self, who: Character, target: Character, spells: list[Named]) -> None:
        names = {named.spell.name for named in spells}
        for spell in (named.spell for named in spells):
            if spell.school == "ritual":
                raise Refusal(f"{code(spell.name)} is a ritual. Use `/bodgers ritual`.")
            manipulated = len(spells) > 1 or self.duration or self.range
            if manipulated and (spell.school != "sorcery" or spell.plain):
                raise Refusal(
                    f"{code(spell.name)} cannot be manipulated. Cast it alone, with no `duration` "
                    "or `range`."
                )
            if spell.touch and self.range:
                raise Refusal(f"{code(spell.name)} is cast by touch, so it takes no `range`.")
            if spell.beside and names.isdisjoint(spell.beside):
                others = either([code(name) for name in spell.beside])
                raise Refusal(f"Cast {code(spell.name)} with {others}: put a comma between them.")
            hostile = spell.resist or spell.does == "lance"
            if hostile and target is who and self.resisted is None:
                raise Refusal(f"Name a `target` for {code(spell.name)}.")
        # With a grave chest wound, healing oneself is all that is left.
        graves = [wounds.grade(wound) for wound, _ in wounds.disabling(who)]
        gasping = wounds.state(who) == "incapacitated" and "critical" not in graves
        if not (gasping and target is who and all(n.spell.does in _HEALING for n in spells)):
            require_able(who)

    def _manipulations(self, who: Character, spells: list[Named]) -> list[Term] | None:
        """None for what is not sorcery."""
        if spells[0].spell.school != "sorcery" or spells[0].spell.plain:
            return None
        asked = [
            (self.points, "Intensity"),
            (self.duration, "Duration"),
            (self.range, "Range"),
            (len(spells) - 1, "Multispell"),
        ]
        for points, name in asked:
            if points and points > (skill := number(who, name)):
                raise Refusal(f"{escape(who.name)} has {name} {skill}, so cannot use {points}.")
        return [term for term in asked if term[0]]

    def _prepared(self, scene: Scene, named: Named, answer: Answer | None) -> Casting | Prompt:
        """Only the first spell of several may ask what to work on."""
        who, target, spell = scene[self.who], scene[self.target], named.spell
        known = require_known(who, named)
        among = candidates(spell.does, target)
        chosen = next(iter(among or ()), None)
        if among and self.on and not unseen(scene, target):
            by_name = {each.name: each for each in among}
            chosen = by_name[one_of(self.on, by_name, f"something for {spell.name} to work on")]
        elif among is not None and answer is not None:
            picked = healing.choose(scene, target, among, answer, f"no wound for {spell.name}")
            if isinstance(picked, Prompt):
                return picked
            chosen = picked
        # The caster's MP would tell the size of a hidden NPC's wound.
        telling = target.sheet.hidden and not (who.sheet.hidden and scene.controls(target))
        wanted = max(1, chosen.amount) if chosen and not telling else 0
        on = self.on
        if spell.weapon and on:
            on = _weapon_meant(scene, target, on)
        minutes = sorcery_minutes(self.duration)
        if spell.school != "sorcery":
            minutes = int(scene.rule(BODGERS, f"{spell.school}_minutes"))
        points, rounds = self._points(who, named, known, wanted), minutes * ROUNDS_IN["minute"]
        cast = Casting(
            scene, who, target, named, points, rounds, self.duration, on, chosen, self.late
        )
        if not unseen(scene, target) and points < (needed := least_points(cast)):
            raise Refusal(
                f"For {escape(target.name)}, {code(spell.name)} needs `points` of {needed}."
            )
        return cast

    def _points(self, who: Character, named: Named, known: int, wound: int) -> int:
        spell = named.spell
        if spell.school == "sorcery":
            return self.points or 1
        if spell.does == "heal wound":
            return self.points or max(1, min(wound, optional(who, _store(who, self.store)) or 0))
        if spell.points and self.points not in (0, spell.points):
            raise Refusal(f"{code(spell.name)} is always {spell.points}. Leave out `points`.")
        if known and self.points > known:
            raise Refusal(f"{escape(who.name)} knows {code(spell.name)} only up to {known}.")
        usual = min(known, wound) if spell.does == "heal" and wound else known
        return spell.points or self.points or usual or 1

    def _concentration(self, scene: Scene, who: Character) -> list[Shown]:
        if not (self.disturbed or self.damage):
            return []
        rolls = [attempt(scene, who, ability(who, "POW"), label="Concentration")]
        if self.damage and rolls[0].result.succeeded:
            pain = ability(who, "CON"), (-self.damage, "damage")
            rolls.append(attempt(scene, who, *pain, label="Through the pain"))
        return rolls

    def _notes(self, cast: Casting, manipulations: list[Term] | None, cost: int) -> list[Say]:
        who, spell = cast.caster, cast.named.spell
        facts = []
        if manipulations:
            spent = " + ".join(f"{points} {name}" for points, name in manipulations)
            facts.append(f"1 + {spent} = {cost} MP")
        if cast.target is not who and spell.school == "spirit":
            facts.append(f"reaches {10 * number(who, 'POW')} m")
        elif spell.touch:
            facts.append("by touch")
        elif manipulations is not None and (self.range or cast.target is not who):
            ranges = tables.entries(cast.scene.rule(BODGERS, "sorcery_ranges"))
            known = self.range < len(ranges)
            facts.append(
                f"reaches {ranges[self.range]}" if known else "the GM says how far it reaches"
            )
        facts += ["needs concentration"] * spell.active
        if not (spell.text or spell.each or spell.fixed):
            facts.append("the GM says what it does")
        note = " · ".join(facts)
        return [say("-# {}", note[0].upper() + note[1:], about=[who])] if note else []
