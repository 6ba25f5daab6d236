"""Pacts and curses: the spells inside one, and laying it."""

import re

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import make_plain
from bot.games.twod6.magic.torata.casting import Casting
from bot.games.twod6.spells import spellbook
from bot.games.twod6.spells.lingering import WILL
from bot.games.twod6.spells.tables import EP_A_TIER
from bot.sheets.changing.changes import Append
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Entry, Property

HELD = "_held"
HELD_EP = "_held_ep"
_PART = re.compile(r"(?:([1-9][0-9]?) *[x*]? *)?([^\d*]+?)(?: *([1-9]))?(?: *[x*] *([1-9]))?", re.I)
_EXAMPLES = ("3x Enchantment 1", "Heat 3, Binding 1")
_MOST_EP = 21
"""What the highest tier holds."""


class Held(Frozen, frozen=True):
    use: str
    tier: int
    count: int

    @property
    def text(self) -> str:
        return f"{self.count} × " * (self.count > 1) + f"{self.use} {self.tier}"


def read_held(text: str) -> list[Held]:
    """Read a list of spells. One with several uses is taken at its first hostile one."""
    held = []
    for part in filter(None, map(str.strip, re.split(r"[,;+]| and ", make_plain(text)))):
        if not (found := _PART.fullmatch(part)):
            advice = msg("List spells and tiers, as in {these:code or}.", these=_EXAMPLES)
            raise Refusal("I can't read {part:code}.", part=part).plus(advice)
        name, _, tier = spellbook.torata_called(found[2], int(found[3] or 0))
        count = int(found[1] or 1) * int(found[4] or 1)
        held.append(Held(spellbook.usual_use(name, hostile=True), tier, count))
    _require_room(held, _MOST_EP)
    return held


def _require_room(held: list[Held], most: int) -> int:
    """Their EP, or a refusal if it is over the most."""
    if (ep := sum(each.count * EP_A_TIER * each.tier for each in held)) > most:
        raise Refusal("Those spells come to {ep} EP, and it holds {most}.", ep=ep, most=most)
    return ep


def held_spells(casting: Casting) -> tuple[str, int]:
    """Read the detail as the spells that a pact holds. Gives them tidied, and their EP."""
    held = read_held(casting.terms.detail)
    if not held:
        raise Refusal("List the spells that it holds in `detail`, as in {x:code or}.", x=_EXAMPLES)
    for each in held:
        spell = spellbook.torata_spell(each.use)
        if each.tier not in spellbook.castable_tiers(casting.caster, spell):
            raise spellbook.not_learned(casting.caster, f"{spell.name} {each.tier}")
    return ", ".join(each.text for each in held), _require_room(held, casting.amount)


def lay(casting: Casting, target: Character) -> None:
    """Put a pact on its bearer. A hidden caster's spells can be read only on its own sheet."""
    caster, kind, (spells, ep) = casting.caster, casting.use.effect, held_spells(casting)
    will = caster.whole("WIL") if casting.terms.will is None else casting.terms.will
    data: dict[str, Property] = {HELD_EP: ep, HELD: spells, WILL: will}
    effect = replace(casting.effect(data), name=f"{kind} no.", text=spells)
    if caster.sheet.hidden and not target.sheet.hidden:
        note = Entry(EFFECT, f"Laid {kind.lower()} no.", text=f"{target.name}: {spells}")
        casting.affect(caster, Append(caster.id, note))
        effect = replace(effect, text="")
    casting.affect(target, Append(target.id, effect))
