"""Making a character. The rules price starting gear, and leave other prices to the base game."""

import re
from typing import Annotated

from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import make_plain
from bot.games.twod6.advancement.experience import STATS, XP
from bot.games.twod6.game import GAME
from bot.rules.actions import Numeric, Pick, Words, action
from bot.rules.procedures.scene import Scene
from bot.sheets.as_typed import belongings
from bot.sheets.as_typed.pairs import read_pairs
from bot.sheets.as_typed.values import assign, assign_pairs
from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Put, SetTrack
from bot.sheets.character import WHOLE, Character
from bot.sheets.sheet import ITEM, VALUE, Entry, Sheet

_AT_ZERO = ", ".join(f"{stat} 0" for stat in STATS)
_DERIVED = ("HP", "EP", "Athletics", "Notice", "Resolve", "Speech")
_MOST_MUNDANE = 10
_SPECIAL = {
    "Sword": msg("Sword (special: 1 XP)"),
    "Axe": msg("Axe (special: 1 XP)"),
    "Bow": msg("Bow (special: 1 XP)"),
    "Pistol": msg("Pistol (special: 1 XP)"),
}
_WEAPONS = {
    "Dagger": msg("Dagger (mundane: free)"),
    "Club": msg("Club (mundane: free)"),
    "Sling": msg("Sling (mundane: free)"),
    **_SPECIAL,
}
_ARMOURS = {
    "light": msg("Light, which stops 1 (1 XP)"),
    "medium": msg("Medium, which stops 2 (1 XP)"),
    "heavy": msg("Heavy, which stops 3 (1 XP)"),
}
_STATS = Words("Each is a bonus to 2d6, and 10 is a demigod's", longest=200)
_SKILLS = Words("0 is untrained. Add any others, as in Stealth [AGI] 1", longest=1_000)
_SPENT = Numeric("The XP that these stats and skills cost at your table, out of 50", 0, 1_000)


@action("Make a character, with starting gear and XP")
def create(
    scene: Scene,
    *,
    name: Annotated[str, Words("The character's name", new_character=True)],
    stats: Annotated[str, _STATS] = _AT_ZERO,
    skills: Annotated[str, _SKILLS] = "Melee 0, Ranged 0, Spellcasting 0",
    weapon: Annotated[str, Pick("A plain one, with no qualities", _WEAPONS)] = "Dagger",
    armour: Annotated[str, Pick("A special item, if you want any", _ARMOURS)] = "",
    cost: Annotated[int, _SPENT] = 0,
    items: Annotated[str, Words("Mundane items, with commas between: Rope, Lantern")] = "",
) -> None:
    who = _with_values(scene, GAME.character(Sheet(name, GAME.key)), stats, skills)
    gear = [Entry(ITEM, weapon, 1, data={"damage": 0})]
    if armour:
        gear.append(Entry(ITEM, f"{armour.title()} armour", 1, data={"armour": armour}))
    special = (weapon in _SPECIAL) + bool(armour)
    start = who.gauge(XP).current or GAME.rules.track_rule(XP).granted
    left = start - cost - special
    who, _ = apply(who, [*(Put(0, each) for each in gear), SetTrack(0, XP, max(0, left))])
    for item in belongings.item_names(who, items) if items else ():
        who, _ = apply(who, belongings.item(who, item, None, None, None))

    scene.title("**{who}** · a new 2d6 character", who=who)
    own = [each.name for each in who.sheet.all(VALUE) if each.name not in (*STATS, *_DERIVED)]
    for names in filter(None, (STATS, own, _DERIVED)):
        row = [msg("{name}\u00a0**{n}**", name=each, n=who.whole(each)) for each in names]
        scene.announce("{row:dots}", row=row)
    scene.announce("Gear: {items}", items=who.sheet.all(ITEM))
    scene.announce(
        "XP: {start} − {cost} for stats and skills − {special} for gear = **{left}**",
        start=start,
        cost=cost,
        special=special,
        left=left,
    )
    if left < 0:
        scene.announce("-# That is more XP than a character starts with, so the sheet has 0.")
    elif not cost:
        scene.announce("-# These rules give no price for stats and skills: ask your GM.")
    if len(who.sheet.all(ITEM)) - special > _MOST_MUNDANE:
        scene.announce("-# The rules allow {most} mundane items.", most=_MOST_MUNDANE)
    scene.creates = who.sheet


def _with_values(scene: Scene, blank: Character, stats: str, skills: str) -> Character:
    """Stats may be eight bare numbers, in their usual order. A skill at 0 stays untrained."""
    numbers = re.split("[,; ]+", make_plain(stats).strip(",; "))
    if all(map(WHOLE.fullmatch, numbers)):
        if len(numbers) != len(STATS):
            raise Refusal("Give a number for each of {stats:and}, or name them.", stats=STATS)
        stats = ", ".join(map(" ".join, zip(STATS, numbers, strict=True)))
    end_of_name = blank.vocabulary.end_of_name
    trained = [pair for pair in read_pairs(skills, end_of_name) if pair.value != "0"]
    given = assign_pairs(blank, [*read_pairs(stats, end_of_name), *trained])
    for warning in given.warnings:
        scene.announce("-# {warning}", warning=warning)
    return apply(blank, [*assign(blank, _AT_ZERO).changes, *given.changes])[0]
