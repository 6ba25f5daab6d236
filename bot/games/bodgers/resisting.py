"""A spell on its way to its target, through wards and the resistance roll."""

from msgspec.structs import replace

from bot.games.bodgers.rolls import Part, ability, joined, proposing, roll, stress, told
from bot.games.bodgers.spells import Ward, warded
from bot.games.bodgers.spellwork import DEEDS, NO_EFFECT, Casting, least_points
from bot.rules.procedures.lines import Say
from bot.rules.procedures.procedure import Report, say

_STOPPERS: tuple[Ward, ...] = ("absorb", "counter")


def deliver(cast: Casting, cost: int, resisted: bool) -> Report:
    caster, target = cast.caster, cast.target
    if caster is target:
        return _take_hold(cast)
    report = Report()
    intensity, name = warded(target, "spells")
    if intensity:
        # Divine magic costs no MP, and its points are as strong as any.
        size = cost or cast.points
        force, held = stress(cast.scene, size), stress(cast.scene, intensity)
        rolls = say("{} MP rolls {} against {} {}", size, force, name, held, about=[caster, target])
        if held > force:
            return joined(rolls, NO_EFFECT)
        report = joined(rolls)
    if not resisted:
        return joined(report, _take_hold(cast))
    if turned := _turned(cast, "reflect"):
        return joined(report, turned)
    for ward in _STOPPERS:
        if stopped := _ward(cast, ward, "{} stops it."):
            return joined(report, replace(stopped, otherwise=None), NO_EFFECT)
    return joined(report, _contest(cast))


def _ward(cast: Casting, ward: Ward, template: str) -> Say | None:
    points, name = warded(cast.target, ward)
    if points < cast.points:
        return None
    return say(template, name, about=[cast.target], otherwise=told("**It turns on its caster.**"))


def _contest(cast: Casting) -> Report:
    scene, caster, target = cast.scene, cast.caster, cast.target
    how = cast.named.spell.resist or "POW"
    force: Part = (cast.points, how) if how == "intensity" else ability(caster, how)
    ours = roll(scene, caster, [force], fumbles_at=None)
    theirs = roll(
        scene, target, [ability(target, "POW" if how == "POW" else "MP")], fumbles_at=None
    )
    margin = ours.result.total - theirs.result.total
    if margin >= 0:
        overcome = told("**{} is overcome.**", target.name)
        return joined(ours, theirs, overcome, _take_hold(replace(cast, margin=margin)))
    report = joined(ours, theirs, told("**{} resists.**", target.name))
    return joined(report, _turned(cast, "cast back") or Report())


def _turned(cast: Casting, ward: Ward) -> Report | None:
    line = _ward(cast, ward, "**{} turns it back.**")
    if line is None:
        return None
    return joined(line, _take_hold(replace(cast, target=cast.caster, chosen=None)))


def _take_hold(cast: Casting) -> Report:
    needed = least_points(cast)
    if cast.points < needed:
        why = say("Too weak: that takes {}.", needed, about=[cast.target])
        return proposing(cast.target, [], why)
    return DEEDS[cast.named.spell.does](cast)
