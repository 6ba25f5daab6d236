"""Which spell a name means, in which system, and how much of it a character knows."""

from bot.core.frozen import Frozen
from bot.core.markup import code, either, escape
from bot.core.names import MIN_PREFIX, did_you_mean, name_key, near_misses, starting_with
from bot.core.refusal import Refusal
from bot.games.twod6.magic import SAMPLE, TORATA, SampleSpell, System, TorataSpell, spell_limit
from bot.sheets.character import Character
from bot.sheets.sheet import SPELL, Entry

TALENT = "talent"
TALENTS = ("Fast Caster", "Faster Caster", "Magewright")
SYSTEM = "_system"

_SAMPLES = {name_key(spell.name): spell for spell in SAMPLE.spells}
_TORATA = {
    name_key(name): (name, spell)
    for spell in TORATA
    for name in (spell.name, *(use.name for use in spell.uses))
}
_TORATA |= {
    name_key(other): _TORATA[name_key(name)]
    for other, name in (
        ("Binding (armor)", "Binding (armour)"),
        ("Binding (paralyze)", "Binding (paralyse)"),
        ("Fear", "Enchantment (fear)"),
        ("Shunt", "Energy Shunt"),
    )
}


class Meant(Frozen, frozen=True):
    system: System
    name: str
    """For Torata, the name of a spell or of one of its uses."""


def has_talent(character: Character, name: str) -> bool:
    return character.sheet.entry(TALENT, name) is not None


def casts_freely(character: Character) -> bool:
    """NPCs and people without a sheet need not have learned a spell."""
    return character.sheet.npc or character.id < 0


def sample_spell(name: str) -> SampleSpell:
    return _SAMPLES.get(name_key(name)) or SampleSpell(name)


def torata_spell(name: str) -> TorataSpell:
    return _TORATA[name_key(name)][1]


def system_of(entry: Entry, house: str) -> System:
    """A spell that was typed onto the sheet is placed by its name, and then by the house rule."""
    key, marked = name_key(entry.name), entry.data.get(SYSTEM)
    if marked == "instant":
        return "instant"
    in_torata = key in _TORATA and marked != "sample"
    if in_torata and (marked or key not in _SAMPLES or house == "torata"):
        return "torata"
    return "sample"


def torata_entry(character: Character, spell: TorataSpell) -> Entry | None:
    for entry in character.sheet.all(SPELL):
        if system_of(entry, "torata") == "torata" and torata_spell(entry.name) is spell:
            return entry
    return None


def known_tiers(character: Character, spell: TorataSpell) -> tuple[int, ...]:
    entry = torata_entry(character, spell)
    highest = max(entry.amount, spell.tiers[0]) if entry else 0
    return tuple(tier for tier in spell.tiers if tier <= highest)


def castable_tiers(character: Character, spell: TorataSpell) -> tuple[int, ...]:
    return spell.tiers if casts_freely(character) else known_tiers(character, spell)


def known_names(character: Character, house: str) -> list[str]:
    names = []
    for entry in character.sheet.all(SPELL):
        if system_of(entry, house) == "torata":
            names += [use.name for use in torata_spell(entry.name).uses]
        else:
            names.append(entry.name)
    return names


def listed_names(house: str, *, uses: bool) -> list[str]:
    """The house's own system comes first."""
    samples = [spell.name for spell in SAMPLE.spells]
    if uses and house == "instant":
        return []
    torata = [each.name for spell in TORATA for each in (spell.uses if uses else (spell,))]
    return torata + samples if house == "torata" else samples + torata


def spell_meant(character: Character, typed: str, house: str, *, new: bool = False) -> Meant:
    """The sheet's own spells come first.

    With `new`, an unlisted name is a new sample spell. Where the house plays instant magic, a name
    that is not on the sheet is a spell to build.
    """
    samples = {key: Meant("sample", spell.name) for key, spell in _SAMPLES.items()}
    torata = {key: Meant("torata", name) for key, (name, _) in _TORATA.items()}
    spells = samples | torata if house == "torata" else torata | samples
    improvises = house == "instant" and not new
    if improvises:
        spells = {}
    for entry in character.sheet.all(SPELL):
        key, system = name_key(entry.name), system_of(entry, house)
        spells[key] = torata[key] if system == "torata" else Meant(system, entry.name)

    key = name_key(typed)
    if key in spells:
        return spells[key]
    quoted = len(typed) > 2 and typed[0] in '"“' and typed[-1] in '"”'
    begun = starting_with(key, spells) if len(key) >= MIN_PREFIX else []
    like = list(dict.fromkeys(spells[each] for each in begun))
    # `Fire` may be meant as a new spell, where `Dispel` is surely Dispel Magic.
    may_be_new = new and house != "torata" and not starting_with(key + " ", spells)
    if len({_whole_spell(each) for each in like}) == 1 and not may_be_new and not quoted:
        return like[0] if len(like) == 1 else _whole_spell(like[0])
    like = like or [spells[each] for each in near_misses(key, spells)]
    if (improvises or (new and house != "torata")) and key and (quoted or not like):
        return Meant("instant" if improvises else "sample", typed.strip('"“” '))
    hint = did_you_mean(each.name for each in like)
    if like and (improvises or (new and house != "torata")):
        hint += " For a new spell of that name, put it in quotes."
    advice = " `/rules` lists the spells, and `/2d6 instant` builds one on the spot."
    raise Refusal(f"I know no spell called {code(typed)}.{hint or advice}")


def _whole_spell(meant: Meant) -> Meant:
    return Meant("torata", torata_spell(meant.name).name) if meant.system == "torata" else meant


def torata_name(typed: str) -> str:
    """The proper name of a spell or of one of its uses."""
    key = name_key(typed)
    begun = starting_with(key, _TORATA) if len(key) >= MIN_PREFIX else []
    like = [_TORATA[each] for each in ([key] if key in _TORATA else begun)]
    if len({spell.name for _, spell in like}) != 1:
        hint = did_you_mean(_TORATA[each][0] for each in begun or near_misses(key, _TORATA))
        raise Refusal(f"{code(typed)} is not a Torata spell.{hint}")
    return like[0][0]


def torata_called(typed: str) -> TorataSpell:
    return torata_spell(torata_name(typed))


def require_tier(name: str, tier: int, tiers: tuple[int, ...]) -> None:
    if tier not in tiers:
        raise Refusal(f"{name} has no tier {tier}. Choose {either(list(map(str, tiers)))}.")


def not_learned(character: Character, what: str) -> Refusal:
    return Refusal(
        f"{escape(character.name)} has not learned {escape(what)}. Add it with `/2d6 learn`."
    )


def over_limit(character: Character, adding: int = 0) -> str:
    """A warning, if there are more sample and instant spells than INT can hold."""
    spells = character.sheet.all(SPELL)
    count = sum(system_of(entry, "torata") != "torata" for entry in spells) + adding
    if count <= 1:
        return ""
    intelligence = character.unaffected.whole("INT")
    limit = spell_limit(intelligence)
    return f"That is {count} spells, and INT {intelligence} holds {limit}." * (count > limit)
