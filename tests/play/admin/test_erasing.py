"""`/privacy delete` takes one person out of other people's games, which go on."""

import pytest

from bot.core.message import msg
from bot.play.admin import erasing
from bot.play.admin.anonymity import Leaver, play_without
from bot.play.characters import ledger
from bot.play.context import Caller
from bot.rules.procedures.lines import Menu, Option, Prompt, Say
from bot.sheets.changing.changes import Append
from bot.sheets.sheet import Entry
from bot.store.plays import Play
from bot.store.upkeep import backups
from tests.hosting.stored import assert_sound, count, query
from tests.world import text


@pytest.fixture
async def table(world):
    """All that is Zelda's has `zel` in it."""
    world.zelda = world.guild.add_member(world.env.create_user("zelda"))
    await world.name_gm()
    await world.make(world.bob, "Brand", "2d6", "STR 2")
    return world


async def leave(world):
    await world.run(world.zelda, "privacy delete")
    assert "has been deleted. `" in text(await world.click(world.zelda, "Delete everything"))
    assert_sound(world.database)
    backups.make(world.database, world.database.with_name("later.sqlite3"))
    stored = b"".join(file.read_bytes() for file in world.database.parent.iterdir()).lower()
    for trace in (b"zel", str(world.zelda.id).encode(), world.zelda.id.to_bytes(8).lower()):
        assert trace not in stored


@pytest.mark.parametrize("has_rolled", [False, True])
@pytest.mark.parametrize("has_sheet", [False, True])
async def test_an_ask_goes_on_without_them(table, has_rolled, has_sheet):
    if has_sheet:
        await table.make(table.zelda, "Zelig", "2d6")
    await table.run(table.gm, "ask", roll="d1", target="1", players=f"{table.zelda.mention} Brand")
    asked = table.last()
    if has_rolled:
        await table.click(table.zelda, "Roll", asked)
    await leave(table)
    rolled = 1 + has_rolled
    await table.click(table.bob, "Roll", asked)
    assert f"**{rolled} of {rolled}** succeeded" in text(table.last())


async def test_an_open_contest_can_be_taken_up_and_a_finished_one_loses_the_name(table):
    await table.make(table.zelda, "Zelig", "2d6", "STR 1, Zeal 2")
    await table.run(table.bob, "contest", roll="d1+5", opponent="Zelig", against="d1+str")
    await table.click(table.zelda, "Roll", table.last())
    await table.run(table.bob, "contest", roll="d1+5", opponent="Zelig", against="d1")
    waiting = table.last()
    await table.run(table.zelda, "sheet rename", name="Zeller")
    await leave(table)
    assert "**Brand** wins by **5**" in text(await table.click(table.ann, "Roll", waiting))


async def test_a_contest_forgets_who_could_follow_up_its_other_side(table):
    table.dice.load(2, 3)
    await table.run(table.ann, "contest", roll="yze 1", player=table.zelda)
    await table.click(table.zelda, "Roll", table.last())
    table.dice.load(4)
    await table.click(table.ann, "Push", table.last())
    await leave(table)


async def test_their_waiting_blow_can_be_applied_and_the_log_loses_their_names(table):
    await table.make(table.zelda, "Zelig", "2d6", "STR 1")
    await table.run(table.zelda, "item", name="Zelblade", properties="damage 3")
    blows = []
    for _ in range(2):
        table.dice.load(6, 5, 1, 2)
        await table.run(table.zelda, "2d6 attack", target="Brand", weapon="Zelblade")
        if "Apply" not in str(table.last().components):
            await table.click(table.bob, "Defend", table.last())
        blows.append(table.last())
    await table.click(table.bob, "Apply", blows[0])
    await table.run(table.bob, "undo")
    assert "Zelig" in await table.say(table.bob, "sheet log")
    await leave(table)
    assert "**10/10**" in await table.card(table.bob)
    await table.click(table.bob, "Apply", blows[1])
    assert "**10/10**" not in await table.card(table.bob)


async def test_settings_macros_mentions_and_claims_forget_them(table):
    await table.run(table.admin, "setup gm", who=table.zelda)
    await table.run(table.zelda, "macro save", name="zelzap", expression="d4 # zel", scope="player")
    await table.run(table.zelda, "fight start", order="zelzap", characters="Brand")
    await table.run(table.zelda, "2d6 xp award", amount=3, character="Brand", reason="zel's tale")
    await table.make(table.zelda, "Taken", "2d6")
    await table.run(table.gm, "sheet give", character="Taken", player=table.ann)
    await table.make(table.zelda, "Zelig", "2d6")
    for scope in ("player", "character"):
        saluting = f"d4 # for {table.zelda.mention}"
        await table.run(table.bob, "macro save", name=scope, expression=saluting, scope=scope)
    bobs = await table.bot.services.context_for(Caller(table.guild.id, 1, 1, table.bob.id, "bob"))
    await ledger.commit(bobs, "Pact", [Append(1, Entry("effect", "Laid", text="Zelig: Spark"))])
    await table.run(table.gm, "clock", name=f"Hunt for {table.zelda.mention}", size=4)
    await leave(table)
    assert "Hunt for someone" in await table.say(table.gm, "clock")
    assert "someone: Spark" in await table.card(table.bob)
    assert "Brand" in await table.say(table.bob, "fight show")
    assert "for someone" in await table.say(table.bob, "roll", expression="player")
    assert count(table.database, "claims") == 0


@pytest.mark.parametrize("has_a_namesake", [False, True])
async def test_a_taken_character_goes_back_to_its_owner(table, has_a_namesake):
    await table.run(table.gm, "sheet give", character="Brand", player=table.zelda)
    await table.run(table.zelda, "damage", amount="1", character="Brand")
    if has_a_namesake:
        await table.make(table.bob, "Brand", "freeform")
    assert "Brand" not in await table.say(table.zelda, "privacy delete")
    await leave(table)
    if has_a_namesake:
        await table.run(table.bob, "sheet rename", name="Second")
        await table.run(table.bob, "sheet restore")
    assert "HP 9 → **10/10**" in await table.say(table.bob, "heal", amount="1", character="Brand")
    assert count(table.database, "claims") == 0


def test_a_menu_of_targets_stops_offering_their_characters():
    def offering(*names):
        options = tuple(Option(str(id), name) for id, name in enumerate(names, 1))
        menu = Menu("target", "Whom?", options, adds_target=True)
        return Play(7, prompt=Prompt(Say("Pick one."), menus=(menu,)))

    leaver = Leaver(8, ["Zelig"], sheets=[2])
    assert play_without(offering("Brand", "Zelig"), leaver, {}) == offering("Brand")
    assert play_without(offering("Zelig"), Leaver(8, ["Zelig"], sheets=[1]), {}).prompt is None


@pytest.mark.parametrize(
    "title",
    [
        "Brand trips Zelig",
        msg("{who} trips {whom}", who="Brand", whom=[msg("{name}", name="Zelig")]),
    ],
    ids=["text", "message"],
)
async def test_their_names_leave_other_peoples_titles(table, title):
    await table.make(table.zelda, "Zelig", "2d6")
    bobs = await table.bot.services.context_for(Caller(table.guild.id, 1, 1, table.bob.id, "bob"))
    await ledger.commit(bobs, title, [Append(1, Entry("effect", "Smug"))])
    assert "Brand trips Zelig: + Smug" in await table.say(table.bob, "sheet log")
    await leave(table)
    assert "Brand trips someone: + Smug" in await table.say(table.bob, "sheet log")


async def test_other_peoples_names_and_titles_are_left_alone(table):
    for name in ("Brand", "Damage", "Old"):
        await table.make(table.zelda, name, "freeform")
    await table.make(table.ann, "Old Tom", "2d6")
    await table.run(table.bob, "damage", amount="1")
    await table.run(table.bob, "contest", roll="d6", opponent="Old Tom")
    kept = "SELECT title FROM deeds WHERE user = ?1 UNION ALL SELECT data FROM plays"
    before = query(table.database, kept, table.bob.id)
    await leave(table)
    assert query(table.database, kept, table.bob.id) == before


async def test_a_throw_for_someone_under_anothers_click_forgets_them(world):
    world.dice.load(6, 6, 1, 1)
    await world.run(world.ann, "contest", roll="2d6", player=world.bob)
    await world.click(world.bob, "Roll")
    assert "for **ann**" in await world.say(world.bob, "history", player=world.ann)
    await erasing.erase(world.bot.services, world.ann.id, ["ann"], None)
    assert "None that" in await world.say(world.bob, "history", player=world.ann)
    shown = await world.say(world.bob, "history")
    assert "vs bob" in shown
    assert "ann" not in shown
