"""The reader of rows, on tables as people type them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.refusal import Refusal
from bot.rules.tables.files import read_text
from bot.rules.tables.rows import make_table, written
from bot.rules.tables.table import span_text


def read(typed):
    return read_text("Loot", typed)


def rows_of(table):
    return "; ".join(f"{span_text(row.totals)}={row.text}" for row in table.rows)


@pytest.mark.parametrize(
    ("typed", "dice", "rows"),
    [
        ("Rats; Bats;; Cats;", "d3", "1=Rats; 2=Bats; 3=Cats"),
        ("- Rats; or mice\n\n• Bats", "d2", "1=Rats; or mice; 2=Bats"),
        ("3x Rats; Bats; 2× Cats", "d6", "1-3=Rats; 4=Bats; 5-6=Cats"),
        ("30% Rats; 70% Bats", "d100", "1-30=Rats; 31-100=Bats"),
        ("1-3 Rats; 4–6 [[2d6]] gold", "d6", "1-3=Rats; 4-6=[[2d6]] gold"),
        ("4 to 6) b; 1. a; 2..3: 5 gold", "d6", "1=a; 2-3=5 gold; 4-6=b"),
        ("1 - Rats; 2 – Bats", "d2", "1=Rats; 2=Bats"),
        (r"1: \o/; 2 \- Rats; 3\. Bats", "d3", r"1=\o/; 2=Rats; 3=Bats"),
        ("1- Rats; 2- Bats", "d2", "1=Rats; 2=Bats"),
        ("2-6 a; 7-12 b", "2d6", "2-6=a; 7-12=b"),
        ("3-10 a; 11-18 b", "3d6", "3-10=a; 11-18=b"),
        ("11-36 a; 41-66 b", "d66", "11-36=a; 41-66=b"),
        ("111-366 a; 411-666 b", "d666", "111-366=a; 411-666=b"),
        ("1-33 a; 34-66 b", "d066", "1-33=a; 34-66=b"),
        ("33x a; 33x b", "d066", "1-33=a; 34-66=b"),
        ("01-95 a; 96-00 b", "d100", "1-95=a; 96-100=b"),
        ("01-99 a; 00 b", "d100", "1-99=a; 100=b"),
        ("00 a; 01-99 b", "d100-1", "0=a; 1-99=b"),
        ("00-49 a; 50-99 b", "d100-1", "0-49=a; 50-99=b"),
        ("2d6; 6- Miss; 7-9 Weak; 10+ Hit", "2d6", "<=6=Miss; 7-9=Weak; 10+=Hit"),
        ("d6; ≤3 `a`; ≥4 b ≥ c", "d6", "<=3=`a`; 4+=b ≥ c"),
        ("d8 + d12: 2-10 a; 11-20 b", "d8+d12", "2-10=a; 11-20=b"),
        ("dice: 4dF; -4 to -1 a; 0+ b", "4dF", "-4..-1=a; 0+=b"),
        ("d4 Encounter; 1-3 a; 4 b", "d4", "1-3=a; 4=b"),
        ("2d2; a; b; c", "2d2", "2=a; 3=b; 4=c"),
        ("d4; d6; d8; d10; d12", "d5", "1=d4; 2=d6; 3=d8; 4=d10; 5=d12"),
        ("10; 20; 50", "d3", "1=10; 2=20; 3=50"),
        ("1x 1 goblin; 2 rats", "d2", "1=1 goblin; 2=2 rats"),
        ("10-foot pole; 1.5 litres; +1 sword", "d3", "1=10-foot pole; 2=1.5 litres; 3=+1 sword"),
    ],
)
def test_rows_and_their_dice(typed, dice, rows):
    table = read(typed).table
    assert (table.dice, rows_of(table)) == (dice, rows)


@pytest.mark.parametrize(
    ("typed", "rows", "note"),
    [
        ("2 goblins; 3 rats", "1=2 goblins; 2=3 rats", "part of their text"),
        ("1 ogre; 3 rats; a wolf", "1=1 ogre; 2=3 rats; 3=a wolf", "part of their text"),
        ("1 goblin; 2 goblins", "1=goblin; 2=goblins", "as totals of the dice"),
        ("2x potion; rope", "1-2=potion; 3=rope", "as a weight"),
        ("Rats, Bats", "1=Rats, Bats", "a single row"),
        ("2d6 gold; rope", "1=2d6 gold; 2=rope", "only rolled inside double brackets"),
    ],
)
def test_whatever_could_mean_two_things_is_said(typed, rows, note):
    reading = read(typed)
    assert rows_of(reading.table) == rows
    assert [each for each in reading.notes if note in str(each)]


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("1-2 a; 5-6 b", "`d6` has no row for 3-4"),
        ("1 a; 2 b; 4 c", "no row for 3. If a number belongs to a row's text"),
        ("11-16 a; 31-66 b", "`d66` has no row for 21-26"),
        ("d6!; 1-6 a", "no row for 7\\+"),
        ("2d6; 3-12 a", "no row for 2"),
        ("1-4 a; 3-6 b", "overlap at 3-4: `1-4 a` and `3-6 b`"),
        ("2-3 goblins; 1-4 rats", "overlap at 2-3"),
        ("d6; 1-3 a; 4-8 b", "`4-8 b` is off the table: `d6` gives 1-6"),
        ("d66; 11-16 a; 17-20 b; 21-66 c", "`17-20 b` is off the table"),
        ("1-3 a; b", "`b` needs a number"),
        ("1-3 a; 2x b", "`2x b` needs a number"),
        ("2-3 a; 4-5 b", "can't tell the dice for rows from 2 to 5"),
        ("1-3 a; 4+ b", "open end"),
        ("d6; a; b", "number of rows is 2"),
        ("d6; 3x a; b", "Weights choose their own die"),
        ("1-3 Rats 4-6 Bats", "single row"),
        ("30% a; 60% b", "add up to 90%"),
        ("0x a; b", "weight of 0"),
        ("999999x a; 2x b", "1,000,000 at most"),
        ("1-9999999 a", "1,000,000"),
        ("[[2d6 gold]]", "words outside the brackets"),
        ("[[str]]", "reads no sheets"),
        ("[[d20 vs 9]]", "no target"),
        ("[[2d6; b", "needs its own"),
        ("[[101x table b]]", "up to 100 times"),
        ("[[calm]] gold", "one number"),
        ("[[stress]] gold", "one number"),
        ("; ;", "needs rows"),
        pytest.param("a;" * 1_001, "1,000 rows", id="rows"),
        pytest.param("a" * 501, "500 characters", id="a row"),
        pytest.param(f"{'a' * 500};" * 201, "100,000 characters", id="text"),
    ],
)
def test_a_fault_is_named(typed, why):
    with pytest.raises(Refusal, match=why):
        read(typed)


WORDS = 'Loot Item a b 1 2 3 00 1-3 4-6 2x 50% d6 2d6 - # ; , | : + " [[d4]] [[ ]] ≥ ` ```'.split()


@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=3).map(" ".join), max_size=4))
def test_any_table_is_read_back_from_its_own_lines(rows):
    try:
        table = make_table("Loot", rows)
    except Refusal:
        return
    again = read("\n".join(written(table))).table
    assert (again.dice, again.rows) == (table.dice, table.rows)


@pytest.mark.parametrize(
    ("typed", "rows"),
    [
        ("Result,Roll,Result,Roll\na,1,c,3\nb,2,d,4", "1=a; 2=b; 3=c; 4=d"),
        ("Roll,Result,Roll,Result,Note\n1,a,3,c,x\n2,b,4,d,y", "1=a; 2=b; 3=c · x; 4=d · y"),
        ("Result,Roll,Roll\na,1,d4\nb,2,d6", "1=a · d4; 2=b · d6"),
    ],
)
def test_no_cell_is_lost_under_a_heading_that_repeats(typed, rows):
    assert rows_of(read(typed).table) == rows
