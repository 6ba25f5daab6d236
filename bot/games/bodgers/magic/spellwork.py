"""A spell once it is cast: its way through wards and resistance, and what it then does."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from bot.core.message import msg, plural, term
from bot.games.bodgers import weapons
from bot.games.bodgers.health import aftermath, harm, hazards, healing, wounds
from bot.games.bodgers.magic import concentration, spells
from bot.games.bodgers.magic.spells import POINTS, WIDER, Deed, Named, Spell, Ward, warded, working
from bot.games.bodgers.rolls import damage, resist, roll, stress, throw
from bot.games.bodgers.tables import part_of
from bot.games.bodgers.values import bonuses, divided, number
from bot.rules.checks import Term
from bot.rules.procedures.lines import Answer
from bot.rules.procedures.scene import Scene
from bot.sheets.as_typed.belongings import ROUNDS_IN
from bot.sheets.changing.changes import Change, Put, Raise, Remove
from bot.sheets.character import Character
from bot.sheets.limits import MAX_NAME
from bot.sheets.sheet import BROKEN, EFFECT, ITEM, SECRET, Entry, Property

_NO_EFFECT = msg("**It has no effect.**")
_WEEKS_IN_A_MONTH = 4


class Casting(Struct, frozen=True):
    scene: Scene
    caster: Character
    target: Character
    named: Named
    points: int
    """Or intensity."""
    rounds: int
    duration: int
    on: str
    chosen: Entry | None
    """The wound, effect or item that it works on."""
    late: bool
    at_once: bool
    """It needs no Apply, since the caster is its target and it takes no time."""
    wider: int = 0
    """Of a Holdfast's intensity, what goes into its area."""
    margin: int = 0
    """By how much the caster overcame the target."""

    @property
    def spell(self) -> Spell:
        return self.named.spell

    @property
    def is_blind(self) -> bool:
        """Whether it works on a hidden NPC's spell, whose points nobody may learn."""
        return self.chosen is not None and SECRET in self.chosen.data

    def least_points(self) -> int:
        """The points or intensity that it takes to work on this target."""
        target, chosen = self.target, self.chosen
        major = (wounds.levels(target) or (0, 0))[0]
        match self.spell.does:
            case "treat" if chosen:
                return chosen.amount
            case "dispel" if chosen:
                return chosen.number(POINTS, 1)
            case "repair" if chosen:
                return -(-chosen.number("parry") // 4)
            case "regenerate":
                return major
            case "palsy":
                return divided(major, 2)
            case "shapechange":
                return number(target, "MP")
            case "fly" | "teleport":
                return number(target, "SIZ")
            case "skin":
                return -(-number(target, "SIZ") // 5)
            case "holdfast":
                return 1 + self.wider
        return 0

    def deliver(self, cost: int, resisted: bool) -> None:
        """Take the spell through the target's wards and resistance, and let it take hold.

        Wards meet a harmful spell even if its target does not resist.
        """
        scene, target = self.scene, self.target
        if self.caster is target:
            return self._take_hold()
        intensity, name = warded(target, "spells")
        if intensity:
            size = cost or self.points  # Divine magic costs no MP, so its points are rolled.
            force, held = stress(scene, size), stress(scene, intensity)
            scene.say("{mp} MP rolls {a} against {ward} {b}", mp=size, a=force, ward=name, b=held)
            if held > force:
                return scene.announce(_NO_EFFECT)
        if not (resisted or self.spell.resist):
            return self._take_hold()
        if name := self._ward("reflect"):
            return self._turn_back(name)
        if name := self._ward("absorb") or self._ward("counter"):
            scene.say("{ward} stops it.", ward=name, about=target)
            return scene.announce(_NO_EFFECT)
        if not resisted:
            scene.announce("{who} does not resist.", who=target)
            return self._take_hold()
        how = self.spell.resist or "POW"
        margin = resist(scene, self.caster, (self.points, how) if how == "intensity" else how)
        margin -= resist(scene, target, "POW" if how == "POW" else "MP")
        scene.announce(
            "❌ **{who} resists.**" if margin < 0 else "✅ **{who} is overcome.**", who=target
        )
        if margin >= 0:
            return replace(self, margin=margin)._take_hold()
        return self._turn_back(name) if (name := self._ward("cast back")) else None

    def _ward(self, ward: Ward) -> str:
        """The name of the target's ward of that sort, if it is strong enough for this spell."""
        points, name = warded(self.target, ward)
        return name if points >= self.points else ""

    def _turn_back(self, ward: str) -> None:
        plain = msg("**It turns on its caster.**")
        self.scene.say("**{ward} turns it back.**", ward=ward, about=self.target, otherwise=plain)
        replace(self, target=self.caster, chosen=None)._take_hold()

    def keep_up(self) -> bool:
        """Note on the caster's sheet that they concentrate on someone else, if they do."""
        caster, target = self.caster, self.target
        if is_noted := caster.id > 0 and caster is not target:
            self.scene.charge(concentration.hold(caster, self.named.name, target, self.rounds))
        return is_noted

    def _take_hold(self) -> None:
        changes: list[Change] | None = []
        if self.spell.active and self.spell.does != "smother":
            self.keep_up()
        if self.points < (needed := self.least_points()):
            weak = msg("Too weak: that takes {needed}.", needed=needed)
            self.scene.say(msg("Too weak.") if self.is_blind else weak, about=self.target)
        else:
            changes = _DEEDS[self.spell.does](self)
        if changes and self.at_once:
            self.scene.charge(*changes)
        elif changes is not None and not self.at_once:
            self.scene.propose(self.target, *changes)


def candidates(deed: Deed, target: Character) -> list[Entry] | None:
    """What a spell might work on. None means that it can be cast with nothing to work on."""
    match deed:
        case "heal" | "treat":
            return wounds.worst_first(target)
        case "heal wound":
            return healing.treatable(target, "major")
        case "regenerate":
            return [each for each in healing.treatable(target, "critical") if wounds.grade(each)]
        case "dispel" | "neutralize":
            return [effect for _, effect in working(target)] or None
        case "repair":
            broken = [item for item in target.sheet.all(ITEM) if item.flag(BROKEN)]
            # Only a ritual restores an enchantment.
            return [item for item in broken if not spells.is_enchanted(item)] or None
    return None


def _effect_name(cast: Casting, key: str, place: Property | None) -> str:
    """Name an effect so that it replaces itself, unless it is on another weapon or location."""
    name = cast.named.name
    if cast.named.subject or not place:
        return name
    alike = [effect for spell, effect in working(cast.target) if spell is cast.spell]
    if same := [effect for effect in alike if effect.data.get(key, place) == place]:
        return same[0].name
    return f"{name} ({str(place)[: MAX_NAME - len(name) - 3].strip()})" if alike else name


def _lasting(cast: Casting, **more: Property) -> list[Change]:
    spell, subject, target = cast.spell, cast.named.subject, cast.target
    data: dict[str, Property] = {
        subject if name == "subject" else name: by * (1 if spell.points else cast.points)
        for name, by in spell.each.items()
    }
    data |= {**spell.fixed, **more, POINTS: cast.points}
    if spell.weapon:
        data["_with"] = spell.weapon
        usual = weapons.weapon_for(target)
        held = usual.name if spell.weapon == usual.kind == "held" and usual.item else ""
        if on := subject or cast.on or held:
            data["on"] = on
    elif spell.placed and cast.on:
        data["on"] = cast.on
    if spell.active and cast.caster is not target:
        data[concentration.BY] = cast.caster.name
    key = "on" if spell.weapon or spell.placed else wounds.NUMBS
    name = _effect_name(cast, key, data.get(key))
    earlier = target.sheet.entry(EFFECT, name)
    if spell.resist and earlier and earlier.number(POINTS) > cast.points:
        cast.scene.say("A stronger {it} stays.", it=name, about=target)
        return []
    return [Put(target.id, Entry(EFFECT, name, 0 if spell.endless else cast.rounds, data=data))]


def _holdfast(cast: Casting) -> list[Change]:
    strength, area = cast.points - cast.wider, 100 * (1 + cast.wider)
    cast.scene.say(
        "It holds {area} cm² with **STR {n}**.", area=area, n=strength, about=cast.caster
    )
    return _lasting(cast, **{WIDER: cast.wider})


def _cure(cast: Casting, points: int, up_to: wounds.Grade = "") -> list[Change]:
    return healing.cure(cast.scene, cast.target, cast.chosen, points, up_to)


def _treat(cast: Casting) -> list[Change]:
    times = [spells.sorcery_minutes(step + 1) for step in range(max(1, cast.duration))]
    changes = _cure(cast, len(times))
    cast.scene.say("A point after {times} minutes: apply it then.", times=times, about=cast.caster)
    return changes


def regrowing_rounds(late: bool) -> int:
    """How long Regenerate takes over each of its spans of healing."""
    return ROUNDS_IN["week"] * (_WEEKS_IN_A_MONTH if late else 1)


def _regenerate(cast: Casting) -> list[Change]:
    target, wound, spans = cast.target, cast.chosen, cast.rounds // regrowing_rounds(cast.late)
    weeks = plural("{count} whole week", "{count} whole weeks", spans)
    time = plural("{count} whole month", "{count} whole months", spans) if cast.late else weeks
    points = spans * cast.points
    lasts = msg("It lasts {time}, for up to {hp} HP: apply it then.", time=time, hp=points)
    cast.scene.say(lasts, about=cast.caster)
    if wound is None or points >= wound.amount:
        return _cure(cast, points, "critical")
    changes, lost = _cure(cast, points), wound.amount - points
    cast.scene.say("The other **{hp} HP** are then lost for good.", hp=lost, about=target)
    return [*changes, *wounds.heal(target, wound, lost), Raise(target.id, "HP", -lost)]


def _struck(cast: Casting, amount: int, armour: int = 0) -> list[Change]:
    at = harm.locate(cast.scene, throw(cast.scene))
    return harm.hurt(cast.scene, cast.target, amount, [(armour, harm.ARMOUR)], at)


def _blast(cast: Casting) -> list[Change]:
    first, further = cast.spell.damage
    bonus = first + further * (cast.points - 1), cast.named.name
    return _struck(cast, damage(cast.scene, cast.caster, [bonus]), weapons.armour(cast.target))


def _lance(cast: Casting) -> list[Change] | None:
    hard = bonuses(cast.target, "Foes")
    aim = roll(cast.scene, cast.caster, "DEX", -2, *hard, label=msg("To hit"), reads=[cast.target])
    return _blast(cast) if aim.succeeded else None


def _palsy(cast: Casting) -> list[Change]:
    at = harm.locate(cast.scene, throw(cast.scene))
    what = aftermath.MAJOR.get(part_of(at), msg("that limb cannot be used"))
    cast.scene.announce("While it lasts: {what}.", what=what)
    return concentration.shaken(cast.scene, cast.target, 0, _lasting(cast, **{wounds.NUMBS: at}))


def _fly(cast: Casting) -> list[Change]:
    return _lasting(cast, flies=f"{10 * (1 + cast.points - number(cast.target, 'SIZ'))} m")


def _smother(cast: Casting) -> None:
    if warded(cast.target, "breath")[0]:
        return cast.scene.announce(_NO_EFFECT)
    step = hazards.Smother(cast.target.id, cast.caster.id, cast.points, held=cast.keep_up())
    return step.run(cast.scene, Answer())


def _end(cast: Casting) -> list[Change]:
    return [Remove(cast.target.id, EFFECT, cast.chosen.name)] if cast.chosen else []


def roll_of_spell(scene: Scene, bearer: Character, effect: Entry | None, strength: Term) -> int:
    """Roll and show a spell's side of a struggle. Of a hidden NPC's, only the total shows."""
    if effect and SECRET in effect.data and not bearer.sheet.hidden:
        total = stress(scene, strength[0])
        scene.announce("The spell rolls **{total}**", total=total)
        return total
    return resist(scene, bearer, strength, label=msg("The spell"))


def _neutralize(cast: Casting) -> list[Change] | None:
    scene, points = cast.scene, cast.chosen.number(POINTS, 1) if cast.chosen else 0
    ours = resist(scene, cast.caster, (cast.points, term("intensity")))
    # A hidden NPC always rolls, or everyone would learn that no spell is on it.
    if cast.chosen is None and not cast.target.sheet.hidden:
        scene.announce("The GM rolls that spell's points against it.")
    elif ours < roll_of_spell(scene, cast.target, cast.chosen, (points, term("points"))):
        scene.announce("**It holds.**")
    else:
        return _end(cast)
    return None


def _repair(cast: Casting) -> list[Change]:
    return [Put(cast.target.id, weapons.repaired(cast.chosen))] if cast.chosen else []


_DEEDS: dict[Deed, Callable[[Casting], list[Change] | None]] = {
    "last": _lasting,
    "skin": _lasting,
    "shapechange": _lasting,
    "holdfast": _holdfast,
    "nothing": lambda cast: None,
    "teleport": lambda cast: None,
    "heal": lambda cast: _cure(cast, cast.points),
    "heal wound": lambda cast: _cure(cast, cast.points, "major"),
    "heal body": lambda cast: healing.heal_body(cast.scene, cast.target),
    "resurrect": lambda cast: healing.resurrect(cast.scene, cast.target),
    "treat": _treat,
    "regenerate": _regenerate,
    "disrupt": lambda cast: _struck(cast, 2 + cast.margin // 10),
    "blast": _blast,
    "lance": _lance,
    "venom": lambda cast: hazards.poisoned(cast.scene, cast.target, cast.points, cast.caster),
    "smother": _smother,
    "palsy": _palsy,
    "fly": _fly,
    "dispel": _end,
    "neutralize": _neutralize,
    "repair": _repair,
}
"""Each gives the changes to its target, or None where everyone can see that there are none."""
