"""The stash: who may use it, where it does not belong, and channels that join."""

from tests.hosting.stored import query
from tests.world import labels, text


async def there(world, actor, command, **options):
    return await world.say(actor, command, channel=world.other_channel, **options)


async def test_one_puts_in_another_takes_and_the_log_says_who(table):
    assert "empty" in await table.card(table.bob, "stash")
    await table.run(table.ann, "give", what="30 gold, sword", to="stash")
    await table.restart()
    await table.run(table.bob, "give", what="10 gold", to="me", character="stash")
    shown = await table.run(table.admin, "sheet show", character="Stash")
    assert "Gold **20**" in text(shown)
    assert "Sword (damage 2) – Notched" in text(shown)
    assert "Edit" not in labels(
        (await table.run(table.gm, "sheet show", character="stash")).response
    )
    log = await table.say(table.admin, "sheet log", character="stash")
    assert f"<@{table.bob.id}> Stash to Brand: Gold 30 → **20**" in log
    assert "Raven to Stash" in log


async def test_it_is_for_the_party_and_the_gm(table):
    put = await table.run(table.ann, "give", what="30 gold", to="stash")
    await table.run(table.bob, "party", leave="Brand")
    for outsider in (table.bob, table.admin):
        taken = await table.say(outsider, "give", what="1 gold", to="Brand", character="stash")
        assert "for the party" in taken
        assert "Only whoever" in text(await table.click(outsider, "Undo", put.response))
    shown = await table.say(table.gm, "give", what="all", to="Brand", character="stash")
    assert "Gold 5 → **35**" in shown


async def test_it_is_no_character(table):
    await table.run(table.ann, "give", what="30 gold", to="stash")
    ((id,),) = query(table.database, "SELECT id FROM sheets WHERE name = 'Stash'")
    for name in ("stash", f"#{id}", f"Stash #{id}"):
        for command, options in (
            ("sheet delete", {"character": name}),
            ("sheet rename", {"character": name, "name": "Mine"}),
            ("sheet give", {"character": name, "player": table.bob}),
            ("sheet use", {"character": name}),
            ("damage", {"character": name, "amount": "1"}),
            ("roll", {"character": name, "expression": "d6"}),
            ("fight start", {"characters": name}),
            ("party", {"join": name}),
        ):
            assert "no character called" in await table.say(table.gm, command, **options), command
    assert "Stash" not in await table.say(table.gm, "party") + await table.say(table.gm, "npc list")
    assert "Stash" not in await table.suggest(table.gm, "2d6 attack", "target", "st")


async def test_it_outlasts_whoever_began_it(table):
    await table.run(table.ann, "give", what="30 gold", to="stash")
    await table.run(table.ann, "privacy delete")
    await table.click(table.ann, "Delete everything")
    assert "Gold **30**" in await table.card(table.bob, "stash")
    log = await table.say(table.bob, "sheet log", character="stash")
    assert "Raven" not in log
    assert str(table.ann.id) not in log


async def test_a_character_called_stash_keeps_its_name(table):
    await table.make(table.admin, "Stash", "freeform", "Luck 4")
    await table.run(table.ann, "give", what="3 gold", to="stash")
    await table.run(table.ann, "give", what="7 gold", to="the stash")
    assert "Gold **3**" in await table.card(table.bob, "Stash")
    assert "Gold **7**" in await table.card(table.bob, "the stash")
    assert "the stash" in await table.suggest(table.ann, "give", "to", "st")


async def test_joined_stashes_are_one_and_a_join_undone_at_once_leaves_each_its_own(table):
    await table.run(table.ann, "give", what="30 gold, sword", to="stash")
    await there(table, table.gm, "give", what="12 gold, sword", to="stash")
    await table.run(table.admin, "setup campaign", name="Reach")
    await there(table, table.admin, "setup campaign", name="Reach")
    both = await there(table, table.bob, "sheet show", character="stash")
    assert "Gold **42**" in both
    assert "Sword (2)" in both
    await table.run(table.admin, "undo")
    assert "Gold **12**" in await there(table, table.bob, "sheet show", character="stash")

    await there(table, table.admin, "setup campaign", name="Reach")
    taken = await there(table, table.bob, "give", what="40 gold", to="Brand", character="stash")
    assert "Gold 42 → **2**" in taken
    assert "Gold **2**" in await table.card(table.bob, "stash")
    log = await table.say(table.bob, "sheet log", character="stash")
    assert all(title in log for title in ("Raven to Stash", "Loot", "Stashes joined"))


async def test_another_campaigns_stash_is_its_own(table):
    await table.run(table.ann, "give", what="30 gold", to="stash")
    assert "empty" in await there(table, table.ann, "sheet show", character="stash")
