import csv
import io
import json
import re

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from bot.core.refusal import Refusal
from bot.sheets import limits
from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Put
from bot.sheets.files.exporting import SUFFIXES
from bot.sheets.sheet import Entry
from tests.sheets.files.support import (
    SAMPLES,
    SEEDED,
    again,
    essence,
    made,
    one,
    read,
    values,
    written,
)
from tests.shipped import GAMES, character_of

FORMS = ["json", "csv", "text"]
RAVEN = made(
    "Raven d’Éa",
    "2d6",
    "STR -1, AGI 2, TOU 1, INT 2, EMP 1, Notice 3, Melee (Sword) 2, Lockpicking [DEX] 1, "
    "HP 7/11, XP 4, Luck 2/3, Strike = 1d8+STR",
    Entry("track", "Arrows", 17),
    Entry("item", "Sword", 1, "Her mother's, chipped", {"bonus": 1, "damage": "1d8+1"}),
    Entry("item", "Torch", 3),
    Entry("item", "Rope (50 ft)", 1, data={"weight": 2.5}),
    Entry("effect", "Bear’s Heart 2", 3, data={"TOU": 2}),
    Entry("spell", "Spark", 2),
    Entry("macro", "ambush", text="melee+2 vs 9; 1d8"),
    Entry("talent", "Night Eyes", text="Sees by starlight"),
    Entry("text", "notes", text='Owes 3 crowns.\n\n- STR 9, she claims\nName: "none"'),
    Entry("text", "private notes", text="The duke's heir"),
    Entry("text", "portrait", text="https://example.com/raven__2__.png"),
)
HARMAST = made(
    "Harmast",
    "bodgers",
    "CON 6, SIZ 6, DEX 7, POW 6, Climb 4, Lore (Chaos) 0, MP 2/6",
    Entry("wound", "Wound 1", 3),
    Entry("wound", "Wound 3", 2),
)
OGRE = made("Ogre", "2d6", "BOD 4, MOV 0, HP 20/20", npc=True, hidden=True)
PARTY = [RAVEN, HARMAST, OGRE]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "characters",
    [
        PARTY,
        *([character] for character in PARTY),
        *(
            [made(game.declared.sample[0], key, game.declared.sample[1])]
            for key, game in GAMES.items()
        ),
        *([made("Will", key)] for key in GAMES),
        [
            made(name, "freeform", "Grit 1")
            for name in ("STR", "Luck", "Total", "Value", "Name", "7")
        ],
        [made("Total", "freeform", "Grit 1")],
        [made("Imp", "empyrean", "Level 4", npc=True)],
        [made("Linked", "freeform", "Mana 1/2, Grit 2/5", Entry("value", "Mana", text="Grit*2"))],
    ],
    ids=lambda characters: "+".join(f"{c.name}-{c.sheet.game}" for c in characters),
)
def test_an_export_imports_as_the_same_characters(form, characters):
    imported = again(form, *characters)
    assert list(map(essence, imported.sheets)) == [essence(c.sheet) for c in characters]
    assert imported.left_out == imported.warnings == ()


def test_json_keeps_even_the_order():
    assert again("json", *PARTY).sheets == tuple(character.sheet for character in PARTY)


def test_a_file_of_format_1_still_opens():
    imported = read((SAMPLES / "format-1.json").read_bytes(), "format-1.json")
    assert imported.sheets == tuple(character.sheet for character in PARTY)
    assert imported.left_out == ()


def test_json_says_nothing_of_where_a_sheet_lived():
    stored = made("Ogre", "2d6", id=71, owner=72, home=73, npc=True, hidden=True)
    assert json.loads(written("json", stored)) == {
        "format": "astragal-sheets",
        "version": 1,
        "characters": [{"name": "Ogre", "game": "2d6", "npc": True, "hidden": True, "entries": []}],
    }


def test_text_and_csv_show_derived_values_and_no_dates():
    lines = written("text", RAVEN).decode("utf-8-sig").splitlines()
    assert {"Athletics: 1 (auto)", "Notice: 3 (fixed)", "HP: 7 of 11 (auto)"} <= set(lines)
    assert "  Sword (bonus=1, damage=1d8+1): Her mother's, chipped" in lines
    rows = written("csv", *PARTY).decode("utf-8-sig").splitlines()
    assert "HP,7 of 11 (auto),7 of 12 (auto),20 of 20 (fixed)" in rows
    assert "STR,-1,,4 (auto)" in rows


def test_derived_values_follow_a_stat_edited_in_the_spreadsheet():
    character = one(written("csv", RAVEN).replace(b"TOU,1", b"TOU,3")).unaffected
    gauge = character.gauge("HP")
    assert (gauge.current, gauge.maximum, character.value("Resolve")) == (9, 13, 3)


@pytest.mark.parametrize("form", ["csv", "text"])
@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_is_a_spreadsheet_formula(form, separator):
    character = made(
        "=1+1",
        "freeform",
        'Grit -2, Doubt = -Grit+1, "@sum" 1',
        Entry("item", "+cmd", 1, "x;=2+2"),
        Entry("text", "notes", text="=A1\n@B2\t=C3;-D4,=E5\n'=F6"),
    )
    text = written(form, character).decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
    assert {cell for cell in cells if re.match(r" *[-=+@]", cell)} <= {"-2"}
    assert essence(again(form, character).sheets[0]) == essence(character.sheet)


WORDS = [
    "Name",
    "Notes",
    "Secret",
    "Gear",
    "Total",
    "max ",
    "HP",
    "Agilty",
    "x2",
    " of ",
    "auto",
    "Skills",
]
TEXT = st.lists(st.sampled_from([*WORDS, *"ab é12,;:=-+()[]\"'\\|#*>_"]), max_size=5).map("".join)
NAMES = TEXT.map(lambda text: " ".join(text.split()))
NOTES = st.lists(TEXT, max_size=3).map(lambda lines: "\n".join(lines).strip())
LISTED = st.builds(
    Entry,
    st.sampled_from(["item", "spell", "effect", "macro", "talent"]),
    NAMES,
    st.integers(-1, 3),
    NOTES,
    st.dictionaries(
        NAMES.filter(str.isalnum), st.integers(-2, 2) | st.just(0.5) | TEXT, max_size=2
    ),
)
VALUES = st.builds(
    Entry,
    st.just("value"),
    NAMES.filter(lambda name: not name.islower() and "\\" not in name),
    text=st.sampled_from(["2", "-1", "1.200", "3.0", "STR", "-STR", "(2)", "3-1", "d6+max(1, 2)"]),
)
TEXTS = st.builds(
    Entry, st.just("text"), st.sampled_from(["notes", "private notes"]), text=NOTES.filter(bool)
)
FIELDS = st.builds(Entry, st.just("field"), NAMES.filter(lambda name: "\\" not in name), text=TEXT)


@SEEDED
@given(st.sampled_from(FORMS), NAMES, LISTED | VALUES | TEXTS | FIELDS)
def test_awkward_names_and_texts_come_back(form, name, entry):
    assume(entry.kind != "value" or not OGRE.vocabulary.exact(entry.name))
    try:
        character = made(f"{name} R".strip(), "2d6", "STR 1", entry)
    except Refusal:
        assume(False)
    (sheet,) = again(form, character).sheets
    assert essence(sheet) == essence(character.sheet)
    assert character_of(sheet).name == character.name


def assert_comes_back(form, *characters):
    imported = again(form, *characters)
    assert list(map(essence, imported.sheets)) == [essence(c.sheet) for c in characters]
    assert imported.left_out == ()


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("rests", [0, 1])
def test_whether_a_rest_refills_a_counter_comes_back(form, rests):
    tracks = [("HP", -4), ("EP", 0), ("XP", 3), ("Luck", -1), ("Mana", 0), ("Arrows", 7)]
    entries = [Entry("track", name, amount, data={"rests": rests}) for name, amount in tracks]
    line = "INT 1, Luck 3/3, Mana 2/2, Stress 2/9"
    assert_comes_back(form, made("Raven", "2d6", line, *entries), OGRE)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("by_effect", [False, True])
def test_what_a_lowered_maximum_owes_comes_back(form, by_effect):
    def lowered(who, by):
        tough = Entry("effect", "Weak", data={"TOU": by})
        return apply(
            who, [Put(0, tough) if by_effect else Put(0, Entry("value", "TOU", text=str(by)))]
        )[0]

    # With 2 of 10 left, a maximum of 5 would leave -3.
    weak = lowered(
        made("Raven", "2d6", "TOU 0, HP 2/10", Entry("track", "EP", data={"rests": 0})), -5
    )
    assert weak.sheet.entry("track", "HP").data == {"_short": 3}
    assert_comes_back(form, weak)
    (sheet,) = again(form, weak).sheets
    assert lowered(character_of(sheet), 0).gauge("HP").current == 2


ALIKE = [
    ("Sword +1", "Sword -1", "Sword 1", "Sword"),
    ("Bạc", "Bậc", "Bac"),
    ("🔥 Potion", "❄️ Potion", "Potion"),
    ("Luck+", "Luck-", "Luck%", "Max Luck*"),
    ("Notes ✨", "Gear+", "Secret 🔒"),
]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("names", ALIKE)
@pytest.mark.parametrize("kind", ["value", "track", "item", "effect", "spell", "macro", "talent"])
def test_names_that_differ_only_in_signs_accents_or_emoji_stay_apart(form, names, kind):
    entries = [
        Entry(kind, name, text=str(at)) if kind in ("value", "macro") else Entry(kind, name, at)
        for at, name in enumerate(names, 2)
    ]
    character = made("Raven", "2d6", "STR 1", *entries)
    assert len(character.sheet.all(kind)) >= len(names)
    assert_comes_back(form, character)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("letter", ["é", '"', "🔥"])
def test_a_sheet_at_its_limits_comes_back(form, letter):
    note = letter * limits.MAX_ENTRY_NOTE
    counters = [
        entry
        for n in range(limits.MAX_ENTRIES)
        for entry in (Entry("value", f"C{n}", text="9"), Entry("track", f"C{n}", -1))
    ]
    effects = [
        Entry("effect", f"E{n}", 2, note, {"a": note, "b": note[:180]})
        for n in range(limits.MAX_MARKS - 1)
    ]
    widest = Entry("talent", "T", 0, note, {f"p{n}": note for n in range(limits.MAX_PROPERTIES)})
    notes = [
        Entry("text", name, text=letter * limits.MAX_NOTE) for name in ("notes", "private notes")
    ]
    effects[:20] = [Entry("effect", f"E{n}", 2) for n in range(20)]
    assert_comes_back(form, made("Full", "2d6", "", *counters, *effects, widest, *notes))


def test_an_effects_number_in_quotes_is_pointed_out():
    quoted = written("json", RAVEN).replace(b'"TOU": 2', b'"TOU": "2"')
    (warning,) = read(quoted, "a.json").warnings
    assert "`TOU` of `Bear’s Heart 2` is text" in str(warning)


@pytest.mark.parametrize("form", SUFFIXES)
def test_a_value_that_is_a_stat_in_another_language_stays_itself(form):
    who = made("Brand", "2d6", 'AGI 1, "Fuerza" 7, "Nombre" 2')
    assert values(again(form, who).sheets[0]) == {"AGI": "1", "Fuerza": "7", "Nombre": "2"}
