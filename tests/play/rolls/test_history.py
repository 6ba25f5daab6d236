import csv
import io
import re

import pytest

from bot.play.admin.erasing import erase
from bot.play.rolls import history, luck
from bot.store.upkeep import expiry
from tests.hosting.stored import count
from tests.world import controls, labels, text


def totals(message):
    return [int(total) for total in re.findall(r"= \*\*(\d+)\*\*", text(message))]


async def exported(world, actor, label="Export"):
    await world.click(actor, label)
    data = await world.last(actor).attachments[0].read()
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


async def roll_numbers(world, actor, numbers, **options):
    for number in numbers:
        await world.run(actor, "roll", expression=f"d1+{number - 1}", **options)


async def test_pages_run_both_ways_without_gaps_across_a_restart(world):
    await roll_numbers(world, world.ann, range(1, 19))
    await roll_numbers(world, world.ann, [99], channel=world.other_channel)
    assert "90 days" in await world.say(world.bob, "history")
    await world.restart()
    pages = [totals(world.last(world.bob))]
    for label in ("◀ Older", "◀ Older", "Newer ▶", "Newer ▶"):
        await world.click(world.bob, label)
        pages.append(totals(world.last(world.bob)))
    newest, middle = list(range(11, 19)), list(range(3, 11))
    assert pages == [newest, middle, [1, 2], middle, newest]
    assert controls(world.last(world.bob))[1]["disabled"]


async def test_by_player_or_character(world):
    await world.make(world.ann, "Raven", "2d6", "STR 1")
    await roll_numbers(world, world.ann, [1])
    await world.make(world.ann, "Wren", "2d6", "STR 1")
    await roll_numbers(world, world.ann, [2])
    await roll_numbers(world, world.ann, [9], channel=world.other_channel)
    await roll_numbers(world, world.bob, [3])
    assert totals(await world.run(world.bob, "history", player=world.ann)) == [1, 2]
    assert totals(await world.run(world.bob, "history", character="Raven")) == [1]


async def test_secrets_show_only_to_their_audience_until_revealed(world):
    await world.name_gm()
    for number, to in enumerate(("me", "gm", "blind"), 1):
        await roll_numbers(world, world.ann, [number], to=to)
    for viewer, visible in ((world.gm, [2, 3]), (world.ann, [1, 2])):
        assert totals(await world.run(viewer, "history")) == visible
        assert [int(row["total"]) for row in await exported(world, viewer)] == visible
    assert totals(await world.run(world.bob, "history")) == []

    await world.run(world.ann, "history")
    await world.click(world.ann, "Reveal 🔒 1")
    assert totals(world.last()) == [1]
    assert totals(await world.run(world.bob, "history")) == [1]


async def test_an_export_veils_hidden_npcs_and_holds_no_formula(world):
    await world.name_gm()
    await world.make_npc("Ogre", "2d6", "BOD 7")
    world.dice.load(2, 3, 4, 4)
    await world.run(world.gm, "roll", expression="bod vs 11", character="Ogre")
    await world.run(world.ann, "roll", expression="2d6-9 vs 3 # =SUM(A1)")
    assert "no character" in await world.say(world.ann, "history", character="Ogre")
    await world.run(world.ann, "history")
    ogre, own = await exported(world, world.ann)
    assert [ogre[key] for key in ("total", "roll", "faces", "target")] == ["12", "", "", ""]
    assert [own[key] for key in ("comment", "faces", "total", "target", "margin")] == [
        "'=SUM(A1)", "4 4", "-1", "3", "-4",
    ]  # fmt: skip


async def test_a_search_stops_at_its_limit_and_goes_on_when_asked(world, monkeypatch):
    monkeypatch.setattr(history, "MOST_SEARCHED", 3)
    monkeypatch.setattr(history, "MOST_EXPORTED", 3)
    await world.make(world.ann, "Raven", "2d6", "STR 1")
    await roll_numbers(world, world.ann, [1])
    await roll_numbers(world, world.bob, [2, 3, 4, 5])
    assert "None in this stretch" in await world.say(world.ann, "history", character="Raven")
    await world.click(world.ann, "◀ Older")
    assert totals(world.last(world.ann)) == [1]

    await world.run(world.ann, "history")
    assert [row["total"] for row in await exported(world, world.ann)] == ["3", "4", "5"]
    assert [row["total"] for row in await exported(world, world.ann, "Export older")] == ["1", "2"]


async def test_a_page_of_huge_rolls_fits_whole(world):
    for expression in ("100x d20", "900d6", "d6 # " + "*" * 900) * 3:
        await world.run(world.ann, "roll", expression=expression)
    shown = await world.say(world.ann, "history")
    assert shown.endswith("90 days.")
    assert "100 rolls: see **Export**" in shown


async def test_luck_gives_a_chi_square_verdict_and_a_chart(world):
    # The textbook die: 5, 8, 9, 8, 10 and 20 of 60 give 13.4, which is p = 0.020.
    counts = (5, 8, 9, 8, 10, 20)
    world.dice.load(*(face for face, count in enumerate(counts, 1) for _ in range(count)), 17)
    await world.run(world.ann, "roll", expression="60d6dl10 + d20")
    shown = await world.say(world.ann, "luck")
    assert "60 throws of a d6" in shown
    assert "**Unusual.** Fair dice are this uneven about 1 time in 50" in shown
    assert "χ² 13.4 with 5 degrees" in shown
    assert (await world.last().attachments[0].read()).startswith(b"\x89PNG")

    await world.restart()
    assert labels(world.last()) == ["d6", "d20"]
    assert (await world.click(world.bob, "d20")).ephemeral
    await world.click(world.ann, "d20")
    assert "**Too few to tell.** A verdict takes 100 throws, so 99 more." in text(world.last())


async def test_luck_counts_only_open_rolls_of_the_players_own_dice(world):
    await world.name_gm()
    await world.make_npc("Ogre", "2d6", "BOD 7")
    await world.make(world.ann, "Raven", "2d6", "STR 1")
    await world.make(world.bob, "Brand", "2d6", "STR 1")
    await world.run(world.gm, "roll", expression="bod", character="Ogre")
    assert "no dice" in await world.say(world.gm, "luck")

    await world.run(world.ann, "roll", expression="d6", faces="6")
    await world.run(world.ann, "roll", expression="d6", to="me")
    await world.click(world.ann, "Reveal")
    await world.run(world.ann, "roll", expression="3d6", channel=world.other_channel)
    await world.run(world.bob, "contest", roll="str", opponent="Raven")
    await world.click(world.ann, "Roll")
    assert "5 throws" in await world.say(world.ann, "luck")
    assert "2 throws" in await world.say(world.bob, "luck", player=world.ann)


@pytest.fixture
async def table(world):
    await world.name_gm()
    await world.make(world.ann, "Raven", "2d6", "STR 1")
    await world.make(world.bob, "Brand", "2d6", "STR 3")
    return world


@pytest.mark.parametrize("clicker", ["bob", "gm"])
async def test_each_side_of_a_contest_belongs_to_whoever_it_was_thrown_for(table, clicker):
    table.dice.load(1, 2, 3)
    await table.run(table.ann, "contest", roll="3d6", opponent="Brand", against="str")
    table.dice.load(3, 3)
    await table.click(getattr(table, clicker), "Roll")
    for player, throws in ((table.ann, 3), (table.bob, 2)):
        assert f"{throws} throws" in await table.say(player, "luck", channel=table.other_channel)
        assert f"{throws} throws" in await table.say(table.admin, "luck", player=player)
        shown = await table.say(player, "history", player=player)
        assert "**Brand** wins by 3 · Raven had" in shown
        assert "Lose" not in shown
    (row,) = await exported(table, table.bob)
    assert [row[key] for key in ("who", "total", "opponent", "target")] == [
        "Raven",
        "6",
        "Brand",
        "9",
    ]
    assert "no dice" in await table.say(table.gm, "luck")
    assert "None that" in await table.say(table.gm, "history", player=table.gm)


async def test_what_the_gm_throws_for_the_party_is_each_players(table):
    await table.run(table.gm, "ask", roll="str # the door", players="Raven, Brand")
    await table.pick(table.gm, "Raven", "Brand")
    await table.run(table.gm, "fight start", party=True)
    assert "4 throws" in await table.say(table.ann, "luck")
    assert "no dice" in await table.say(table.gm, "luck")
    await table.run(table.ann, "history", player=table.ann)
    rows = await exported(table, table.ann)
    assert [row["who"] for row in rows] == ["Raven", "Brand", "Brand", "Raven"]
    assert "the door" in rows[0]["comment"]


async def test_only_a_gms_history_has_a_hidden_asks_target(table):
    await table.run(table.gm, "ask", roll="str", target="47", hidden=True, players="Raven")
    table.dice.load(3, 3)
    await table.click(table.ann, "Roll")
    assert "= **7** vs 47 · **Failure** by 40" in await table.say(table.gm, "history")
    assert [(r["target"], r["margin"]) for r in await exported(table, table.gm)] == [("47", "-40")]
    assert " vs " not in await table.say(table.ann, "history")
    assert [(r["target"], r["margin"]) for r in await exported(table, table.ann)] == [("", "")]


async def thrown_for_ann(world, channel=None):
    """A contest of d7s that Ann begins and Bob's click throws."""
    await world.run(world.ann, "contest", roll="d7", channel=channel)
    await world.click(world.bob, "Roll", world.last(channel=channel))


async def test_a_players_rolls_are_found_however_many_others_follow(world, monkeypatch):
    monkeypatch.setattr(history, "MOST_SEARCHED", 10)
    monkeypatch.setattr(luck, "MOST_COUNTED", 12)
    monkeypatch.setattr("bot.store.scanning._BATCH", 3)
    await thrown_for_ann(world, world.other_channel)
    for number in range(5):
        await thrown_for_ann(world)
        await roll_numbers(world, world.ann, [100 + number])
    await roll_numbers(world, world.bob, range(200, 213))

    def hers():
        return [total for total in totals(world.last(world.bob)) if total >= 100]

    await world.run(world.bob, "history", player=world.ann)
    assert hers() == [101, 102, 103, 104]
    await world.click(world.bob, "◀ Older")
    assert hers() == [100]
    assert len(totals(world.last(world.bob))) == 3
    await world.click(world.bob, "Newer ▶")
    assert hers() == [101, 102, 103, 104]
    assert "6 throws" in await world.say(world.ann, "luck")
    assert "5 throws" in await world.say(world.bob, "luck", player=world.ann)


async def test_the_index_of_throws_for_others_goes_with_its_rolls(world):
    await thrown_for_ann(world)
    await world.run(world.ann, "history")
    assert count(world.database, "thrown_for") == 1
    await expiry.expire(world.bot.services.database, 2**40)
    assert count(world.database, "thrown_for") == 0


async def test_someone_who_has_had_their_data_deleted_leaves_that_index(world):
    await thrown_for_ann(world)
    await erase(world.bot.services, world.ann.id, ["ann"], None)
    assert (count(world.database, "rolls"), count(world.database, "thrown_for")) == (1, 0)
