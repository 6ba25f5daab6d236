"""The head of a Torata casting's report: its title, and what the spell does, takes and costs."""

from collections.abc import Sequence

from bot.core.message import Message, declared, msg, sentences
from bot.games.twod6.magic.torata import pacts
from bot.games.twod6.magic.torata.casting import Casting
from bot.games.twod6.spells.spellbook import has_talent
from bot.games.twod6.spells.tables import time_text
from bot.sheets.character import Character


def _title(casting: Casting, spell: Message, targets: Sequence[Character]) -> Message:
    return msg(
        ("**{who}** undoes {spell} on {targets}" if targets else "**{who}** undoes {spell}")
        if casting.terms.twist == "undo"
        else ("**{who}** casts {spell} on {targets}" if targets else "**{who}** casts {spell}"),
        who=casting.caster,
        spell=spell,
        targets=targets,
    )


def set_title(casting: Casting, name: str, targets: Sequence[Character], ware: str) -> None:
    """`name` is the spell or its use, and `ware` the item that holds it, if any."""
    scene, caster, spell = casting.scene, casting.caster, msg("**{name}**", name=name)
    scene.title(_title(casting, spell, targets))
    at_tier = msg("{spell}, tier {tier}", spell=spell, tier=casting.tier)
    fuller = _title(casting, at_tier, targets)
    if ware:
        others = [each for each in targets if each is not caster]
        fuller = msg(
            "**{who}** uses **{item}** on {targets}" if others else "**{who}** uses **{item}**",
            who=caster,
            item=ware,
            targets=targets,
        )
    scene.subtitle(fuller, about=caster)


def describe(casting: Casting, targets: Sequence[Character], cost: int) -> None:
    caster, use, detail = casting.caster, casting.use, casting.terms.detail
    undoes = casting.terms.twist == "undo"
    says_nothing = undoes or (use.does == "deflect" and casting.is_stored)
    facts = [] if says_nothing else [casting.spell.says(use, casting.tier)]
    if use.does == "pact" and not undoes:
        (spells, ep), most, detail = pacts.held_spells(casting), casting.amount, ""
        facts = [msg("Holds {spells}: {ep} of {most} EP.", spells=spells, ep=ep, most=most)]
    if casting.terms.rounds:
        facts.append(msg("It reaches 10 feet from the candle."))
    elif use.takes:
        facts.append(msg("Takes {time}.", time=declared(use.takes)))
    elif cost and has_talent(caster, "Fast Caster"):
        facts.append(msg("Takes half a round."))
    if caster.id < 0 and cost:
        facts.append(msg("Costs {ep} EP.", ep=cost))
    if casting.lasts and any(each.id < 0 for each in targets or [caster]):
        facts.append(msg("Lasts {time}.", time=time_text(casting.lasts)))
    notes = [msg("“{detail}”", detail=detail)] if detail else []
    notes += [sentences(*facts)] if facts else []
    if notes:
        casting.scene.say("-# {notes:dots}", notes=notes, about=caster)
