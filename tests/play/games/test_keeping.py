"""A server's own games: who may change them, and what is stored."""

import gc
import json
import weakref

import pytest

from bot.play.games import keeping
from bot.store import games
from tests.hosting.stored import count, query
from tests.play.games.support import SAGA, bring, preview
from tests.play.tables.support import file_of
from tests.world import controls, text


async def test_a_game_is_saved_only_after_its_preview(world):
    shown = text(await preview(world, SAGA))
    for part in ("**Saga** · `saga`", "Stats: Might, Wits", "triumph, success, setback"):
        assert part in shown
    assert count(world.database, "games") == 0
    await world.click(world.admin, "Cancel")
    assert "`saga`" not in await world.say(world.ann, "game list")

    await bring(world, "\ufeff" + SAGA.replace("\n", "\r\n"))
    await world.restart()
    assert "`saga` Saga" in await world.say(world.ann, "game list")
    world.dice.load(6, 5)
    assert "triumph" in (await world.say(world.ann, "roll", expression="saga +1 vs 8")).lower()


async def test_every_command_that_takes_a_game_offers_it(world):
    await bring(world, SAGA + '[pages]\nFeuds = "Blood calls for blood."')
    for command in (
        "setup game",
        "sheet new",
        "npc add",
        "sheet move",
        "sheet import",
        "game show",
    ):
        assert (await world.suggest(world.ann, command, "game"))[0] == "saga"
        assert await world.suggest(world.ann, command, "game", "cthul") == ["coc"]
    assert await world.suggest(world.ann, "game remove", "game") == ["saga"]
    assert "default" in await world.suggest(world.admin, "setup game", "game")
    assert await world.suggest(world.ann, "help", "game", "sag") == ["saga"]
    assert "game:saga" in await world.say(world.ann, "help", game="saga")
    assert "not a game I know" in await world.say(world.admin, "setup game", game="sage")
    assert "**Saga**" in await world.say(world.admin, "setup game", game="SAGA")
    assert "saga" in await world.say(world.ann, "help")
    assert "Blood calls for blood" in await world.say(world.ann, "rules", topic="feuds")


async def test_the_longest_names_fit_discords_menus(world):
    pages = "".join(f'{letter * 40} = "A feud."\n' for letter in "ab")
    await bring(world, SAGA.replace("Saga", "S" * 60) + "[pages]\n" + pages)
    await world.run(world.ann, "rules", topic="feud")
    assert "A feud" in text(await world.pick(world.ann, "bbb"))
    assert await world.suggest(world.ann, "rules", "topic", "aaa")


async def test_a_shipped_game_is_exported_changed_and_comes_back(world):
    file = await file_of(await world.run(world.ann, "game export", game="pbta"))
    shown = await bring(world, file.replace(b"total >= 10", b"total >= 11"))
    assert "stand in for my own" in shown
    world.dice.load(5, 5)
    assert "weak hit" in (await world.say(world.ann, "roll", expression="pbta +0")).lower()
    assert "is back" in await world.say(world.admin, "game remove", game="pbta")
    world.dice.load(5, 5)
    assert "strong hit" in (await world.say(world.ann, "roll", expression="pbta +0")).lower()
    assert "cannot be removed" in await world.say(world.admin, "game remove", game="pbta")
    assert "has no file" in await world.say(world.ann, "game export", game="2d6")


async def test_who_may_change_a_game(world):
    for command, options in (
        ("game import", {"file": ("a.toml", SAGA.encode())}),
        ("game new", {"name": "Mine", "roll": "d20+$1"}),
        ("game remove", {"game": "saga"}),
    ):
        assert "for its GMs" in await world.say(world.ann, command, **options)
    await world.run(world.admin, "setup gm", who=world.gm, scope="channel")
    other = {"channel": world.other_channel}
    await world.run(world.admin, "setup gm", who=world.bob, scope="channel", **other)
    await bring(world, SAGA, world.gm)
    assert "only its GM" in text(await preview(world, SAGA, world.bob, **other))
    assert "only its GM" in await world.say(world.bob, "game remove", game="saga", **other)
    ((deed,),) = query(world.database, "SELECT max(id) FROM deeds")
    assert "only its GM" in await world.say(world.ann, "undo", change=f"#{deed}")
    assert "whole server" in text(await preview(world, SAGA.replace("saga", "dnd"), world.gm))

    await preview(world, SAGA, world.gm)
    shown = world.last(world.gm)
    await world.run(world.admin, "setup gm", who=world.gm, scope="channel", remove=True)
    assert "for its GMs" in text(await world.click(world.gm, "Replace it", shown))
    assert count(world.database, "games") == 1


async def test_a_preview_of_a_game_that_has_since_changed_saves_nothing(world):
    await preview(world, SAGA)
    stale = world.last(world.admin)
    await bring(world, SAGA.replace("Saga", "Newer"))
    assert "changed meanwhile" in text(await world.click(world.admin, "Add it", stale))
    assert count(world.database, "games") == 1


async def test_import_new_and_remove_are_undone_and_redone(world):
    async def title():
        return (await world.say(world.ann, "game show", game="saga")).split("·")[0].strip()

    await world.run(world.admin, "game new", name="SAGA", roll="d20+$1")
    await bring(world, SAGA)
    await world.run(world.admin, "game remove", game="saga")
    for expected in ("**Saga**", "**SAGA**"):
        await world.run(world.admin, "undo")
        assert await title() == expected
    await world.run(world.admin, "undo")
    assert "not a game I know" in await title()
    await world.click(world.admin, "Redo")
    await world.restart()
    assert await title() == "**SAGA**"


async def test_another_server_has_none_of_it(world):
    await bring(world, SAGA)
    await world.populate(world.env)
    assert "saga" not in await world.say(world.ann, "game list")
    assert "not a game I know" in await world.say(world.admin, "game export", game="saga")
    assert "saga" not in await world.suggest(world.ann, "sheet new", "game")
    assert "🎲" not in await world.say(world.ann, "roll", expression="saga +1")
    database = world.bot.services.database
    assert await games.catalogue(database.read(world.guild.id)) is database.shipped


async def test_limits_on_games_and_their_old_versions(world, monkeypatch):
    monkeypatch.setattr(keeping, "MAX_GAMES", 2)
    monkeypatch.setattr(games, "MOST_RETIRED", 2)
    for name in ("One", "Two"):
        await world.run(world.admin, "game new", name=name, roll="d6+$1")
    assert "Remove one first" in text(await preview(world, SAGA))
    for number in range(4):
        await bring(world, SAGA.replace("saga", "two") + f"# {number}")
    assert count(world.database, "games") == 4
    assert "up to 100,000 bytes" in text(await preview(world, SAGA + "#" * 100_000))
    monkeypatch.setattr(keeping, "MAX_WEIGHT", len(SAGA))
    assert "Remove one first" in text(await preview(world, SAGA.replace("saga", "one")))


async def test_a_change_that_fails_half_way_leaves_the_games_as_they_were(world, monkeypatch):
    async def fail(*_):
        raise keeping.Refusal("No.")

    await bring(world, SAGA)
    await world.make(world.ann, "Edda", "saga", "Might 16")
    card = await world.card(world.ann)
    monkeypatch.setattr(keeping.ledger, "record_setting", fail)
    assert await world.say(world.admin, "game remove", game="saga") == "No."
    assert await world.card(world.ann) == card


async def test_only_the_cache_keeps_a_game_in_memory(world):
    await bring(world, SAGA)
    await world.make(world.ann, "Edda", "saga", "Might 16")
    await world.run(world.ann, "damage", amount="1")
    for command, options in (("roll", {"expression": "d6"}), ("rules", {}), ("sheet export", {})):
        await world.run(world.ann, command, **options)
    database = world.bot.services.database
    game = weakref.ref((await games.catalogue(database.read(world.guild.id)))["saga"])
    database.cache.clear()
    await world.run(world.bob, "privacy export")  # The worker holds on to its last job.
    gc.collect()
    assert game() is None


async def test_a_stored_file_that_no_longer_reads_can_be_exported_and_mended(world):
    await bring(world, SAGA)
    await world.make(world.ann, "Edda", "saga", "Might 16")
    query(world.database, "UPDATE games SET text = 'unheard = 1' || char(10) || text")
    await world.restart()
    assert "`saga` can no longer be read" in await world.say(world.ann, "game list")
    assert "Might **16**" in await world.card(world.ann)
    file = await file_of(await world.run(world.admin, "game export", game="saga"))
    await bring(world, file.partition(b"\n")[2])
    assert "HP **11/11**" in await world.card(world.ann)


async def test_a_game_outlasts_its_author_without_a_trace_of_them(world):
    await world.name_gm()
    id = world.users["gm"].id
    await bring(world, SAGA + "# First draft", world.gm)
    await bring(world, f'credit = "By <@{id}>"\n{SAGA}', world.gm)
    exported = json.loads(await file_of(await world.run(world.gm, "privacy export")))
    assert [each["in_use"] for each in exported["places"][-1]["games"]] == [False, True]

    await world.run(world.gm, "privacy delete")
    button = next(it for it in controls(world.last(world.gm)) if "forget" in it["custom_id"])
    await world.gm.click(world.last(world.gm), custom_id=button["custom_id"])
    assert query(world.database, "SELECT author, retired FROM games") == [(0, 0)]
    assert "By someone" in await world.say(world.ann, "game show", game="saga")


async def test_a_game_from_a_roll_and_a_sheet(world):
    values = "Stealth 3, Might 2, Attack = Might+2, Blade = 1d8+Might, HP 7/12, Class: Thief"
    await world.make(world.ann, "Tam", "freeform", values)
    refused = await world.say(world.ann, "roll", expression="stealth vs 15")
    assert "nothing would be rolled" in refused
    assert "`/game new`" in refused

    said = await world.say(world.admin, "game new", name="Grim Tales", roll="d20+$1", like="Tam")
    assert "/roll grimtales" in said
    await world.run(world.ann, "sheet move", game="Grim Tales")
    assert "HP **7/12**" in await world.card(world.ann)
    await world.make(world.bob, "Bo", "grimtales", "Might 4")
    for who, roll, total in ((world.ann, "stealth", 15), (world.bob, "attack", 18)):
        world.dice.load(12)
        assert f"**{total}**" in await world.say(who, "roll", expression=f"{roll} vs 15")


@pytest.mark.parametrize(
    ("roll", "outcomes", "faces", "typed", "verdict"),
    [
        ("2d6+$1", "10+ Hit; 7-9 Weak hit; else Miss", (3, 4), "1", "weak hit"),
        ("d100 <= $1", "", (41,), "40", "failure"),
        ("($1)d6>=5", "", (5, 6, 1), "3 vs 2", "success"),
    ],
)
async def test_each_suggested_roll_makes_a_game(world, roll, outcomes, faces, typed, verdict):
    options = {"outcomes": outcomes} if outcomes else {}
    said = await world.say(world.admin, "game new", name='Mörk "B"', roll=roll, **options)
    assert said.startswith("Saved"), said
    world.dice.load(*faces)
    assert verdict in (await world.say(world.ann, "roll", expression=f"morkb {typed}")).lower()


async def test_what_is_wrong_with_a_new_game_is_named(world):
    await world.name_gm()
    await world.make_npc("Ogre", "freeform", "Zugzwang 3")
    for options, why in (
        ({"roll": "d20"}, "Put `$1`"),
        ({"roll": "d20+$1+luck"}, "In `roll`: `luck` is not"),
        ({"outcomes": "good"}, "In `outcomes`: I can't read `good`"),
        ({"name": "d20"}, "becomes the word"),
        ({"name": "Bodgers"}, "becomes the word"),
        ({"like": "Ogre"}, "Ogre is hidden"),
    ):
        said = await world.say(world.gm, "game new", **{"name": "Mine", "roll": "d6+$1"} | options)
        assert why in said
    assert count(world.database, "games") == 0
