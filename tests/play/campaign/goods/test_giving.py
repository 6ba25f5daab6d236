"""`/give` between characters, and who may take it back."""

import re
import time

import pytest

from bot.games.shipped import SHIPPED
from tests.world import text


async def give(world, actor, what, to, **options):
    return await world.say(actor, "give", what=what, to=to, **options)


async def test_a_gift_moves_between_a_value_and_a_counter_and_is_undone_whole(table):
    shown = await give(table, table.ann, "10 gold, 2 torches", "Brand")
    assert "**Raven** gives **Brand** 10 Gold and 2 Torch" in shown
    assert "Gold 50 → **40**" in shown
    assert "Gold 5 → **15**" in shown
    assert not table.last().flags.ephemeral
    await table.restart()
    await table.click(table.ann, "Undo")
    assert "Torch ×5" in await table.card(table.ann)
    brand = await table.card(table.bob)
    assert "Gold **5**" in brand
    assert "Torch" not in brand


@pytest.mark.parametrize("game", SHIPPED.by_key)
async def test_it_works_in_every_game(world, game):
    for actor, name in ((world.ann, "Raven"), (world.bob, "Brand")):
        await world.make(actor, name, game, SHIPPED.by_key[game].declared.sample[1])
    await world.run(world.ann, "sheet set", values='"Gold" 9')
    await world.run(world.ann, "item", name="Dagger")
    await give(world, world.ann, "4 gold, dagger", "Brand")
    assert "Gold 5 → **6**" in await give(world, world.bob, "1 gold, dagger", "Raven")
    assert "Dagger" in await world.card(world.ann)


async def test_nothing_moves_unless_all_of_it_can(table):
    assert "has 5 of `Torch`, and that takes 6" in await give(
        table, table.ann, "10 gold, 3 torch, 3 torches", "Brand"
    )
    for stat in ("1 STR", "1 stealth", "2 HP", "10 XP", "1 EP"):
        assert "cannot be given" in await give(table, table.ann, stat, "Brand")
    assert "has that already" in await give(table, table.ann, "torch", "Raven")
    assert "Only the owner" in await give(table, table.bob, "1 gold", "Brand", character="Raven")
    assert "for this channel's GM" in await give(
        table, table.bob, "1 gold", "Brand", character="nowhere"
    )
    assert "Gold **5**" in await table.card(table.bob)


async def test_gear_keeps_its_numbers_arrives_stowed_and_overwrites_nothing(table):
    await table.run(table.bob, "item", name="Sword", properties="damage 1")
    assert "stowed no" in await give(table, table.ann, "sword", "Brand")
    brand = await table.card(table.bob)
    assert "Sword (damage 1)" in brand
    assert "Sword (2) (damage 2, stowed) – Notched" in brand
    await give(table, table.bob, "Sword (2)", "Raven")
    assert "Sword (damage 2, stowed) – Notched" in await table.card(table.ann)


async def test_a_number_whose_name_is_taken_arrives_as_an_item(table):
    await table.run(table.ann, "track", name="Arrows", change="=30")
    await table.run(table.bob, "sheet set", values="Arrows 12/20")
    await give(table, table.ann, "15 arrows", "Brand")
    brand = await table.card(table.bob)
    assert "**12/20**" in brand
    assert "Arrows ×15" in brand
    assert "Arrows 15 → **20**" in await give(table, table.bob, "5 arrows", "Raven")


async def test_the_party_shares_evenly_and_the_giver_keeps_a_share_and_the_rest(table):
    await table.make(table.admin, "Wren", "freeform")
    shown = await give(table, table.ann, "32 gold, sword", "party")
    assert "Shared among 3: 10 Gold each" in shown
    assert "Gold 50 → **30**" in shown
    assert "still with Raven: 2 Gold and Sword ×1" in shown
    assert "too little" in await give(table, table.ann, "2 gold", "party")


async def test_rolled_loot_is_shared_and_its_remainder_goes_in_the_stash(table):
    table.dice.load(3, 4)
    shown = await give(table, table.gm, "2d6 gp and 2 torches", "party")
    assert "3 Gold and Torch ×1 each" in shown
    assert "in the stash: 1 Gold" in shown
    assert "Torch 5 → **6**" in shown
    assert "Loot" in await table.say(table.ann, "history")
    for stat in ("50 XP", "1 STR", "3 EP"):
        assert "cannot be given" in await give(table, table.gm, stat, "Raven")


async def test_loot_from_a_hidden_npc_never_names_it(table):
    await table.make_npc("Xanthippe", "2d6", "Gold 7351")
    result = await table.run(table.gm, "give", what="20 gold", to="Brand", character="Xanthippe")
    assert result.response.flags.ephemeral
    seen = [text(each) for each in table.channel.history(viewer=table.bob)]
    assert "Gold 5 → **25**" in seen[-1]
    seen.append(await table.say(table.bob, "sheet log"))
    seen.append(await table.say(table.bob, "undo", change=re.search(r"#\d+", seen[-1])[0]))
    assert "Gold 25 → **5**" in seen[-1]
    assert not re.search("Xanthippe|73[35]1", "\n".join(seen))


async def test_a_gift_to_a_hidden_npc_reads_the_same_whatever_it_has(table):
    replies = set()
    for values in ("BOD 1", "Gold 7351", "Gold 3/9", "Gold = BOD+1", "Gold 999999999999"):
        await table.make_npc("Ogre", "2d6", values)
        unmet = await give(table, table.ann, "10 gold", "Ogre")
        assert "no character called" in unmet
        await table.run(table.gm, "2d6 check", skill="Notice", character="Ogre")
        given = await table.run(table.ann, "give", what="10 gold", to="Ogre")
        said = text(given)
        if values == "Gold 7351":
            await table.run(table.gm, "sheet set", values="Gold 2", character="Ogre")
        replies.add(said + await table.say(table.ann, "undo"))
        await table.run(table.ann, "sheet set", values="Gold 50")
        await table.run(table.gm, "npc remove", character="Ogre")
    (reply,) = replies
    assert "Gold 50 → **40**" in reply
    assert "Only the GM can undo" in reply


async def test_someone_at_another_table_is_given_nothing(table):
    await table.run(
        table.admin, "sheet new", channel=table.other_channel, name="Far", game="freeform"
    )
    assert "Only the owner" in await give(table, table.ann, "torch", "Far")


@pytest.mark.parametrize(
    ("what", "command", "options", "title"),
    [
        ("10 gold", "track", {"name": "Gold", "change": "-12"}, "Track"),
        ("10 gold", "track", {"name": "Gold", "change": "=0"}, "Track"),
        ("10 gold", "sheet set", {"values": "Gold 2"}, "Set"),
        ("10 gold", "give", {"what": "all gold", "to": "stash"}, "Brand to Stash"),
        ("2 torch", "item", {"name": "Torch", "count": "-1"}, "Item"),
        ("2 torch", "item", {"name": "Torch", "count": "0"}, "Item"),
    ],
)
async def test_a_gift_that_is_spent_is_not_undone(table, what, command, options, title):
    await give(table, table.ann, what, "Brand")
    await table.run(table.bob, command, **options)
    before = await table.card(table.ann)
    assert f"in the way: **{title}**" in await table.say(table.ann, "undo")
    assert await table.card(table.ann) == before
    await table.run(table.bob, "undo")
    assert "Undone" in await table.say(table.ann, "undo")


async def test_what_was_given_cannot_be_unearned_by_its_giver(table):
    earned = await table.run(table.bob, "track", name="Gold", change="+20")
    await give(table, table.bob, "25 gold", "Raven")
    assert "Brand to Raven" in text(await table.click(table.bob, "Undo", earned.response))


async def test_a_receiver_may_send_it_back_but_not_take_it_again(table):
    await give(table, table.ann, "10 gold", "Brand")
    assert "Only whoever gave" in text(await table.click(table.admin, "Undo"))
    await table.click(table.bob, "Undo")
    undone = table.last(table.ann)
    assert "Gold 40 → **50**" in text(undone)
    assert "Only whoever gave" in text(await table.click(table.bob, "Redo", undone))
    await table.click(table.ann, "Redo", undone)
    assert "Gold **15**" in await table.card(table.bob)


async def test_one_receiver_cannot_undo_the_shares_of_the_others(table):
    await give(table, table.gm, "10 gold", "party")
    assert "Only whoever gave" in text(await table.click(table.bob, "Undo"))
    assert "Undone" in await table.say(table.gm, "undo")


async def test_after_a_day_it_is_no_longer_the_givers_to_take_back(table, monkeypatch):
    gift = (await table.run(table.ann, "give", what="10 gold", to="Brand")).response
    tomorrow = time.time() + 25 * 3600
    monkeypatch.setattr(
        "bot.play.characters.exchanges.time", type("Clock", (), {"time": lambda: tomorrow})
    )
    assert "24 hours" in await table.say(table.ann, "undo")
    await table.click(table.gm, "Undo", gift)
    assert "Gold **5**" in await table.card(table.bob)


async def test_a_gift_stands_once_its_receiver_has_been_erased(table):
    await give(table, table.ann, "10 gold", "Brand")
    await table.run(table.bob, "privacy delete")
    await table.click(table.bob, "Delete everything")
    assert "gone for good" in await table.say(table.ann, "undo")
    assert "Brand" not in await table.say(table.ann, "sheet log")


async def test_suggestions_keep_the_amount_and_offer_the_table(table):
    assert await table.suggest(table.ann, "give", "what") == ["50 Gold", "5 Torch", "Sword"]
    assert await table.suggest(table.ann, "give", "what", "sword, 2 to") == [
        "sword, 2 to",
        "sword, 2 Torch",
    ]
    assert set(await table.suggest(table.ann, "give", "to")) == {"party", "Raven", "Brand", "stash"}
    assert "nowhere" not in await table.suggest(table.ann, "give", "character")
    assert "nowhere" in await table.suggest(table.gm, "give", "character")
