"""Rolling on tables, who may see and change them, and undo."""

import csv
import io
import json

import pytest

from bot.rules.tables.rows import make_table
from bot.store.tables import MOST_RETIRED
from tests.hosting.stored import count
from tests.play.admin.test_erasing import leave
from tests.play.tables.support import add, answers, file_of
from tests.shipped import GAMES
from tests.world import labels, text


@pytest.fixture
async def world(world):
    await world.name_gm()
    await add(world, "Gems", "a ruby; an opal")
    await add(world, "Loot", "1-3 Rats; 4-6 [[2d6]] gold and [[table gems]]")
    return world


GOLD = "**ann** · Loot\n`d6` [5] → **7 gold and an opal**\n-# `2d6` [3, 4] = 7 · Gems `d2` [2]"


async def test_every_route_rolls_the_same(world):
    for command, options in (
        ("table roll", {"name": "loot"}),
        ("roll", {"expression": "Table LOOT"}),
    ):
        world.dice.load(5, 3, 4, 2)
        assert await world.say(world.ann, command, **options) == GOLD
    for content in ("I open it: [[table loot]]", "/roll table loot"):
        world.dice.load(5, 3, 4, 2)
        assert await answers(world, content) == [GOLD]
    world.dice.load(5, 3, 4, 2)
    message = await world.bob.send(world.channel, "table loot")
    assert text(await world.ann.context_menu(world.channel, "Roll this", message)) == GOLD
    entered = await world.say(world.ann, "roll", expression="table loot", faces="5 3 4 2")
    assert entered == GOLD + "\n-# faces entered by hand"


async def test_several_in_a_message_with_dice_and_again(world):
    world.dice.load(9, 1, 2, 1)
    (reply,) = await answers(world, "[[2x table gems # the box]] [[d20]] [[table loot]]")
    assert reply == (
        "**ann**\n`d20` [9] = **9**\n*Gems · the box*\n`d2` [1] → **a ruby**\n"
        "`d2` [2] → **an opal**\n*Loot*\n`d6` [1] → **Rats**"
    )
    await world.restart()
    world.dice.load(9, 1, 2, 1)
    assert text(await world.click(world.bob, "Roll again")) == reply.replace("ann", "bob")


async def test_dice_are_drawn_as_the_table_says(world):
    await add(world, "omen", "11-36 Low; 41-66 [[d2x table gems]]")
    world.dice.load(3, 6, 4, 1, 2, 2, 1)
    said = await world.say(world.ann, "table roll", name="omen", count=2)
    assert "`d66` [3, 6] = 36 → **Low**\n`d66` [4, 1] = 41 → **an opal, a ruby**" in said


async def test_brackets_without_such_a_table_stay_silent(world):
    assert await answers(world, "[[Table manners]] [[table lot]] [[the table loot]]") == []
    assert "Did you mean `Loot`" in await world.say(world.ann, "roll", expression="table lot")
    assert "can't use `+2` after `Loot`" in (await answers(world, "[[table loot +2]]"))[0]
    assert await world.suggest(world.ann, "roll", "expression", "table l") == [
        "table l",
        "table Loot",
    ]


async def test_a_sheets_name_or_a_macro_wins(world):
    await world.make(world.ann, "Raven", "freeform", "Table Gems 3")
    await world.run(world.ann, "macro save", name="table loot", expression="d1+41")
    (reply,) = await answers(world, "[[table loot]] [[table gems]]")
    assert "= **42**" in reply
    assert "= **3**" in reply
    world.dice.load(1, 2)
    assert "Rats" in await world.say(world.ann, "table roll", name="loot")
    assert "Rats" in text(await world.click(world.ann, "Roll again"))


async def test_a_games_tables_stand_behind_the_servers(world, monkeypatch):
    def give(game, **tables):
        made = {name: make_table(name, [row]) for name, row in tables.items()}
        monkeypatch.setattr(GAMES[game], "tables", made)

    give("2d6", gems="glass", omen="a crow", weather="[[table omen]] in the rain")
    give("freeform", omen="an owl", luck="[[table gems]]")
    await world.make(world.ann, "Raven", "freeform")
    assert "an owl" in await world.say(world.ann, "table roll", name="omen")
    assert "no table" in await world.say(world.bob, "table roll", name="omen")
    await world.run(world.admin, "setup game", game="2d6")
    assert "a crow in the rain" in (await answers(world, "[[table weather]]"))[0]
    world.dice.load(1, 1)
    assert "a ruby" in await world.say(world.ann, "table roll", name="luck")
    assert "a crow" in await world.say(world.ann, "table show", name="omen")
    assert "**omen** · from the game" in await world.say(world.ann, "table list")
    assert "cannot be removed" in await world.say(world.gm, "table remove", name="omen")
    assert "this channel's GM" in await world.say(world.ann, "table add", name="omen", rows="a; b")


async def test_a_row_is_only_text(world):
    await add(world, "odd", f"@everyone <@{world.bob.id}> {{0}} {{who}} %s ||x|| [a](https://b.c)")
    result = await world.run(world.ann, "table roll", name="odd")
    assert r"{0} {who} %s \|\|x\|\| \[a\]" in text(result)
    assert "@everyone" not in text(result)
    assert not world.pinged_by(world.last())


@pytest.mark.parametrize("to", ["me", "gm", "blind"])
async def test_a_secret_roll_is_seen_as_any_other_is(world, to):
    world.dice.load(2)
    said = await world.say(world.ann, "table roll", name="gems", to=to)
    assert ("opal" in said) == (to != "blind")
    public = "".join(map(text, world.channel.history(viewer=world.bob)))
    assert "opal" not in public
    assert "Gems" not in public
    for actor, sees in ((world.ann, to != "blind"), (world.gm, to != "me"), (world.bob, False)):
        assert ("opal" in await world.say(actor, "history")) == sees
    exported = await file_of(await world.run(world.ann, "privacy export"))
    assert (b"opal" in exported) == (to != "blind")


async def test_words_for_secrecy_unless_they_are_the_tables_name(world):
    await add(world, "family secret", "a twin")
    assert "a twin" in (await answers(world, "[[table family secret]]"))[0]
    for typed in ("table gems secret", "secret 2x table gems # box", "table family secret, to gm"):
        assert await answers(world, f"[[{typed}]]") == ["**ann** rolled in secret, for the GM."]
    assert "cannot be private" in (await answers(world, "[[table gems to:me]]"))[0]
    assert (await answers(world, "||[[table gems]]||"))[0].startswith("||")


async def test_history_exports_each_row(world):
    world.dice.load(5, 3, 4, 2, 1)
    await world.run(world.ann, "table roll", name="loot", count=2)
    await world.run(world.ann, "history")
    exported = await world.click(world.ann, "Export")
    assert text(exported) == "2 rolls."
    rows = csv.DictReader(io.StringIO((await file_of(exported)).decode("utf-8-sig")))
    assert [(r["comment"], r["roll"], r["total"], r["outcome"], r["opponent"]) for r in rows] == [
        ("Loot", "d6", "5", "7 gold and an opal", ""),
        ("Loot", "d6", "1", "Rats", ""),
    ]


async def test_a_cycle_is_named_however_it_came_about(world):
    said = await world.say(world.gm, "table add", name="gems", rows="[[table loot]]; b")
    assert "`gems` → `Loot` → `gems`" in said
    assert "a ruby" in await world.say(world.gm, "table show", name="gems")

    removed = (await world.run(world.gm, "table remove", name="loot")).response
    await add(world, "gems", "[[table loot]]; b")
    await world.click(world.gm, "Undo", removed)
    assert "`Loot` → `gems` → `Loot`" in await world.say(world.ann, "table roll", name="loot")


async def test_a_missing_table_is_named_only_to_those_who_may_read_the_row(world):
    assert "table for `vampire`" in await add(world, "crypt", "dust; [[table vampire]]")
    assert "`vampire`" in await world.say(world.gm, "table roll", name="crypt")
    told = [
        await world.say(world.ann, "table roll", name="crypt"),
        await add(world, "spy", "[[table crypt]]", world.ann),
        await world.say(world.ann, "table show", name="spy"),
        await world.say(world.ann, "table roll", name="spy"),
    ]
    await world.gm.send(world.channel, "[[table crypt]]")
    for said in (*told, text(world.last())):
        assert "does not exist" in said
        assert "vampire" not in said


async def test_depth_work_and_output_are_bounded(world):
    await add(world, "t1", "end")
    for depth in range(2, 11):
        await add(world, f"t{depth}", f"[[table t{depth - 1}]]")
    assert "**end**" in await world.say(world.ann, "table roll", name="t10")
    assert "10 deep" in await world.say(world.gm, "table add", name="t11", rows="[[table t10]]")
    for rows, times, why in (
        ("[[100x table t9]]", 1, "more than 500 rolls"),
        ("[[9000d6]]", 2, "10,000 dice"),
        ("x" * 500, 21, "10,000 characters"),
    ):
        await add(world, "big", rows)
        assert why in await world.say(world.ann, "table roll", name="big", count=times)
    result = await world.run(world.ann, "table roll", name="big", count=20)
    assert (await file_of(result)).count(b"x" * 500) == 20
    assert "20 rolls: see **Export**" in await world.say(world.ann, "history")
    for times in (0, 101):
        assert "1 to 100" in await world.say(world.ann, "roll", expression=f"{times}x table t1")


async def test_rows_are_for_their_maker_and_its_gm(world):
    added = await world.run(world.ann, "table add", name="mine", rows="a wren; a lark")
    assert added.response.ephemeral
    await world.run(
        world.admin, "setup gm", who=world.bob, scope="channel", channel=world.other_channel
    )
    for actor, sees in ((world.ann, True), (world.gm, True), (world.bob, False)):
        shown = await world.run(actor, "table show", name="mine", channel=world.other_channel)
        assert shown.response.ephemeral
        assert ("wren" in text(shown)) == sees
    assert "Choose another name" in await world.say(world.bob, "table add", name="MINE", rows="a")
    assert "Only <@" in await world.say(world.bob, "table remove", name="mine")
    assert "for its maker" in await world.say(world.bob, "deck new", name="peek", table="mine")
    await add(world, "mine", "a trap; a pit")
    assert "trap" not in await world.say(world.ann, "table show", name="mine")


async def test_nothing_crosses_to_another_server(world):
    guild = world.env.create_guild("Elsewhere")
    channel, gm = guild.create_text_channel("table"), guild.add_member(world.users["gm"])
    for command in ("table roll", "table show", "table remove"):
        assert "no table called" in text(await gm.slash(channel, command, name="loot"))


async def test_replacing_and_removing_can_be_undone_in_order(world):
    replaced = (await world.run(world.gm, "table add", name="gems", rows="jet; jade")).response
    assert "still named in `Loot`" in await world.say(world.gm, "table remove", name="gems")
    assert "in the way" in text(await world.click(world.gm, "Undo", replaced))
    assert "Only <@" in await world.say(world.ann, "undo", change="#5")
    await world.restart()
    assert "`gems` is back" in await world.say(world.gm, "undo")
    assert "jade" in await world.say(world.gm, "table show", name="gems")
    undone = await world.run(world.gm, "undo")
    assert "Redo" in labels(undone.response)
    assert "a ruby" in await world.say(world.gm, "table show", name="gems")
    await world.click(world.gm, "Redo", undone.response)
    assert "jade" in await world.say(world.gm, "table show", name="gems")


async def test_earlier_versions_and_tables_are_bounded(world, monkeypatch):
    first = (await world.run(world.ann, "table add", name="mine", rows="a; b")).response
    for number in range(MOST_RETIRED + 1):
        await add(world, "mine", f"version {number}", world.ann)
    assert count(world.database, "tables_and_decks WHERE name = 'mine'") == MOST_RETIRED + 1
    assert "no longer in the journal" in text(await world.click(world.ann, "Undo", first))
    monkeypatch.setattr("bot.play.tables.keeping.MAX_A_PLAYER", 1)
    assert "Remove some" in await world.say(world.ann, "table add", name="more", rows="a; b")
    assert "more" not in await world.say(world.ann, "table list")


async def test_privacy_exports_and_deletes_them(world):
    zelda = world.zelda = world.guild.add_member(world.env.create_user("zelda"))
    await add(world, "zels", "old zel; older zel", zelda)
    await add(world, "zels", "1-3 new zel; 4 newer zel", zelda)
    await world.run(zelda, "deck new", name="zeldeck", table="zels")
    await world.run(world.gm, "table remove", name="zels")
    await add(world, "friends", f"<@{zelda.id}>")
    await world.run(world.ann, "table roll", name="friends")
    await world.run(world.gm, "deck new", name="poker")
    await world.run(zelda, "deck draw", name="poker")

    (place,) = json.loads(await file_of(await world.run(zelda, "privacy export")))["places"]
    assert [each["rows"] for each in place["tables"]] == [
        ["old zel", "older zel"],
        ["d4", "1-3: new zel", "4: newer zel"],
    ]
    assert place["decks"] == [
        {"name": "zeldeck", "in_use": True, "cards": ["new zel", "newer zel"]}
    ]
    assert "51 cards left" in place["rolls"][0]["result"]

    await leave(world)
    assert "**someone**" in await world.say(world.ann, "table roll", name="friends")
    assert "51 of 52" in await world.say(world.ann, "deck show", name="poker")
