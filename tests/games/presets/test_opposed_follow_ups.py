"""Following up one side of an opposed roll, while the other side's dice stand."""

import re

from tests.games.presets.playing import all_seen_by, make_sample, offers, roll, tap
from tests.world import text


async def contest(world, key, typed, first, second, **options):
    """Ann's Una against Bob's Dos."""
    await make_sample(world, world.ann, key, name="Una")
    await make_sample(world, world.bob, key, name="Dos")
    world.dice.load(*first)
    await world.run(world.ann, "contest", roll=typed, opponent="Dos", **options)
    await tap(world, world.bob, "Roll", *second)
    return world.last()


def now(world, message):
    return next(each for each in world.channel.history(viewer=world.ann) if each.id == message.id)


async def test_each_side_may_answer_the_others_reroll_and_pays_for_its_own(world):
    first = await contest(world, "savage", "savage d8", [5, 1], [3, 2])
    assert "**Una** wins by **2**" in text(first)
    await world.restart()

    await tap(world, world.bob, "Benny", 7, 1, message=first)
    second = world.last()
    assert all(each in text(second) for each in ("= **7**", "= **5**", "✓ Dos", "3 → **2**"))
    assert "**Win** by 2 for **Dos**" in text(second)
    assert "%" not in text(second)
    assert offers(now(world, first)) == []

    await tap(world, world.ann, "Benny", 8, 2, 1, message=second)
    assert all(each in text(world.last()) for each in ("= **10**", "= **7**", "✓ Una"))
    assert "**Win** by 3 for **Una**" in text(world.last())
    assert "· 1 throw of a d8" in await world.say(world.ann, "luck")


async def test_a_reroll_that_is_once_a_roll_stays_spent_when_the_contest_turns(world):
    first = await contest(world, "v5", "v5 1 hunger 0", [2], [3])
    await tap(world, world.ann, "Willpower", 4, message=first)
    assert "no roll here" in await tap(world, world.ann, "Willpower", message=world.last())
    await tap(world, world.bob, "Willpower", 5, message=world.last())
    assert offers(world.last()) == []


async def test_rerolls_are_undone_and_redone_only_in_order(world):
    await contest(world, "savage", "savage d8", [5, 1], [3, 2])
    await tap(world, world.bob, "Benny", 7, 1)
    earlier = world.last()
    await tap(world, world.ann, "Benny", 6, 1)
    later = world.last()
    assert "A later roll rests" in await tap(world, world.bob, "Undo", message=earlier)
    assert "A later roll rests" in await world.say(world.bob, "undo")
    assert "Bennies **2**" in await world.card(world.bob)

    await tap(world, world.ann, "Undo", message=later)
    await tap(world, world.bob, "Undo", message=earlier)
    assert "Bennies **3**" in await world.card(world.bob)
    assert "Redo that first" in await tap(world, world.ann, "Redo", message=later)
    await tap(world, world.bob, "Redo", message=earlier)
    await tap(world, world.ann, "Redo", message=later)
    assert "Bennies **2**" in await world.card(world.ann)


async def test_both_sides_pay_once(world):
    shown = await contest(world, "cpr", "ref luck 2", [5], [6])
    said = text(shown)
    assert "✓ Dos: Luck 6 → **4/6**" in await tap(world, world.bob, "Spend Luck", message=shown)
    assert "no roll here" in await tap(world, world.bob, "Spend Luck", message=shown)
    assert "✓ Una: Luck 6 → **4/6**" in await tap(world, world.ann, "Spend Luck", message=shown)
    assert (text(now(world, shown)), offers(now(world, shown))) == (said, [])


async def test_luck_can_win_an_opposed_roll_that_cannot_be_pushed(world):
    shown = await contest(world, "coc", "spot hidden", [9, 0], [6, 0])
    assert offers(shown) == ["Spend Luck"]
    await tap(world, world.bob, "Spend Luck", message=shown)
    assert all(each in text(world.last()) for each in ("= **53**", "55 → **48/99**"))
    assert re.search(r"Dos\S* wins", text(world.last()))


async def test_players_with_no_sheets_follow_up_only_their_own_sides(world):
    world.dice.load(2)
    await world.run(world.ann, "contest", roll="yze 1", player=world.bob)
    await tap(world, world.bob, "Roll", 3)
    assert "no roll here" in await tap(world, world.gm, "Push", message=world.last())
    assert "[6✓] base = **1** success\nvs" in await tap(
        world, world.bob, "Push", 6, message=world.last()
    )
    assert "no roll here" in await tap(world, world.bob, "Push", message=world.last())
    await tap(world, world.ann, "Push", 6, message=world.last())
    assert "tie" in text(world.last()).lower()


async def test_the_opposition_that_a_player_typed_is_not_theirs_to_reroll(world):
    await make_sample(world, world.ann, "yze")
    await roll(world, world.ann, "yze 1 vs yze wits", 2, 2, 2, 2)
    await tap(world, world.ann, "Push", 3)
    assert offers(world.last()) == []


async def test_a_hidden_side_stays_hidden_whoever_follows_up(world):
    await world.name_gm()
    await make_sample(world, world.ann, "savage", "Bennies 1")
    await world.make_npc("Ogre", "savage", "Notice = d12")
    world.dice.load(2, 1)
    await world.run(world.ann, "contest", roll="savage d6", opponent="Ogre", against="notice")
    await tap(world, world.gm, "Roll", 3, 1)
    await tap(world, world.ann, "Benny", 5, 1)
    assert offers(world.last(world.ann)) == []
    await tap(world, world.gm, "GM's view", message=world.last(world.ann))
    assert "Bennies 3 → **2**" in await tap(world, world.gm, "Benny", 9, 1)
    seen = await all_seen_by(world, world.ann)
    assert "= **9**" in seen
    assert not re.search(r"→ \*\*2|d12|Raise|\[9|\[3\]", seen)


async def test_a_roll_that_reads_a_helpers_sheet_first_is_still_the_rollers(world):
    await make_sample(world, world.gm, "fate", name="Tres")
    shown = await contest(world, "fate", "fate Tres.will+notice", [0] * 4, [0] * 4, against="will")
    assert "no roll here" in await tap(world, world.gm, "Invoke: +2", message=shown)
    assert "✓ Una" in await tap(world, world.ann, "Invoke: +2", message=shown)
