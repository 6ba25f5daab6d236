"""Pacts and curses: the spells inside one, laying it and setting it off."""

import re
from typing import Annotated

from msgspec.structs import replace

from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.dice.notation.plain import make_plain
from bot.games.twod6.magic.torata.casting import Casting
from bot.games.twod6.spells import spellbook
from bot.games.twod6.spells.tables import EP_A_TIER
from bot.rules.actions import Who, action
from bot.rules.procedures.lines import MOST_OPTIONS, Answer, Menu, Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changes import Append, Remove, Shift
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Entry

_HELD_EP = "_held_ep"
_HELD = re.compile(r"(?:([1-9][0-9]?) *[x*]? *)?([^\d*]+?)(?: *([1-9]))?(?: *[x*] *([1-9]))?", re.I)
_PAY = Option("pay", msg("Pay"), chosen=True)
_EXAMPLES = ("3x Enchantment 1", "Heat 3, Binding 1")


def held_spells(casting: Casting) -> tuple[str, int]:
    """Read the detail as the spells that a pact holds. Gives them tidied, and their EP."""
    texts, ep, most = [], 0, casting.amount
    for part in filter(None, map(str.strip, re.split(r"[,;+]| and ", make_plain(casting.detail)))):
        if not (found := _HELD.fullmatch(part)):
            advice = msg("List spells and tiers, as in {these:code or}.", these=_EXAMPLES)
            raise Refusal("I can't read {part:code}.", part=part).plus(advice)
        name, spell, tier = spellbook.torata_called(found[2], int(found[3] or 0))
        count = int(found[1] or 1) * int(found[4] or 1)
        if tier not in spellbook.castable_tiers(casting.caster, spell):
            raise spellbook.not_learned(casting.caster, f"{spell.name} {tier}")
        texts.append(f"{count} × {name} {tier}" if count > 1 else f"{name} {tier}")
        ep += count * EP_A_TIER * tier
    if not texts:
        raise Refusal("List the spells that it holds in `detail`, as in {x:code or}.", x=_EXAMPLES)
    if ep > most:
        raise Refusal(
            "Those spells come to {ep} EP, and at that tier it holds {most}.", ep=ep, most=most
        )
    return ", ".join(texts), ep


def lay(casting: Casting, target: Character) -> None:
    """Put a pact on its bearer. A hidden caster's spells are noted on its own sheet instead."""
    caster, kind, (spells, ep) = casting.caster, casting.use.effect, held_spells(casting)
    effect = replace(casting.effect({_HELD_EP: ep}), name=f"{kind} no.", text=spells)
    if caster.sheet.hidden and not target.sheet.hidden:
        note = Entry(EFFECT, f"Laid {kind.lower()} no.", text=f"{target.name}: {spells}")
        casting.affect(caster, Append(caster.id, note))
        effect = replace(effect, text="")
    casting.affect(target, Append(target.id, effect))


@action("A pact is broken or a curse set off, and its bearer pays the EP")
def trigger(
    scene: Scene,
    *,
    character: Annotated[Character, Who("Its bearer, if not your own character", need="see")],
) -> None:
    Trigger(character.id).run(scene, Answer())


class Trigger(Step, frozen=True, tag="2d6.trigger"):
    """Setting off a pact. It is looked up again at each click, so that it is paid for once."""

    character: int
    pact: str = ""

    def run(self, scene: Scene, answer: Answer) -> None:
        who, wanted = scene[self.character], next(iter(answer.values), self.pact)
        scene.title("**{who}** sets off a pact or curse", who=who)
        pacts = {each.name[-40:]: each for each in who.sheet.all(EFFECT) if _HELD_EP in each.data}
        pacts = {key: each for key, each in pacts.items() if wanted in ("", key)}
        if not pacts:
            raise Refusal("{who} is under no such pact or curse.", who=who)
        if len(pacts) > 1:
            options = tuple(Option(key, each.name, each.text) for key, each in pacts.items())
            menu = Menu("which", msg("Pact or curse"), options[:MOST_OPTIONS])
            scene.ask(msg("Which one?"), self, menu)
            scene.confide(who)
            return
        ((key, pact),) = pacts.items()
        ep, spells = pact.number(_HELD_EP), pact.text or msg("what the GM has noted")
        scene.restart = True
        scene.say("{pact} casts **{spells}**, for {ep} EP.", pact=pact, spells=spells, ep=ep)
        if answer.key == _PAY.key:
            scene.paid += [Shift(who.id, "EP", -ep), Remove(who.id, EFFECT, pact.name)]
        else:
            question = msg("⏳ {who} pays for it, and it ends.", who=who)
            scene.ask(question, replace(self, pact=key), _PAY, of=who)
