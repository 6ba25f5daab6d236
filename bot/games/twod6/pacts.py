"""The spells inside a pact or curse, and setting one off."""

import re

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.markup import code, escape
from bot.core.refusal import Refusal
from bot.dice.notation.plain import make_plain
from bot.games.twod6.magic import EP_A_TIER
from bot.games.twod6.spellbook import (
    castable_tiers,
    not_learned,
    require_tier,
    torata_called,
    torata_name,
)
from bot.games.twod6.working import Working, heading
from bot.rules.procedures.lines import Answer, Menu, Option, Prompt
from bot.rules.procedures.procedure import Report, say
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changes import Remove, Shift
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT

HELD_EP = "_held_ep"
_HELD = re.compile(r"(?:([1-9][0-9]?) *[x*]? *)?([^\d*]+?)(?: *([0-9]))?(?: *[x*] *([1-9]))?", re.I)
_PAY = Option("pay", "Pay", chosen=True)
_EXAMPLE = "`3x Enchantment 1` or `Heat 3, Binding 1`"


class Held(Frozen, frozen=True):
    text: str
    ep: int


def held_spells(caster: Character, typed: str, capacity: int) -> Held:
    texts, ep = [], 0
    for part in filter(None, map(str.strip, re.split(r"[,;+]| and ", make_plain(typed)))):
        found = _HELD.fullmatch(part)
        if found is None:
            raise Refusal(f"I can't read {code(part)}. List spells and tiers, as in {_EXAMPLE}.")
        spell, count = torata_called(found[2]), int(found[1] or 1) * int(found[4] or 1)
        tier = int(found[3] or spell.tiers[0])
        require_tier(spell.name, tier, spell.tiers)
        if tier not in castable_tiers(caster, spell):
            raise not_learned(caster, f"{spell.name} {tier}")
        texts.append(f"{count} × " * (count > 1) + f"{torata_name(found[2])} {tier}")
        ep += count * EP_A_TIER * tier
    if not texts:
        raise Refusal(f"List the spells that it holds in `detail`, as in {_EXAMPLE}.")
    if ep > capacity:
        raise Refusal(f"Those spells come to {ep} EP, and at that tier it holds {capacity}.")
    return Held(", ".join(texts), ep)


class Trigger(Step, frozen=True, tag="2d6.trigger"):
    """The pact is looked up again when it is paid for, so that it is paid for once."""

    character: int
    pact: str = ""

    def run(self, scene: Scene, answer: Answer) -> Report:
        character = scene[self.character]
        working = Working(scene, heading("**{}** sets off a pact or curse", character.name))
        wanted = next(iter(answer.values), self.pact)
        pacts = {
            each.name[-40:]: each for each in character.sheet.all(EFFECT) if HELD_EP in each.data
        }
        pacts = {key: each for key, each in pacts.items() if wanted in ("", key)}
        if not pacts:
            raise Refusal(f"{escape(character.name)} is under no such pact or curse.")
        if len(pacts) > 1:
            options = tuple(Option(key, each.name, each.text) for key, each in pacts.items())
            menu = Menu("which", "Pact or curse", options[:25])
            working.ask(Prompt(say("Which one?", about=[]), menus=(menu,)), self)
            return working.report(private=character.sheet.hidden)
        ((key, pact),) = pacts.items()
        ep, spells = pact.number(HELD_EP), pact.text or "what the GM has noted"
        working.say("{} casts **{}**, for {} EP.", pact.name, spells, ep, about=[character])
        if answer.key == _PAY.key:
            working.paid += [
                Shift(character.id, "EP", -ep),
                Remove(character.id, EFFECT, pact.name),
            ]
        else:
            question = say("⏳ {} pays for it, and it ends.", character.name, about=[])
            working.ask_owner(character, question, [_PAY], replace(self, pact=key))
        return working.report(restart=True)
