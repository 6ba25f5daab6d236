import pytest

from tests.play.characters.test_sheet_files import answer, bring, names, take
from tests.world import labels, text

RAVEN = "Name,Game,Might,HP,Gold,Gear\nRaven,freeform,{},{},{},{}\n"
LEVELLED = RAVEN.format(3, "14 of 14", 5, "Sword")


@pytest.fixture
async def table(world):
    await world.name_gm()
    return world


def party(*players, column="Name,Player,Game,STR"):
    rows = (
        {"Name": name, "Player": player, "Game": "2d6", "STR": "1"}
        for name, player in zip(("Ada", "Ben", "Cy"), players, strict=False)
    )
    return "\n".join([column, *(",".join(row[key] for key in column.split(",")) for row in rows)])


async def preview(world, actor, content):
    return answer(await world.run(actor, "sheet import", file=("a.csv", content.encode())))


async def press(world, actor, label, message):
    return text(await world.click(actor, label, message))


@pytest.mark.parametrize("column", ["Name,Player,Game,STR", "Player,Name,Game,STR"])
@pytest.mark.parametrize("written", ["<@{id}>", "{id}", "@ann_42", "ANN_42", "Annie B"])
async def test_a_player_gets_their_character(table, written, column):
    annie = table.guild.add_member(table.env.create_user("ann_42"), nick="Annie B")
    await table.env.settle()
    await bring(table, table.gm, party(written.format(id=annie.id), "bob", column=column), "a.csv")
    assert (await names(table, annie), await names(table, table.bob)) == (["Ada"], ["Ben"])
    assert "Player" not in await table.card(annie)
    assert "Ada" in await table.say(table.ann, "party")
    await table.run(table.gm, "undo")
    assert await names(table, annie) == []
    assert "Ada" not in await table.say(table.ann, "party")


async def test_an_unknown_or_ambiguous_player_loses_nothing(table):
    table.guild.add_member(table.env.create_user("other"), nick="Ann")
    await table.env.settle()
    said = await bring(table, table.gm, party("Ann", "zed", "bo"), "a.csv")
    assert "`Ann` could be several" in said
    assert "no member called `zed`" in said
    assert await names(table, table.gm) == ["Ada", "Ben", "Cy"]
    assert "zed" in await table.card(table.gm, "Ben")
    await press(table, table.gm, "Apply", await preview(table, table.gm, party("@ann", "bob")))
    assert (await names(table, table.ann), await names(table, table.gm)) == (["Ada"], ["Cy"])
    assert "Ben" in await table.say(table.ann, "party")
    await table.run(table.gm, "undo")
    assert await names(table, table.gm) == ["Ada", "Ben", "Cy"]


async def test_a_gms_own_namesake_is_not_handed_out(table):
    await table.make(table.gm, "Ada", "2d6", "STR 4")
    await bring(table, table.gm, party("ann"), "a.csv")
    assert await names(table, table.gm) == await names(table, table.ann) == ["Ada"]


async def test_only_a_gm_hands_out_or_updates_and_only_at_their_table(table):
    assert "Only this channel's GM" in await bring(table, table.ann, party("bob"), "a.csv")
    assert await names(table, table.bob) == []
    await table.run(
        table.admin, "setup gm", who=table.bob, scope="channel", channel=table.other_channel
    )
    file = party("ann").replace(",1", ",4")
    said = await bring(table, table.bob, file, "a.csv", channel=table.other_channel)
    assert "not at this table" in said
    assert b"STR: 1" in (await take(table, table.ann, character="Ada", format="text"))[1]


@pytest.fixture
async def raven(table):
    await bring(table, table.ann, RAVEN.format(2, "11 of 11", "9 (counter)", "Rope"), "a.csv")
    await table.run(table.ann, "damage", amount="4")
    return table


async def test_an_update_waits_for_apply_keeps_tracks_and_is_one_deed(raven):
    before = await take(raven, raven.ann)
    shown = await preview(raven, raven.ann, LEVELLED + "Wren,freeform,1,,,\n")
    assert all(each in text(shown) for each in ("Might 2 → **3**", "Sword", "**Wren** · new"))
    assert await take(raven, raven.ann) == before
    await press(raven, raven.ann, "Apply", shown)
    now = (await take(raven, raven.ann, character="Raven", format="text"))[1].decode()
    assert all(
        it in now for it in ("Might: 3", "HP: 7 of 14", "Gold: 9 (counter)", "Rope", "Sword")
    )
    assert labels(await preview(raven, raven.ann, LEVELLED)) == []
    await raven.run(raven.ann, "undo")
    assert await names(raven, raven.ann) == ["Raven"]
    assert "7/11" in await raven.card(raven.ann)


async def test_a_stale_preview_is_shown_again_and_not_applied(raven):
    shown = await preview(raven, raven.ann, LEVELLED)
    await raven.run(raven.ann, "sheet set", values="Might 5")
    again = await raven.click(raven.ann, "Apply", shown)
    assert "Might 5 → **3**" in text(again)
    assert "Sword" not in await raven.card(raven.ann)
    await raven.run(raven.ann, "item", name="Torch")
    await press(raven, raven.ann, "Apply", again.response)
    card = await raven.card(raven.ann)
    assert "Sword" in card
    assert "Torch" in card


async def test_a_preview_fails_kindly_after_a_restart(raven, monkeypatch):
    shown = await preview(raven, raven.ann, LEVELLED)
    await raven.restart()
    monkeypatch.setattr("bot.chat.commands.characters.sheet_import._previewed", {})
    assert "attach it again" in await press(raven, raven.ann, "Apply", shown)
    assert "7/11" in await raven.card(raven.ann)


async def test_another_games_character_is_not_updated(raven):
    assert "another game" in await bring(raven, raven.ann, "Name,Game,STR\nRaven,2d6,1", "a.csv")
