import pytest
from msgspec.structs import replace

from bot.core.refusal import Refusal
from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Put, Raise, Remove
from bot.sheets.sheet import EFFECT, ITEM, VALUE, Entry, Sheet
from tests.shipped import GAMES

SWORD = Entry(ITEM, "Sword", 1, "old", {"damage": 2, "stowed": 1})


def raven(*entries):
    return GAMES["2d6"].character(Sheet("Raven", "2d6", entries))


def test_a_waiting_change_keeps_what_was_edited_meanwhile():
    breaking = Put(0, replace(SWORD, data={"damage": 2, "broken": 1}), base=SWORD)
    edited = Entry(ITEM, "Sword", 2, "new", {"damage": 3, "stowed": 1, "bonus": 1})
    assert apply(raven(edited), [breaking])[0].sheet.entries == (
        Entry(ITEM, "Sword", 2, "new", {"damage": 3, "bonus": 1, "broken": 1}),
    )
    assert apply(raven(), [breaking])[0].sheet.entries == ()


def test_a_lasting_rise_leaves_effects_and_formulas_as_they_are():
    character = raven(Entry(VALUE, "STR", text="2"), Entry(EFFECT, "Bull", data={"STR": 2}))
    raised, _ = apply(
        character, [Raise(0, "STR", 1), Raise(0, "Athletics", 1), Remove(0, EFFECT, "Bull")]
    )
    assert (raised.value("STR"), raised.value("Athletics")) == (3, 4)


def test_a_games_own_property_is_no_modifier():
    assert raven(Entry(EFFECT, "Ward", data={"_ep": 9})).value("EP") == 20


def test_a_sheets_own_fields_are_not_entries():
    with pytest.raises(Refusal, match="no entries of the kind"):
        apply(raven(), [Put(0, Entry("about", "owner", data={"owner": 7}))])


def test_a_sheet_is_refused_past_its_limit():
    items = [Put(0, Entry(ITEM, f"Stone {number}", 1)) for number in range(501)]
    assert len(apply(raven(), items[:500])[0].sheet.entries) == 500
    with pytest.raises(Refusal, match="up to 500 values"):
        apply(raven(), items)
