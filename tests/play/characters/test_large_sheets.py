"""Sheets, fights and procedures at their limits: what is read, worded, stored and where."""

import threading
from collections import Counter

import msgspec
import pytest

from bench.filling import COMBO_VALUES, names
from bot.dice.rolling.roller import Roller
from bot.play.rolls import rolling
from bot.render.text import cards, changes
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, ITEM, Entry
from bot.store import journal, sheets
from tests.hosting.stored import query
from tests.world import text

ALL_TWOS = 48 * (2 + 96)
TOO_LARGE = "too large to work on together"
# Over 1 MB as stored, since each of these letters takes four bytes.
GEAR = [Entry(ITEM, name, 1, "🎲" * 500) for name in names("Q", 490)]


def effects(count, rounds=0, note=""):
    return [Entry(EFFECT, name, rounds, note) for name in names("Q", count)]


def forget(world):
    world.bot.services.database.cache.clear()
    sheets._in_memory.clear()


def put(world, entries, like="Imp %"):
    sql = "UPDATE sheets SET entries = ? WHERE name LIKE ?"
    query(world.database, sql, msgspec.json.encode(entries).decode(), like)
    forget(world)


@pytest.fixture
def calls(monkeypatch):
    """`calls(owner, name)` counts a function's calls, under "loop" or "worker"."""

    def watch(owner, name):
        seen, real = Counter(), getattr(owner, name)

        def counted(*arguments, **options):
            seen["worker" if threading.current_thread().name.startswith("heavy") else "loop"] += 1
            return real(*arguments, **options)

        monkeypatch.setattr(owner, name, counted)
        return seen

    return watch


@pytest.fixture
async def imps(world, monkeypatch):
    monkeypatch.setattr("bot.core.workload.BURST_SECONDS", float("inf"))
    await world.name_gm()
    await world.make_npc("Imp", "freeform", "HP 9/9", count=9)
    return world


async def test_one_command_works_on_8_mb_of_sheets_and_no_more(imps, calls):
    put(imps, GEAR)
    read = calls(Character, "work_out")
    assert TOO_LARGE in await imps.say(imps.gm, "effect", name="Wet", character="Imp")
    assert read.total() == 8
    assert TOO_LARGE in await imps.say(imps.gm, "sheet export", all=True)
    each = "+".join(f"Imp {number}.Qaa" for number in range(1, 10))
    assert TOO_LARGE in await imps.say(imps.gm, "roll", expression=each)
    assert query(imps.database, "SELECT name FROM sheets WHERE instr(entries, 'Wet')") == []

    seven = ", ".join(f"Imp {number}" for number in range(1, 8))
    assert (await imps.say(imps.gm, "effect", name="Wet", character=seven)).count("Wet") == 7


async def test_no_sheet_is_kept_a_second_time_as_text(imps):
    put(imps, GEAR)
    await imps.card(imps.gm, "Imp 1")
    assert 0 < len(repr([*sheets._in_memory])) < 1_000


async def test_a_fight_of_sheets_too_large_to_hold_reads_each_once(imps, calls):
    await imps.run(imps.gm, "fight start", characters="Imp")
    put(imps, [*GEAR, *effects(1)])
    read = calls(Character, "work_out")
    for _ in range(3):
        assert "Round 1" in await imps.say(imps.gm, "fight next")
        forget(imps)
    assert read.total() == 9
    assert "left the fight" in await imps.say(imps.gm, "fight leave", characters="Imp 9")


async def test_a_fight_counts_down_2000_effects_and_can_shed_the_rest(imps):
    await imps.run(imps.gm, "fight start", characters="Imp")
    put(imps, effects(250, rounds=5))
    assert "up to 2,000 effects" in await imps.say(imps.gm, "fight next")
    await imps.run(imps.gm, "fight leave", characters="Imp 9")
    assert "Imp 2" in await imps.say(imps.gm, "fight next")


async def test_going_back_restores_the_whole_of_an_effect_that_ran_out(world):
    await world.make(world.ann, "Raven", "freeform", "Might 3")
    await world.run(world.ann, "fight start", characters="Raven")
    tracker = world.last()
    await world.run(world.ann, "effect", name="Rage", modifiers="Might +2", lasts="1 round")
    await world.click(world.ann, "Next", tracker)
    assert "Rage" not in await world.card(world.ann)
    await world.click(world.ann, "Back", tracker)
    assert "Might +2" in await world.card(world.ann)


async def test_the_party_reads_only_the_page_that_it_shows(imps, calls):
    await imps.make_npc("Orc", "freeform", "HP 9/9", count=25)
    query(imps.database, "UPDATE sheets SET npc = 0, hidden = 0, owner = id")
    query(imps.database, "INSERT INTO playing SELECT guild, home, owner, id, 1 FROM sheets")
    forget(imps)
    read = calls(Character, "work_out")
    assert (await imps.say(imps.ann, "party")).count("9/9") == 12
    assert read.total() == 12


async def test_only_what_fits_a_line_is_worded(imps, calls):
    put(imps, effects(500, rounds=10**6), "Imp 1")
    listed, edits = calls(cards, "entry_text"), calls(changes, "_edit")
    await imps.run(imps.gm, "npc list")
    said = await imps.say(imps.gm, "rest", character="Imp 1")
    shown = said.count("Q")
    assert f"{500 - shown} more" in said
    assert edits.total() == shown + 1
    assert 0 < listed.total() < 20


async def test_a_large_card_is_worded_off_the_loop_and_a_small_one_on_it(imps, calls):
    put(imps, GEAR[:50], "Imp 1")
    worded = calls(cards, "track_lines")
    await imps.card(imps.gm, "Imp 1")
    assert worded == {"worker": 1}
    await imps.card(imps.gm, "Imp 2")
    assert worded == {"worker": 1, "loop": 1}


async def test_large_revisions_are_read_off_the_loop_and_small_ones_on_it(imps, calls):
    put(imps, effects(200, rounds=10**6, note="a" * 500), "Imp 1")
    deeds, events = calls(journal, "_read_deeds"), calls(journal, "_read_events")
    await imps.run(imps.gm, "damage", amount="1", character="Imp 2")
    await imps.run(imps.gm, "undo")
    assert set(deeds) == set(events) == {"loop"}
    for _ in range(2):
        await imps.run(imps.gm, "rest", character="Imp 1")
    await imps.run(imps.gm, "undo")
    await imps.run(imps.gm, "sheet log", character="Imp 1")
    await imps.run(imps.gm, "undo")
    assert deeds["worker"]
    assert events["worker"]


@pytest.fixture
async def combos(imps):
    await imps.make_npc("Orc", "freeform", COMBO_VALUES, count=25)
    await imps.run(imps.gm, "npc reveal", character="Orc")
    return imps


def largest_play(world):
    return query(world.database, "SELECT max(length(CAST(data AS BLOB))) FROM plays")[0][0]


async def test_25_long_answers_are_rolled_off_the_loop_and_stored_in_brief(combos, calls):
    await combos.run(combos.gm, "ask", roll="Combo", players="Orc")
    rolled = calls(Roller, "roll")
    combos.dice.load(*[2] * 48 * 25)
    await combos.click(combos.gm, "Roll")
    assert rolled == {"worker": 25}
    message = combos.last()
    said = (await message.attachments[0].read()).decode() if message.attachments else text(message)
    assert said.count(f"**{ALL_TWOS}**") == 25
    assert largest_play(combos) < 100_000
    assert "1,200" in await combos.say(combos.gm, "luck")


async def test_a_long_sealed_roll_is_stored_in_brief_and_still_wins(combos, calls):
    rolled = calls(Roller, "roll_side")
    combos.dice.load(*[2] * 48, *[1] * 48)
    await combos.run(combos.gm, "contest", roll="Combo", character="Orc 1", opponent="Orc 2")
    assert largest_play(combos) < 100_000
    await combos.click(combos.gm, "Roll")
    assert "**Orc 1** wins by **48**" in text(combos.last())
    assert rolled == {"worker": 2}
    assert largest_play(combos) < 100_000


async def test_a_long_order_is_rolled_off_the_loop_and_a_short_one_on_it(combos, calls):
    rolled = calls(Roller, "roll")
    await combos.run(combos.gm, "fight start", characters="Imp", order="d6")
    combos.dice.load(*[2] * 48 * 25)
    said = await combos.say(combos.gm, "fight join", characters="Orc", order="Combo")
    assert f"**{ALL_TWOS}**" in said
    assert rolled == {"loop": 9, "worker": 25}


async def test_many_macros_are_searched_for_characters_off_the_loop(imps, calls):
    searched = calls(rolling, "_keys_before_dots")
    for name in names("Q", 12):
        await imps.run(
            imps.gm, "macro save", name=name, expression="Imp 1.HP" + "+1" * 490, scope="player"
        )
    searched.clear()
    await imps.run(imps.gm, "roll", expression="d6")
    assert searched == {"worker": 1}


async def test_only_the_macros_that_an_ask_uses_must_leave_other_sheets_alone(imps):
    await imps.run(imps.gm, "macro save", name="peek", expression="d6+Imp 1.HP", scope="player")
    assert "Anyone may roll" in await imps.say(imps.gm, "ask", roll="2d6")
    assert "their own sheets" in await imps.say(imps.gm, "ask", roll="peek")


@pytest.mark.parametrize("command", ["ask", "contest"])
async def test_a_comment_shows_mentions_and_emoji_and_pings_nobody(imps, command):
    comment = f"for <@{imps.bob.id}> <:axe:700000000000000001>"
    await imps.run(imps.gm, command, roll=f"2d6 # {comment} *now*")
    assert f"{comment} \\*now\\*" in text(imps.last())
    assert imps.pinged_by(imps.last()) == []
