"""Items that hold a Torata spell.

A ware's name says all about it, as in `Candle of Heat 3 (WIL 2, 20 minutes)`. So like ones stack,
and one that is bought or handed over needs only `/item`.
"""

import re

from bot.core.frozen import Frozen
from bot.core.message import msg
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import make_plain
from bot.games.twod6 import gear
from bot.games.twod6.spells import spellbook
from bot.games.twod6.spells.tables import TORATA, USES
from bot.rules.gear import in_use, needed
from bot.sheets.character import Character
from bot.sheets.sheet import Entry

CANDLE_MINUTES = 10
LIGHT_SHOT = 3
"""The EP of spells in a shot for a pistol or a shortbow."""
HEAVY_SHOT = 9
_NOUNS = {"item": "Spellstone", "ammunition": "Shot", "potion": "Potion", "candle": "Candle"}
_WILL = re.compile(r"\bWIL *([-+]?[0-9]{1,2})", re.IGNORECASE)
_MINUTES = re.compile(r"\b([0-9]{1,6}) *min[a-z]*", re.IGNORECASE)


class Ware(Frozen, frozen=True):
    kind: str
    """`item`, `ammunition`, `potion` or `candle`."""
    spell: str
    """A use. An item may hold a whole spell, whose use is chosen each time."""
    tier: int
    will: int | None = None
    """Its maker's WIL. An item has none, since its user casts the spell."""
    minutes: int = CANDLE_MINUTES

    @property
    def name(self) -> str:
        is_rolled = self.will is not None and USES[self.spell][1].does != "heal"
        notes = [f"WIL {self.will}"] * is_rolled
        notes += [f"{self.minutes} minutes"] * (self.minutes != CANDLE_MINUTES)
        name = f"{_NOUNS[self.kind]} of {self.spell} {self.tier}"
        return f"{name} ({', '.join(notes)})" if notes else name


def holding(kind: str, spell: str, tier: int, will: int, minutes: int = CANDLE_MINUTES) -> Ware:
    """A ware of that kind, with only what such a ware keeps."""
    if kind == "item":
        return Ware(kind, spell, tier)
    use = spellbook.usual_use(spell, hostile=kind == "ammunition")
    return Ware(kind, use, tier, will, minutes if kind == "candle" else CANDLE_MINUTES)


def _spell_in(item: Entry) -> tuple[str, int]:
    """The spell that an item's `spell` or its name gives, and any tier; or else nothing."""
    key = name_key(_MINUTES.sub("", _WILL.sub("", make_plain(item.name))))
    if "spell" in item.data:
        key = name_key(str(item.data["spell"]))
    elif " of " in key:
        key = key.partition(" of ")[2]
    elif gear.supply_kind(item.name):
        key = key.replace(gear.main_noun(item.name), "")
    else:
        return "", 0
    words = " ".join(word for word in key.split() if not word.isdigit())
    try:
        spell = spellbook.torata_called(words, 0)[0]
    except Refusal:
        return "", 0
    return spell, next((int(word) for word in key.split() if word.isdigit()), 0)


def is_ware(item: Entry) -> bool:
    return bool(_spell_in(item)[0]) or gear.supply_kind(item.name) == "potion"


def ware_names(who: Character) -> list[str]:
    return [item.name for item in in_use(who) if is_ware(item)]


def ware_in(who: Character, item: Entry) -> Ware:
    """Read an item as a ware, asking for a spell or tier that it does not give.

    Where the maker's WIL is not given, the user's stands in.
    """
    spell, tier = _spell_in(item)
    if not spell and is_ware(item):
        question = msg("Which spell is in {who}'s {item}?", who=who, item=item)
        needed(who, item, "spell", question, {each.name: each.name for each in TORATA})
    if not spell:
        how = who.command("item", name=item.name, properties="spell: Healing 3")
        raise Refusal("{item} holds no Torata spell. Give it one with {how}.", item=item, how=how)
    tiers = spellbook.tiers_of(spell)
    if tier not in tiers and len(tiers) > 1:
        question = msg("What tier is the {spell} in {item}?", spell=spell, item=item)
        needed(who, item, "tier", question, {each: str(each) for each in tiers})
    tier = item.number("tier") or (tier if tier in tiers else tiers[0])
    spellbook.require_tier(spell, tier, tiers)
    will, minutes = (each.search(make_plain(item.name)) for each in (_WILL, _MINUTES))
    return holding(
        gear.supply_kind(item.name) or "item",
        spell,
        tier,
        int(will[1]) if will else who.whole("WIL"),
        max(1, int(minutes[1])) if minutes else CANDLE_MINUTES,
    )
