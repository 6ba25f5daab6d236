"""Names and macros in rolls."""

import pytest
from msgspec.structs import replace

from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.notation.spelling import reading
from bot.dice.rolling.faces import EnteredFaces
from bot.dice.rolling.roller import Roller
from bot.play.characters.editing import drafted
from bot.rules.planning.planner import plan
from bot.sheets.sheet import EFFECT, ITEM, MACRO, Entry
from tests.shipped import GAMES, scope_of


def character(game, values, *entries, name="Raven", id=1):
    sheet, _ = drafted(GAMES[game], name, values)
    return GAMES[game].character(replace(sheet, id=id, entries=sheet.entries + entries))


MACROS = {
    "sneak": "2d6+agi+1",
    "hit": "d20+5 vs 15",
    "bonus": "agi+melee",
    "full attack": "d20+5; 2d6 damage",
    "loop": "d6+loop",
    "ping": "pong",
    "pong": "ping",
    "m0": "1+1",
} | {f"m{n}": f"m{n - 1}+m{n - 1}" for n in range(1, 30)}
SCOPES = {
    "2d6": scope_of(
        character=character(
            "2d6",
            "STR 1, AGI 2, INT 2, EMP 1, Melee (Sword) 1, Stealth [AGI] 3, Haggle 2",
            Entry(ITEM, "Fine Blade", 1, data={"bonus": 1}),
            Entry(EFFECT, "Clever", data={"INT": 2}),
        ),
        macros={name_key(name): Entry(MACRO, name, text=text) for name, text in MACROS.items()},
        others={"goblin 2": character("2d6", "BOD 3, MIN 1", name="Goblin 2", id=2)},
    ),
    "empyrean": scope_of(character=character("empyrean", "Force 5, Adeptness 4, Spirit 1")),
    "bodgers": scope_of(
        character=character(
            "bodgers", "DEX 7, STR 7, INT 4, Sword 6, First Aid 3, Lore (Chaos) 2, Craft 1"
        )
    ),
    "freeform": scope_of(
        character=character(
            "freeform",
            'dex 1, dance 2, strength 3, stress_test 4, discipline 5, calm storm 6, "two-handed" 7,'
            ' "2H Axe" 8, Сила 9, शक्ति 10, 力 11, Kesshō 12, Stress 13, HP 7/20, Blade = d8+dex',
        )
    ),
}


def roll(game, text, faces):
    entered = EnteredFaces(faces)
    results = list(map(Roller(entered).roll, plan(text, SCOPES[game])))
    entered.finish()
    return results


@pytest.mark.parametrize(
    ("game", "text", "faces", "read_as", "total", "target"),
    [
        ("2d6", "2d6+agi+melee vs 9", [3, 4], "2d6+AGI+Melee (Sword) vs 9", 10, 9),
        ("2d6", "melee+1 vs Challenging", [3, 4], "2d6+AGI+Melee (Sword)+1 vs Challenging", 11, 10),
        ("2d6", "sword+str", [3, 4], "2d6+Melee (Sword)+STR", 9, None),
        ("2d6", "melee+fine blade vs Easy", [3, 4], None, 11, 8),
        ("2d6", "notice vs Difficult", [3, 4], "2d6+Notice vs Difficult", 12, 11),
        ("2d6", "stealth", [3, 4], "2d6+AGI+Stealth", 12, None),
        ("2d6", "haggle", [3, 4], "2d6+Haggle", 9, None),
        ("2d6", "take7+stealth", [], "take7+AGI+Stealth", 12, None),
        ("2d6", "2d6+Agility+athl", [3, 4], "2d6+AGI+Athletics", 12, None),
        ("2d6", "tou", [3, 4], "2d6+TOU", 7, None),
        ("2d6", "knowledge (old maps)", [3, 4], "2d6+INT+Knowledge (old maps)", 11, None),
        ("2d6", "str vs Goblin 2.bod", [3, 4, 1, 1], "2d6+STR vs 2d6+Goblin 2.BOD", 8, 5),
        ("2d6", "str vs (goblin 2.tou)", [3, 4], "2d6+STR vs (Goblin 2.TOU)", 8, 3),
        ("2d6", '2d6+"Goblin 2".notice', [3, 4], None, 8, None),
        ("2d6", "sneak vs 9", [3, 4], "2d6+AGI+1 vs 9", 10, 9),
        ("2d6", "hit+2", [8], "d20+5+2 vs 15", 15, 15),
        ("2d6", "hit vs 12 adv", [8, 9], "d20+5 adv vs 12", 14, 12),
        ("2d6", "2d6+bonus vs Easy", [3, 4], None, 10, 7),
        ("2d6", "d6-bonus*2", [6], "d6-(AGI+Melee (Sword))*2", 0, None),
        ("2d6", "d20 vs sneak", [9, 1, 2], None, 9, 6),
        ("empyrean", "force+1", [6, 6, 6, 6, 10], "Force+1", 6, 1),
        ("empyrean", "adep vs spirit", [11, 2, 2, 7, 8], "Adeptness vs Spirit", 2, 1),
        ("empyrean", "spirit+(force)", [8] * 7, "Spirit+(Force)", 7, 1),
        ("empyrean", "d6+might", [1], "d6+Might", 4, None),
        ("bodgers", "climb", [5], "calm d10+Climb", 9, 10),
        ("bodgers", "stress avg(melee, sword)", [4], "stress d10+avg(Melee, Sword)", 10, 10),
        ("bodgers", "stress first aid", [4], "stress d10+First Aid", 7, 10),
        ("bodgers", "stress First_Aid+1", [4], None, 8, 10),
        ("bodgers", "stress “First Aid”", [4], None, 7, 10),
        ("bodgers", "first-aid", [4], None, 7, 10),
        ("bodgers", "lore(chaos)", [4], "calm d10+Lore (Chaos)", 6, 10),
        ("bodgers", "Lore (dragons)", [4], None, 4, 10),
        ("bodgers", "d10+dex/2", [0], None, 4, None),
        ("freeform", "d6+dex+dance+strength+stress_test+discipline", [1], None, 16, None),
        ("freeform", "calm storm+two-handed+2h axe", [], None, 21, None),
        ("freeform", "d6+сила+शक्ति+力+kessho", [1], None, 43, None),
        ("freeform", "d6+stress", [1], 'd6+"Stress"', 14, None),
        ("freeform", "strength-dex", [], None, 2, None),
        ("freeform", "max hp-max(hp, 1)", [], None, 13, None),
        ("freeform", "2*blade", [5], "2*Blade", 12, None),
        ("freeform", "(dance)d6", [5, 6], "2d6", 11, None),
    ],
)
def test_a_name_means_what_the_player_meant(game, text, faces, read_as, total, target):
    (result,) = roll(game, text, faces)
    assert (result.total, result.target) == (total, target)
    assert reading(result.check) == (read_as or reading(result.check))
    (again,) = roll(game, reading(result.check), faces)
    assert (again.total, again.target) == (total, target)


@pytest.mark.parametrize(
    ("game", "text", "message"),
    [
        ("2d6", "2d6 agi", "write `\\+agi`"),
        ("2d6", "2d6+1 stealth", "write `\\+stealth`"),
        ("2d6", "2d6+1 sneak", "write `\\+sneak`"),
        ("2d6", "2d6+1 creep vs notice", "put `vs notice`"),
        ("2d6", "2d6+agy", "Did you mean `AGI`"),
        ("2d6", "2d6+athl check", "don't know `athl check`"),
        ("2d6", "stealth [STR]", "write `stealth\\+STR`"),
        ("2d6", "stealth take7", "Put it first"),
        ("2d6", "fine blade damage", "rolls no dice"),
        ("bodgers", "climb, stressed", "Put it first"),
        ("bodgers", "craft (pots)", "has `Craft`, but no"),
        ("2d6", "spellcasting", "not trained"),
        ("2d6", "Ogre.bod", "no character called `Ogre`"),
        ("2d6", "loop", "uses itself"),
        ("2d6", "ping", "uses itself"),
        ("2d6", "m29", "5,000 terms"),
        ("2d6", "2+hit", "whole roll"),
        ("2d6", "full attack+1", "several rolls"),
        ("empyrean", "insight", "has no `Insight`"),
        ("empyrean", "force+spirit", "A pool only"),
        ("bodgers", "evade", "no `SIZ` yet, which `Evade` needs"),
        ("freeform", "stress+1", "die or the value"),
        ("freeform", "d6+stre", "could be"),
    ],
)
def test_what_could_be_misread_is_refused(game, text, message):
    with pytest.raises(Refusal, match=message):
        plan(text, SCOPES[game])


@pytest.mark.parametrize(
    ("game", "text", "comment"),
    [
        ("bodgers", "2d6+3 vs Difficult climb the wall", "climb the wall"),
        ("2d6", "melee melee attack", "melee attack"),
        ("2d6", "2d6+1 show some strength", "show some strength"),
        ("2d6", "sneak", "sneak"),
        ("2d6", "sneak past the guard", "past the guard"),
    ],
)
def test_prose_stays_a_comment(game, text, comment):
    assert plan(text, SCOPES[game])[0].comment == comment


def test_a_macro_may_be_several_rolls():
    assert [each.total for each in roll("2d6", "2x Full_Attack", [1, 2, 3, 3, 4, 4])] == [
        6,
        7,
        6,
        8,
    ]
