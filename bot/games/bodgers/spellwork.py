"""What a spell does once it has been cast and has got through."""

from collections.abc import Callable

from msgspec import Struct

from bot.games.bodgers import gear, harm, hazards, healing, wounds
from bot.games.bodgers.rolls import (
    ability,
    attempt,
    counted,
    joined,
    listed,
    proposing,
    roll,
    throw,
    told,
)
from bot.games.bodgers.spells import POINTS, Deed, Named, sorcery_minutes, warded, working
from bot.games.bodgers.tables import part_of
from bot.games.bodgers.values import divided, number
from bot.rules.procedures.lines import Answer
from bot.rules.procedures.procedure import Report, say
from bot.rules.procedures.scene import Scene
from bot.sheets.belongings import ROUNDS_IN
from bot.sheets.changes import Put, Remove
from bot.sheets.character import Character
from bot.sheets.limits import MAX_NAME
from bot.sheets.sheet import EFFECT, ITEM, Entry, Property

NO_EFFECT = told("**It has no effect.**")
_WEEKS_IN_A_MONTH = 4


class Casting(Struct, frozen=True):
    scene: Scene
    caster: Character
    target: Character
    named: Named
    points: int
    """Or intensity."""
    rounds: int = 0
    duration: int = 0
    on: str = ""
    chosen: Entry | None = None
    """The wound, effect or item that it works on."""
    late: bool = False
    margin: int = 0
    """By how much the caster overcame the target."""


def candidates(deed: Deed, target: Character) -> list[Entry] | None:
    """What a spell might work on, for one that needs something."""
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
            return [item for item in target.sheet.all(ITEM) if item.flag("broken")] or None
    return None


def least_points(cast: Casting) -> int:
    """The points or intensity that it takes to work on this target."""
    target, chosen = cast.target, cast.chosen
    major = (wounds.levels(target) or (0, 0))[0]
    match cast.named.spell.does:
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
    return 0


def _effect_name(cast: Casting, key: str, place: Property | None) -> str:
    """Cast again, a spell replaces itself, unless it is on another weapon or location."""
    name = cast.named.name
    if cast.named.subject or not place:
        return name
    alike = [effect for spell, effect in working(cast.target) if spell is cast.named.spell]
    if same := [effect for effect in alike if effect.data.get(key, place) == place]:
        return same[0].name
    return f"{name} ({str(place)[: MAX_NAME - len(name) - 3].strip()})" if alike else name


def _lasting(cast: Casting, **more: Property) -> Report:
    spell, subject, target = cast.named.spell, cast.named.subject, cast.target
    data: dict[str, Property] = {
        subject if name == "subject" else name: by * (1 if spell.points else cast.points)
        for name, by in spell.each.items()
    }
    data |= {**spell.fixed, **more, POINTS: cast.points}
    if spell.weapon:
        data["_with"] = spell.weapon
        usual = gear.weapon_for(target, "")
        held = usual.name if spell.weapon == usual.kind == "held" and usual.item else ""
        if on := subject or cast.on or held:
            data["on"] = on
    key = "on" if spell.weapon else wounds.NUMBS
    effect = Entry(EFFECT, _effect_name(cast, key, data.get(key)), cast.rounds, data=data)
    return proposing(target, [Put(target.id, effect)])


def _cure(cast: Casting, points: int, up_to: wounds.Grade) -> Report:
    if cast.chosen is None:
        return proposing(cast.target, [])
    return healing.cure(cast.target, cast.chosen, points, up_to)


def _heal_body(cast: Casting) -> Report:
    who = cast.target
    entries = who.sheet.all(wounds.WOUND) + who.sheet.all(wounds.INJURY)
    return proposing(who, [Remove(who.id, entry.kind, entry.name) for entry in entries])


def _treat(cast: Casting) -> Report:
    points = max(1, cast.duration)
    minutes = listed(sorcery_minutes(step + 1) for step in range(points))
    when = say("A point after {} minutes: apply it then.", minutes, about=[cast.caster])
    return joined(_cure(cast, points, ""), when)


def _regenerate(cast: Casting) -> Report:
    unit = "month" if cast.late else "week"
    spans = cast.rounds // (ROUNDS_IN["week"] * (_WEEKS_IN_A_MONTH if cast.late else 1))
    points = spans * cast.points
    whole = cast.chosen is not None and points >= max(1, cast.chosen.amount)
    line = say(
        "It lasts {}, for up to {} HP: apply it then. What it does not restore is lost for good.",
        counted(spans, f"whole {unit}"),
        points,
        about=[cast.caster],
    )
    return joined(line, _cure(cast, points, "critical" if whole else ""))


def _struck(cast: Casting, damage: int, *, armour: bool) -> Report:
    stopped = [(gear.armour(cast.target), "armour")] if armour else []
    at, place = harm.location_line(cast.scene, throw(cast.scene))
    return joined(place, harm.hurt(cast.scene, cast.target, damage, stopped, at))


def _blast(cast: Casting) -> Report:
    first, further = cast.named.spell.damage
    parts = [(first + further * (cast.points - 1), cast.named.name)]
    shown = roll(cast.scene, cast.caster, parts, label="Damage", fumbles_at=None)
    return joined(shown, _struck(cast, shown.result.total, armour=True))


def _lance(cast: Casting) -> Report:
    shown = attempt(cast.scene, cast.caster, ability(cast.caster, "DEX"), (-2, ""), label="To hit")
    return joined(shown, _blast(cast)) if shown.result.succeeded else joined(shown)


def _palsy(cast: Casting) -> Report:
    at, place = harm.location_line(cast.scene, throw(cast.scene))
    what = harm.MAJOR.get(part_of(at), "that limb cannot be used")
    return joined(
        place, told("While it lasts: " + what + "."), _lasting(cast, **{wounds.NUMBS: at})
    )


def _fly(cast: Casting) -> Report:
    speed = 10 * (1 + cast.points - number(cast.target, "SIZ"))
    return _lasting(cast, flies=f"{speed} m a round")


def _smother(cast: Casting) -> Report:
    if warded(cast.target, "breath")[0]:
        return joined(NO_EFFECT)
    return hazards.Smother(cast.target.id, cast.caster.id, cast.points).run(cast.scene, Answer())


def _end(cast: Casting) -> Report:
    if cast.chosen is None:
        return proposing(cast.target, [])
    return proposing(cast.target, [Remove(cast.target.id, EFFECT, cast.chosen.name)])


def _neutralize(cast: Casting) -> Report:
    scene, target = cast.scene, cast.target
    ours = roll(scene, cast.caster, [(cast.points, "intensity")], fumbles_at=None)
    if cast.chosen is None and not target.sheet.hidden:
        return joined(ours, told("The GM rolls that spell's points against it."))
    points = cast.chosen.number(POINTS, 1) if cast.chosen else 0
    theirs = roll(scene, target, [(points, "points")], label="The spell", fumbles_at=None)
    won = ours.result.total >= theirs.result.total
    return joined(ours, theirs, _end(cast) if won else told("**It holds.**"))


def _repair(cast: Casting) -> Report:
    if cast.chosen is None:
        return proposing(cast.target, [])
    return proposing(cast.target, [Put(cast.target.id, gear.without(cast.chosen, "broken"))])


def _nothing(cast: Casting) -> Report:
    return Report()


DEEDS: dict[Deed, Callable[[Casting], Report]] = {
    "last": _lasting,
    "skin": _lasting,
    "shapechange": _lasting,
    "nothing": _nothing,
    "teleport": _nothing,
    "heal": lambda cast: _cure(cast, cast.points, ""),
    "heal wound": lambda cast: _cure(cast, cast.points, "major"),
    "heal body": _heal_body,
    "treat": _treat,
    "regenerate": _regenerate,
    "disrupt": lambda cast: _struck(cast, 2 + cast.margin // 10, armour=False),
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
