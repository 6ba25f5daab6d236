"""Undo gives what the later changes would have given, or names the one in its way."""

import pytest

from tests.world import controls, labels, text


@pytest.fixture
async def table(world):
    await world.name_gm()
    await world.make(world.ann, "Raven", "2d6", "TOU 1, WIL 3, Spellcasting 3, XP 0")
    await world.make(world.bob, "Brand", "2d6", "TOU 1")
    return world


async def done(table, actor, command, /, **options):
    """Run a command, and return its message."""
    await table.run(actor, command, **options)
    return table.last(actor)


async def cast_healing(table):
    await table.run(table.ann, "2d6 learn", spell="Healing", level=3, free=True)
    await table.run(table.bob, "damage", amount="8")
    message = await done(table, table.ann, "2d6 cast", spell="Healing", level=3, target="Brand")
    assert "EP **23/23**" not in await table.card(table.ann)
    return message


def now(table, message):
    return next(each for each in table.channel.history(viewer=table.admin) if each.id == message.id)


async def test_damage_that_stopped_at_zero_counts_in_full_afterwards(table):
    first = await done(table, table.ann, "damage", amount="8")
    await table.run(table.ann, "damage", amount="6")
    await table.click(table.ann, "Undo", first)
    assert "HP **5/11**" in await table.card(table.ann)


async def test_a_rest_in_between_has_already_given_the_points_back(table):
    first = await done(table, table.ann, "track", name="EP", change="-5")
    await table.run(table.ann, "rest")
    await table.run(table.ann, "track", name="EP", change="-4")
    assert "Undone" in text(await table.click(table.ann, "Undo", first))
    assert "EP **19/23**" in await table.card(table.ann)


async def test_healing_that_stopped_at_the_maximum_counts_in_full_afterwards(table):
    await table.run(table.ann, "damage", amount="6")
    first = await done(table, table.ann, "heal", amount="4")
    await table.run(table.ann, "heal", amount="5")
    await table.click(table.ann, "Undo", first)
    assert "HP **10/11**" in await table.card(table.ann)


async def test_healing_that_did_nothing_counts_once_there_is_room(table):
    await table.run(table.ann, "damage", amount="8")
    first = await done(table, table.ann, "heal", amount="8")
    await table.run(table.ann, "heal", amount="3")
    await table.click(table.ann, "Undo", first)
    assert "HP **6/11**" in await table.card(table.ann)


async def test_xp_that_has_been_spent_cannot_be_taken_back(table):
    await table.run(table.ann, "2d6 xp award", amount=10)
    award = await done(table, table.ann, "2d6 xp award", amount=20)
    spending = await done(table, table.ann, "2d6 xp spend", on="STR", cost=30)
    refusal = text(await table.click(table.ann, "Undo", award))
    assert "in the way: **Raven spends XP on STR**" in refusal
    await table.click(table.ann, "Undo", spending)
    await table.click(table.ann, "Undo", award)
    ledger = await table.say(table.ann, "2d6 xp ledger")
    assert "**10 XP** · 10 earned, 0 spent" in ledger
    assert "To start with" not in ledger
    await table.click(table.ann, "Redo", now(table, award))
    assert "**30 XP** · 30 earned" in await table.say(table.ann, "2d6 xp ledger")


@pytest.mark.parametrize(
    ("command", "more", "kept"),
    [
        ("item", {"properties": "bonus 1"}, "Axe (bonus +1)"),
        ("effect", {"modifiers": "STR +1"}, "Axe (STR +1)"),
        ("effect", {"lasts": "3"}, "Axe (3 rounds)"),
    ],
)
async def test_an_entry_that_was_amended_since_stays(table, command, more, kept):
    first = await done(table, table.ann, command, name="Axe")
    await table.run(table.ann, command, name="Axe", **more)
    assert "A later change is in the way" in text(await table.click(table.ann, "Undo", first))
    assert kept in await table.card(table.ann)
    await table.run(table.ann, "undo")
    assert "Axe" in await table.card(table.ann)
    await table.run(table.ann, "undo")
    assert "Axe" not in await table.card(table.ann)


async def test_using_one_up_never_falls_on_another_item(table):
    await table.run(table.ann, "item", name="Arrowhead", count="5")
    arrows = await done(table, table.ann, "item", name="Arrow", count="5")
    await table.run(table.ann, "item", name="Arrow", count="-1")
    assert "in the way" in text(await table.click(table.ann, "Undo", arrows))
    assert "Arrowhead ×5" in await table.card(table.ann)


@pytest.mark.parametrize("by_command", [False, True])
async def test_undoing_a_cost_withdraws_what_waits(table, by_command):
    message = await cast_healing(table)
    if by_command:
        assert "withdrawn" in await table.say(table.ann, "undo")
        assert "withdrawn" in text(await table.click(table.bob, "Apply", message))
    else:
        await table.click(table.ann, "Undo", message)
    assert labels(now(table, message)) == ["Undone", "Redo"]
    assert "EP **23/23**" in await table.card(table.ann)
    assert "HP **3/11**" in await table.card(table.bob)

    await table.click(table.ann, "Redo", now(table, message))
    await table.click(table.bob, "Apply", now(table, message))
    assert "EP **23/23**" not in await table.card(table.ann)
    assert "HP **3/11**" not in await table.card(table.bob)


async def test_a_cost_goes_and_comes_back_only_with_what_was_applied(table):
    message = await cast_healing(table)
    await table.click(table.bob, "Apply", message)
    before = await table.card(table.ann), await table.card(table.bob)
    assert "not yours" in text(await table.click(table.ann, "Undo all", now(table, message)))
    await table.click(table.gm, "Undo all", now(table, message))
    assert "EP **23/23**" in await table.card(table.ann)
    assert "HP **3/11**" in await table.card(table.bob)
    await table.click(table.gm, "Redo", now(table, message))
    assert (await table.card(table.ann), await table.card(table.bob)) == before


async def test_a_consequence_cannot_be_redone_without_its_cost(table):
    message = await cast_healing(table)
    await table.click(table.bob, "Apply", message)
    undone = await done(table, table.bob, "undo")
    await table.run(table.ann, "undo")
    assert "Redo that first" in text(await table.click(table.bob, "Redo", undone))
    assert "HP **3/11**" in await table.card(table.bob)


async def test_what_reverses_a_tap_is_never_under_the_same_thumb(table):
    message = await cast_healing(table)
    taps = [
        (table.bob, "Dismiss"),
        (table.bob, "Bring back"),
        (table.bob, "Apply"),
        (table.bob, "Undo Brand"),
        (table.bob, "Redo Brand"),
        (table.gm, "Undo all"),
        (table.gm, "Redo"),
    ]
    for actor, label in taps:
        place = labels(now(table, message)).index(label)
        await table.click(actor, label, now(table, message))
        after = labels(now(table, message))
        assert len(set(after)) == len(after)
        for there in controls(now(table, message))[place : place + 1]:
            assert there.get("disabled") or label == "Bring back", (label, after)
    damage = await done(table, table.ann, "damage", amount="1")
    await table.click(table.ann, "Undo", damage)
    assert labels(now(table, damage)) == ["Undone", "Redo"]


async def test_a_shunts_gain_waits_for_its_drain(table):
    await table.run(table.ann, "2d6 learn", spell="Energy Shunt", level=3, free=True)
    await table.run(table.ann, "track", name="EP", change="=10")
    table.dice.load(6, 5, 1, 2)
    message = await done(table, table.ann, "2d6 shunt", target="Brand", tier=3)
    waiting = await table.card(table.ann)
    assert "Only the owner" in text(await table.click(table.ann, "Apply", message))
    assert await table.card(table.ann) == waiting
    await table.click(table.bob, "Apply", message)
    assert await table.card(table.ann) != waiting
    assert "EP **20/20**" not in await table.card(table.bob)
    await table.run(table.bob, "undo")
    assert await table.card(table.ann) == waiting
    assert "EP **20/20**" in await table.card(table.bob)


async def test_wounds_come_back_beside_later_ones(table):
    await table.make(table.bob, "Harmast", "bodgers", "CON 6, SIZ 6")
    first = await done(table, table.bob, "damage", amount="2")
    await table.click(table.bob, "Undo", first)
    await table.run(table.bob, "damage", amount="3")
    await table.click(table.bob, "Redo", now(table, first))
    assert "HP **7/12**" in await table.card(table.bob)
    await table.click(table.bob, "Undo", now(table, first))
    assert "Wound 1: 3" in await table.card(table.bob)


async def test_the_list_says_what_each_change_was(table):
    await table.run(table.ann, "damage", amount="3")
    await table.run(table.ann, "item", name="Rope_2")
    await table.run(table.ann, "macro save", name="jab", expression="d4*2")
    offered = await table.ann.autocomplete(table.channel, "undo", "change", "")
    assert [each["name"].rpartition(" (#")[0] for each in offered[:3]] == [
        "Macro: jab is d4*2",
        "Item: Raven + Rope_2",
        "Damage: Raven HP 11 → 8/11",
    ]


async def test_set_up_is_undone_by_whoever_may_make_it(table):
    await table.run(table.admin, "setup game", game="2d6")
    await table.run(table.admin, "setup game", game="bodgers")
    second, first, _ = await table.suggest(table.admin, "undo", "change")
    assert "Manage Server" in await table.say(table.ann, "undo", change=second)
    assert "in the way" in await table.say(table.admin, "undo", change=first)
    await table.run(table.admin, "undo")
    assert "2d6" in (await table.say(table.admin, "setup show")).splitlines()[0]
    await table.run(table.admin, "undo")
    removed = await table.run(table.admin, "undo")
    assert "is not a GM" in text(removed)
    assert not removed.ephemeral
    assert "needs a GM" in await table.say(table.gm, "ask", roll="d6")
    await table.click(table.admin, "Redo", table.last())
    assert "Roll **d6**" in await table.say(table.gm, "ask", roll="d6")


@pytest.mark.parametrize("scope", ["player", "character", "server"])
async def test_every_macro_can_be_undone(table, scope):
    await table.make(table.gm, "Tam", "freeform")
    await table.run(table.gm, "macro save", name="jab", expression="d1+1", scope=scope)
    await table.run(table.gm, "macro save", name="jab", expression="d1+2", scope=scope)
    await table.run(table.gm, "macro delete", name="jab")
    for total in ("**3**", "**2**", "don't know"):
        await table.run(table.gm, "undo")
        assert total in await table.say(table.gm, "roll", expression="jab")


async def test_the_journal_keeps_to_its_size(table, monkeypatch):
    monkeypatch.setattr("bot.store.journal.MOST_BYTES", 4_000)
    first = await done(table, table.gm, "damage", amount="1", character="Raven, Brand")
    for _ in range(30):
        await table.run(table.ann, "track", name="XP", change="+1")
    reader = table.bot.services.database.read(table.guild.id)
    ((kept,),) = await reader.rows("SELECT count(*) FROM revisions WHERE sheet = 1")
    assert kept <= 4_000 // 400 + 1
    assert "no longer in the journal" in text(await table.click(table.gm, "Undo", first))
    assert "HP **10/11**" in await table.card(table.bob)
    assert "XP 30 → **29**" in await table.say(table.ann, "undo")


async def test_what_was_unset_stays_gone_whatever_an_undo_makes_of_it(table):
    await table.run(table.ann, "sheet set", values="Gold 10")
    counter = await done(table, table.ann, "sheet set", values="Gold 7/7")
    await table.click(table.ann, "Undo", counter)
    undone = table.last(table.ann)
    await table.run(table.ann, "sheet unset", names="Gold")
    await table.click(table.ann, "Redo", undone)
    assert "Gold" not in await table.card(table.ann)
