"""The actions that cast a spell. Each begins the step of the spell's own system."""

from typing import Annotated

from msgspec.structs import replace

from bot.core.message import msg, term
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.games.twod6.combat.attack import weapon_names
from bot.games.twod6.game import GAME
from bot.games.twod6.magic.design import Affects
from bot.games.twod6.magic.instant import InstantCast, first_design, schools
from bot.games.twod6.magic.sample import SampleCast
from bot.games.twod6.magic.torata.cast import TorataCast
from bot.games.twod6.magic.torata.casting import Twist
from bot.games.twod6.magic.torata.dispelling import open_spells
from bot.games.twod6.options import ActorOrValues, Modifier, naming
from bot.games.twod6.spells import spellbook
from bot.games.twod6.spells.lingering import ward_on
from bot.games.twod6.spells.tables import KESSHO
from bot.rules.actions import Around, AsTyped, Numeric, Pick, Sheetless, Typing, Who, Words, action
from bot.rules.procedures.lines import Answer
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.character import Character
from bot.sheets.sheet import SPELL

_TWISTS = {
    "willing": msg("The target is willing"),
    "silk": msg("The target wears silk on the head"),
    "salt": msg("The caster is doused in salt"),
    "unlikely": msg("The illusion is hard to believe"),
    "undo": msg("Undo this same spell on the target"),
}
_AFFECTS = {
    "HP": msg("HP"),
    "EP": msg("EP"),
    "weapon": msg("Enchants a weapon"),
    "armour": msg("Enchants armour"),
}
_TARGETS = Who("One or several: Ogre, Goblin 2", need="target", left_out="none")
_BY_BONUS = Sheetless("against", ["Athletics"], term("the target"), sheet_first=True)
_SOURCE = Who(
    "Who else pays: Kesshō, a circle of casters, or the victim of blood magic",
    need="target",
    left_out="none",
    words=(KESSHO,),
)
_DETAIL = Words(
    "The object or intent; the spell to dispel; a pact's spells, such as 3x Enchantment 1",
    longest=150,
)
_AGAINST = Numeric(
    "For a target without a sheet: its Resolve or Athletics, or a spell's tier + WIL", -99, 99
)
_WARDERS = Around(
    when=lambda given: bool(given["detail"]) and name_key(given["spell"]).startswith("hex"),
    which=lambda who, given: ward_on(who, given["detail"]) is not None,
)
_BEARERS = Around(
    when=lambda given: name_key(given["spell"]).startswith("disp") or given["twist"] == "undo",
    which=lambda who, _: bool(open_spells(who)),
)
"""A Dispel may name a spell's caster, and then ends it on one of these."""
Values = Annotated[str, Words("Without a sheet: your numbers, such as WIL 3, Spellcasting 2")]


def _castable(typing: Typing) -> list[str]:
    who, house = typing.who, typing.rule("magic")
    own = spellbook.known_names(who, house)
    return own + spellbook.listed_names(house, uses=True) * (spellbook.casts_freely(who) or not own)


def _saved(who: Character) -> list[str]:
    spells = who.sheet.all(SPELL)
    return [each.name for each in spells if spellbook.system_of(each, "") == "instant"]


def _ids(cast: list[Character]) -> tuple[int, ...]:
    return tuple(each.id for each in cast)


@action("Cast a spell of any of the three systems")
def cast(
    scene: Scene,
    *,
    spell: Annotated[
        str, Words("One that you have learned or saved", longest=60, suggest=_castable)
    ],
    target: Annotated[list[Character], replace(_TARGETS, sheetless=_BY_BONUS)],
    level: Annotated[int, Numeric("Its level or tier", 1, 20)] = 0,
    detail: Annotated[str, _DETAIL] = "",
    twist: Annotated[Twist, Pick("Something out of the ordinary", _TWISTS)] = "",
    source: Annotated[list[Character], _SOURCE],
    modifier: Modifier = 0,
    character: ActorOrValues,
    values: Values = "",
    against: Annotated[int | None, _AGAINST] = None,
    typed_source: Annotated[str, AsTyped("source")],
    warders: Annotated[list[Character], _WARDERS],
    bearers: Annotated[list[Character], _BEARERS],
) -> None:
    is_invented = spellbook.casts_freely(character) and bool(level)
    meant = spellbook.spell_meant(character, spell, scene.rule(GAME, "magic"), new=is_invented)
    who, name, targets, salted = character.id, meant.name, _ids(target), twist == "salt"
    from_stone, is_twisted = bool(typed_source) and not source, twist not in ("", "salt")
    step: Step
    if meant.system == "torata":
        if not all(map(scene.sees, source)):
            raise Refusal("Only its GM can put a hidden NPC in a circle.")
        step = TorataCast(who, name, level, targets, detail, twist, modifier, against)
        step = replace(step, circle=_ids(source), stone_first=from_stone, warders=_ids(warders))
    elif meant.system == "sample":
        _refuse_unused(meant, twist=is_twisted, source=from_stone)
        if len(source) > 1:
            raise Refusal("Blood magic takes one victim. Name only one in `source`.")
        victim = source[0].id if source else 0
        step = SampleCast(who, name, level, targets, victim, modifier, salted)
    else:
        _refuse_unused(meant, twist=is_twisted, source=typed_source, level=level)
        design = first_design(character, name, len(target))
        saved = character.sheet.entry(SPELL, name)
        step = InstantCast(who, design, name, targets, modifier, salted, bool(saved), detail)
    step.run(scene, Answer())


def _refuse_unused(meant: spellbook.Meant, **options: object) -> None:
    if unused := [name for name, value in options.items() if value]:
        raise Refusal(
            "That {option:code} does nothing for a sample spell, so leave it out."
            if meant.system == "sample"
            else "That {option:code} does nothing for an instant spell, so leave it out.",
            option=unused[0],
        )


@action("Build a spell from the five tables, then cast or save it")
def instant(
    scene: Scene,
    *,
    target: Annotated[list[Character], _TARGETS],
    name: Annotated[
        str, naming(term("A name to save it under, or a saved spell to change"), _saved)
    ] = "",
    school: Annotated[
        str, naming(term("By default your best; one that you lack adds 5 to the DC"), schools)
    ] = "",
    affects: Annotated[Affects | None, Pick("HP, unless you choose otherwise", _AFFECTS)] = None,
    weapon: Annotated[
        str, naming(term("The weapon to enchant; by default the usual one"), weapon_names)
    ] = "",
    modifier: Modifier = 0,
    character: ActorOrValues,
    values: Values = "",
) -> None:
    if weapon and affects not in (None, "weapon"):
        raise Refusal("A `weapon` is for a spell that enchants one, so leave out `affects`.")
    design = first_design(character, name, len(target), school, "weapon" if weapon else affects)
    step = InstantCast(character.id, design, name, _ids(target), modifier, weapon=weapon)
    step.run(scene, Answer())
