"""Bookkeeping on another's character waits for Apply."""

import pytest

from bot.games.shipped import SHIPPED
from tests.world import labels, text


@pytest.mark.parametrize(
    ("command", "options", "outcome"),
    [
        ("damage", {"amount": "3"}, "HP 6 → **3/10**"),
        ("heal", {"amount": "full"}, "HP 6 → **10/10**"),
        ("effect", {"name": "Blessed", "modifiers": "STR +2"}, "+ Blessed (STR +2)"),
        ("track", {"name": "gold", "change": "-2"}, "Gold 5 → **3**"),
        ("item", {"name": "Rope"}, "+ Rope"),
        ("rest", {"heal": True}, "HP 6 → **10/10**"),
    ],
)
async def test_it_waits_for_the_owner_even_over_a_restart(table, command, options, outcome):
    await table.run(table.bob, "damage", amount="4")
    before = await table.card(table.bob)
    offer = (await table.run(table.ann, command, character="Brand", **options)).response
    assert f"☐ Brand: {outcome}" in text(offer)
    assert "Only the owner" in text(await table.click(table.ann, "Apply", offer))
    assert await table.card(table.bob) == before
    await table.restart()
    await table.click(table.bob, "Apply", offer)
    assert f"✓ Brand: {outcome}" in text(table.last())
    assert await table.card(table.bob) != before
    await table.run(table.bob, "undo")
    assert "undone" in (await table.say(table.bob, "sheet log"))


@pytest.mark.parametrize("game", SHIPPED.by_key)
async def test_it_does_what_the_owner_would_have_done_in_every_game(world, game):
    for actor, name in ((world.ann, "Raven"), (world.bob, "Brand")):
        await world.make(actor, name, game, SHIPPED.by_key[game].declared.sample[1])
    direct = await world.say(world.ann, "damage", amount="1")
    offered = await world.run(world.ann, "damage", amount="1", character="Brand")
    if "→" not in direct:  # The game has no health.
        assert text(offered).replace("Brand", "Raven") == direct
        return
    await world.click(world.bob, "Apply", offered.response)
    assert direct.splitlines()[0].split(" · ")[-1] in text(world.last())


async def test_it_is_worked_out_when_it_is_applied(table):
    offer = (await table.run(table.ann, "heal", amount="full", character="Brand")).response
    await table.run(table.bob, "damage", amount="7")
    await table.click(table.gm, "Apply", offer)
    assert "**10/10**" in await table.card(table.bob)


async def test_a_mixed_list_is_rolled_once_and_each_owner_applies_their_own(table):
    await table.make(table.admin, "Wren", "2d6")
    table.dice.load(4)
    shown = await table.say(table.ann, "damage", amount="d6", character="party")
    assert "**Raven** · HP 10 → **6/10**" in shown
    offer = table.last()
    await table.click(table.bob, "Apply", offer)
    assert "✓ Brand: HP 10 → **6/10**" in text(table.last())
    assert "☐ Wren" in text(table.last())
    await table.click(table.admin, "Dismiss", offer)
    assert "**10/10**" in await table.card(table.admin)
    assert (await table.say(table.ann, "history")).count("Damage") == 1


async def test_what_cannot_be_done_to_one_is_done_to_none(table):
    refused = await table.run(table.ann, "track", name="Gold", change="-20", character="party")
    assert "Brand has 5 Gold" in text(refused)
    assert "Gold **50**" in await table.card(table.ann)


@pytest.mark.parametrize("game", ["2d6", "bodgers", "freeform"])
async def test_hidden_npcs_all_look_the_same_and_none_changes_unasked(table, game):
    await table.run(table.gm, "setup npcs", mode="auto")
    tries = [
        ("damage", {"amount": "30"}),
        ("damage", {"amount": "max hp/2"}),
        ("heal", {"amount": "d1 zugzwang"}),
        ("effect", {"name": "Hexed", "modifiers": "Zugzwang -1"}),
        ("effect", {"name": "Dorm", "end": True}),
        ("track", {"name": "Zugzwan", "change": "-5"}),
        ("item", {"name": "Vorpal", "count": "-1"}),
        ("rest", {}),
    ]
    seen = []
    for is_full in (True, False):
        values = (
            SHIPPED.by_key[game].declared.sample[1] + ', "Zugzwang" 9' if is_full else "Quirk 1"
        )
        await table.make_npc("Ogre", game, values)
        if is_full:
            await table.run(table.gm, "item", name="Vorpal", character="Ogre")
            await table.run(table.gm, "effect", name="Dormant", character="Ogre")
        unmet = await table.say(table.ann, "damage", amount="1", character="Ogre")
        assert "no character called" in unmet
        await table.run(table.gm, "fight start", characters="Ogre")
        before = await table.card(table.gm, "Ogre")
        answers = [await table.run(table.ann, c, character="Ogre", **given) for c, given in tries]
        seen.append([(text(each), labels(each.response)) for each in answers])
        assert await table.card(table.gm, "Ogre") == before
        if is_full:
            await table.click(table.gm, "Apply", answers[0].response)
            assert await table.card(table.gm, "Ogre") != before
        await table.run(table.gm, "fight end")
        await table.run(table.gm, "npc remove", character="Ogre")
    assert seen[0] == seen[1]
    assert "Ogre: for the GM" in seen[0][0][0]


async def test_an_amount_from_a_hidden_sheet_shows_only_its_total(table):
    await table.run(table.ann, "npc add", name="Xanthippe", game="2d6", values="Zugzwang 3")
    await table.run(table.ann, "damage", amount="Xanthippe.Zugzwang+1", character="Brand")
    public = "\n".join(text(each) for each in table.channel.history(viewer=table.bob))
    assert "☐ Brand: HP 10 → **6/10**" in public
    assert "Xanthippe" not in public
    assert "Zugzwang" not in public


async def test_the_party_spends_from_the_stash_which_holds_only_goods(table):
    await table.run(table.ann, "give", what="30 gold", to="stash")
    spend = {"name": "gold", "character": "stash"}
    assert "Gold 30 → **25**" in await table.say(table.bob, "track", change="-5", **spend)
    assert "for the party" in await table.say(table.admin, "track", change="-5", **spend)
    assert "holds only" in await table.say(table.bob, "track", change="5/5", **spend)
    assert "+ Map" in await table.say(table.bob, "item", name="Map", character="stash")
    assert await table.suggest(table.bob, "item", "name", character="stash") == ["Map"]
    assert "Gold removed" in await table.say(
        table.bob, "sheet unset", names="Gold", character="stash"
    )


async def test_its_owner_is_pinged_and_finds_it_waiting(table):
    await table.run(table.ann, "damage", amount="3", character="Brand")
    pinged = [
        id for each in table.channel.history(viewer=table.bob) for id in table.pinged_by(each)
    ]
    assert pinged == [table.bob.id]
    assert "Brand" in await table.say(table.bob, "waiting")
