"""Text fields, and lines that could be read in two ways."""

import json

import pytest

from tests.play.characters.test_sheet_files import bring, take
from tests.play.characters.test_sheets import edit
from tests.world import text


@pytest.fixture
async def table(world):
    await world.make(world.ann, "Raven", "2d6", "AGI +2, STR -1, Class: Wizard, homeland: Sartar")
    return world


async def stored(world, kind, actor=None, **options):
    _, data = await take(world, actor or world.ann, **options)
    entries = json.loads(data)["characters"][0]["entries"]
    return {e["name"]: e.get("text") or e.get("amount") for e in entries if e["kind"] == kind}


async def set_values(world, values):
    return await world.say(world.ann, "sheet set", values=values)


async def test_a_field_is_set_shown_unset_and_brought_back(table):
    assert "Class: **Wizard**\nHomeland: **Sartar**" in await table.card(table.bob, "Raven")
    assert "Class: **Bard**" in await set_values(table, "class: Bard")
    assert "Homeland removed" in await table.say(table.ann, "sheet unset", names="homeland")
    await table.restart()
    assert await stored(table, "field") == {"Class": "Bard"}
    await table.run(table.ann, "undo")
    await table.run(table.ann, "undo")
    assert await stored(table, "field") == {"Class": "Wizard", "Homeland": "Sartar"}


async def test_an_undo_carries_a_later_field_out_again(table):
    await set_values(table, "WIL 3")
    reply = table.last(table.ann)
    await set_values(table, "Cult: Orlanth")
    await table.click(table.ann, "Undo", reply)
    assert "WIL" not in await stored(table, "value")
    assert (await stored(table, "field"))["Cult"] == "Orlanth"


@pytest.mark.parametrize(
    "words",
    [
        "Ranger",
        "Half-elf",
        "Fighter/Mage",
        "Wizard (Evoker)",
        "Athletic",
        "魔法使い",
        '"Legion 9, 3rd"',
    ],
)
async def test_words_after_a_colon_are_text(table, words):
    await set_values(table, f"Role: {words}, WIL 1")
    assert (await stored(table, "field"))["Role"] == words.strip('"')


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Attack = STRR+2", "Did you mean `STR`"),
        ("Attack: STRR+2", "Did you mean `STR`"),
        ("Attack: STRR", "Did you mean `STR`"),
        ("Attack: STR-AGII", "Did you mean `AGI`"),
        ("Attack = Wizard", 'write `Attack: "Wizard"`'),
        ("AGI: high", "nothing called `high`"),
        ("Class: Bard WIL 3", "If it is text"),
        ("Motto: Live fast, die young", "in quotes"),
        ("Class: Bard, Class 3", "given twice"),
        ("Secret: a spy", "anyone can read"),
        ("GM notes: a spy", "anyone can read"),
        ("Name: Crow", "`/sheet edit`"),
        ("AGI +1", "`AGI = 3` to change it, or `AGI = 1` to replace it"),
        ("AGI -1", "`AGI = 1` to change it, or `AGI = -1` to replace it"),
    ],
)
async def test_a_doubtful_line_changes_nothing(table, line, cause):
    before = await take(table, table.ann)
    assert cause in await set_values(table, line)
    assert await take(table, table.ann) == before


async def test_formulas_and_plain_signs_stay_numbers(table):
    await set_values(table, "Rage 2, Fury: Rage, Dodge: AGI, Class 3, WIL -1, INT +1, AGI = -1")
    assert await stored(table, "field") == {"Homeland": "Sartar"}
    expected = {"Rage": "2", "Fury": "Rage", "Dodge": "AGI", "Class": "3", "WIL": "-1", "INT": "1"}
    assert await stored(table, "value") == expected | {"AGI": "-1", "STR": "-1"}


async def test_the_form_changes_adds_and_removes_fields(table):
    await set_values(table, 'Born: "3/4, at dawn"')

    def typed(values):
        return values.replace("Wizard", "Bard").replace("Homeland: Sartar", "Cult: Orlanth")

    await edit(table, table.ann, values=typed)
    expected = {"Class": "Bard", "Cult": "Orlanth", "Born": "3/4, at dawn"}
    assert await stored(table, "field") == expected
    assert "Not saved" in text(await edit(table, table.ann, values="Motto: Live fast, die young"))


@pytest.mark.parametrize("form", ["json", "csv", "text"])
async def test_fields_come_back_from_every_format(table, form):
    await set_values(table, 'Background: Soldier, Born: "3/4, =dawn", God: None, Cast: "INT"')
    filename, data = await take(table, table.ann, format=form)
    assert "left out" not in await bring(table, table.bob, data, filename)
    fields = await stored(table, "field", table.bob)
    assert (len(fields), fields) == (6, await stored(table, "field"))


@pytest.mark.parametrize("mark", [": ", ","])
async def test_a_file_gives_fields_but_no_slip_or_secret_as_one(world, mark):
    rows = ["Name|Ida", "STR|1", "AGI|2", "Class|Wizard", "Cult|Legion 9", "Attack|STRR+2"]
    rows += ["Blow|STRR", "Hidden motive|revenge", "GM notes|a spy", "TOU|1", "Lover|the duke"]
    content = "\n".join(rows).replace("|", mark)
    reply = await bring(world, world.ann, content, "a.csv" if mark == "," else "a.txt", game="2d6")
    assert "STRR+2" in reply
    assert await stored(world, "field") == {"Class": "Wizard", "Cult": "Legion 9"}


@pytest.mark.parametrize(
    "table",
    [
        "GM notes\n\nName,Ida\nSTR,1\nAGI,2\nMotive,revenge",
        "GM only\nName,STR,AGI,Motive\nIda,1,2,revenge",
        "Name,Ida\nSTR,1\nGM notes,\nAGI,2\nMotive,revenge",
    ],
)
async def test_text_below_a_private_heading_is_no_field(world, table):
    assert "Imported" in await bring(world, world.ann, table, "a.csv", game="2d6")
    assert "revenge" not in await world.card(world.bob, "Ida")


async def test_a_spoilt_number_does_not_become_text_in_silence(world):
    party = "Name,STR,Pace\nIda,1,2\nTom,1,about 3\nUna,1,NaN"
    reply = await bring(world, world.ann, party, "a.csv", game="2d6")
    assert "Tom: `Pace` is the text `about 3`" in reply
    assert "Line 4: `Pace: NaN`" in reply


async def test_a_name_may_end_in_digits(table):
    await set_values(table, "Slots1 4/4 Slots2 2/3, Slots 3: 1/1, wil3 int1")
    shown = await table.card(table.ann)
    for part in ("Slots1 **4/4**", "Slots2 **2/3**", "Slots 3 **1/1**", "WIL **3**", "INT **1**"):
        assert part in shown


async def test_items_are_listed_with_commas(table):
    await table.run(table.ann, "item", name="Shield, Heavy armour, Longbow")
    await table.run(table.ann, "item", name="“Rope, silk” x2, Bag (red, torn), 1,000 nails")
    await table.run(table.ann, "item", name="rope, silk", count="-1")
    await table.run(table.ann, "item", name="Torch x2, Rope, silk x3, and Torch x1")
    once = ["Shield", "Heavy armour", "Longbow", "Bag (red, torn)", "1,000 nails"]
    assert await stored(table, "item") == dict.fromkeys(once, 1) | {"Rope, silk": 4, "Torch": 3}


@pytest.mark.parametrize(
    ("notes", "name", "first"),
    [
        ("Agent 47\nSTR 3\nAGI 2", "Agent 47", "STR"),
        ("Agent 47\nHacking 3", "Agent 47", "Hacking"),
        ("Guile 3\nGrit 2", "sheet", "Guile"),
        ("Guile 3", "sheet", "Guile"),
        ("Guile 3\nName: Ida\nSTR 1", "Ida", "Guile"),
    ],
)
async def test_a_numbered_first_line_may_be_the_name(world, notes, name, first):
    assert f"Imported **{name}**" in await bring(world, world.ann, notes, game="2d6")
    assert next(iter(await stored(world, "value"))) == first


async def test_each_character_may_have_a_numbered_name(world):
    reply = await bring(world, world.ann, "Agent 47\nSTR 3\n\nAgent 48\nSTR 1", game="2d6")
    assert "**Agent 47** (2d6), **Agent 48**" in reply


@pytest.mark.parametrize("words", ["5'11\"", 'the "Black", of Sartar', "“Red”", '""'])
async def test_the_form_shows_keeps_and_changes_a_field_with_quotation_marks(world, words):
    notes = f"Name: Raven\nSTR 1\nKnown: {json.dumps(words)} (text)"
    await bring(world, world.ann, notes, game="2d6")
    await edit(world, world.ann, values=lambda values: values.replace("STR = 1", "STR = 2"))
    assert await stored(world, "field") == {"Known": words}
    await edit(world, world.ann, values=lambda values: values.replace('Known: "', 'Known: "A '))
    straight = words.replace("“", '"').replace("”", '"')
    assert await stored(world, "field") == {"Known": f"A {straight}"}
    assert await stored(world, "value") == {"STR": "2"}
