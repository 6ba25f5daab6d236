"""Which spell a name means, in which system, and how much of it a character knows."""

from bot.core.frozen import Frozen
from bot.core.message import Message, Text, msg
from bot.core.names import MIN_PREFIX, name_key, near_misses, starting_with, suggestion
from bot.core.refusal import Refusal
from bot.games.twod6.spells import tables
from bot.games.twod6.spells.tables import SAMPLE, TORATA, USES, SampleSpell, System, TorataSpell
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
_TORATA |= {name_key(a): (u.name, spell) for spell, u in USES.values() for a in u.aliases}


class Meant(Frozen, frozen=True):
    system: System
    name: str
    """For Torata, the name of a spell or of one of its uses."""


def has_talent(character: Character, name: str) -> bool:
    return character.sheet.entry(TALENT, name) is not None


def casts_freely(character: Character) -> bool:
    """Whether it need not have learned a spell: true of NPCs and people without a sheet."""
    return character.sheet.npc or character.id < 0


def sample_spell(name: str) -> SampleSpell:
    return _SAMPLES.get(name_key(name)) or SampleSpell(name)


def torata_spell(name: str) -> TorataSpell:
    return _TORATA[name_key(name)][1]


def system_of(entry: Entry, house: str) -> System:
    """A spell's system. One that was typed in is placed by its name, then by the house rule."""
    key, marked = name_key(entry.name), entry.data.get(SYSTEM)
    if marked == "instant":
        return "instant"
    in_torata = key in _TORATA and marked != "sample"
    if in_torata and (marked or key not in _SAMPLES or house == "torata"):
        return "torata"
    return "sample"


def torata_entry(character: Character, spell: TorataSpell) -> Entry | None:
    entries = (each for each in character.sheet.all(SPELL) if system_of(each, "torata") == "torata")
    return next((each for each in entries if torata_spell(each.name) is spell), None)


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
    """The listed spells, or their uses, with those of the house's own system first."""
    samples = [spell.name for spell in SAMPLE.spells]
    if uses and house == "instant":
        return []
    torata = [each.name for spell in TORATA for each in (spell.uses if uses else (spell,))]
    return torata + samples if house == "torata" else samples + torata


def spell_meant(character: Character, typed: str, house: str, *, new: bool = False) -> Meant:
    """The spell that a name means, looking at the sheet's own spells first.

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
    may_invent = improvises or (new and house != "torata")
    if may_invent and key and (quoted or not like):
        return Meant("instant" if improvises else "sample", typed.strip('"“” '))
    advice = msg("`/rules` lists the spells, and `/2d6 instant` builds one on the spot.")
    raise Refusal("I know no spell called {typed:code}.", typed=typed).plus(
        suggestion(each.name for each in like) or advice,
        msg("For a new spell of that name, put it in quotes.") if like and may_invent else None,
    )


def _whole_spell(meant: Meant) -> Meant:
    return Meant("torata", torata_spell(meant.name).name) if meant.system == "torata" else meant


def torata_called(typed: str, tier: int) -> tuple[str, TorataSpell, int]:
    """The proper name of a spell or a use, the spell, and its tier, which for 0 is its lowest."""
    key = name_key(typed)
    begun = starting_with(key, _TORATA) if len(key) >= MIN_PREFIX else []
    like = [_TORATA[each] for each in ([key] if key in _TORATA else begun)]
    if len({spell.name for _, spell in like}) != 1:
        hint = suggestion(_TORATA[each][0] for each in begun or near_misses(key, _TORATA))
        raise Refusal("{typed:code} is not a Torata spell.", typed=typed).plus(hint)
    name, spell = like[0]
    tiers = tiers_of(name)
    require_tier(name, tier, tiers)
    return name, spell, tier or tiers[0]


def tiers_of(name: str) -> tuple[int, ...]:
    """The tiers of a Torata spell, or of one of its uses."""
    spell = torata_spell(name)
    return spell.tiers_of(USES[name][1]) if name in USES else spell.tiers


def usual_use(name: str, *, hostile: bool) -> str:
    """The use that is named, or else a spell's first. A `hostile` one is resisted, if any is."""
    if name in USES:
        return name
    uses = torata_spell(name).uses
    return next((use for use in uses if hostile and use.resisted), uses[0]).name


def require_tier(name: str, tier: int, tiers: tuple[int, ...]) -> None:
    """Refuse a tier that is not among these. 0 means that none was given."""
    if tier and tier not in tiers:
        raise Refusal("{it} has no tier {tier}. Choose {all:or}.", it=name, tier=tier, all=tiers)


def not_learned(who: Character, what: Text) -> Refusal:
    return Refusal("{who} has not learned {what}. Add it with `/2d6 learn`.", who=who, what=what)


def over_limit(character: Character, adding: int = 0) -> Message | None:
    """A warning, if there are more sample and instant spells than INT can hold."""
    spells = character.sheet.all(SPELL)
    count = sum(system_of(entry, "torata") != "torata" for entry in spells) + adding
    stat = character.unaffected.whole("INT") if count > 1 else 0
    if count <= (most := tables.spell_limit(stat)):
        return None
    return msg("That is {n} spells, and INT {stat} holds {most}.", n=count, stat=stat, most=most)
