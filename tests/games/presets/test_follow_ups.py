"""The buttons after a roll: what they reroll and cost, when they are offered, and to whom."""

import tomllib
from pathlib import Path

import pytest

from bot.games.shipped import SHIPPED
from tests.games.presets.playing import make_sample, offers, roll, tap
from tests.world import controls, labels, text

CASES = tomllib.loads(Path(__file__).with_name("follow_ups.toml").read_text("utf-8"))
FOLLOWED, OFFERED = CASES["followed"], CASES["offered"]


@pytest.mark.parametrize("key", sorted({row[0] for row in FOLLOWED}))
async def test_each_follow_up_pays_once_and_can_be_undone(world, key):
    for at, (_, values, typed, faces, label, again, shown) in enumerate(
        row for row in FOLLOWED if row[0] == key
    ):
        await make_sample(world, world.ann, key, values, name=f"Hero {at}")
        card = await world.card(world.ann)
        await roll(world, world.ann, typed, *faces)
        rolled = world.last()
        button = next(each for each in controls(rolled) if each["label"] == label)
        assert "Only the owner" in await tap(world, world.bob, label, message=rolled)

        await tap(world, world.ann, label, *again, message=rolled)
        followed = world.last()
        assert all(each in text(followed) for each in shown), text(followed)
        assert "%" not in text(followed)
        earlier = next(m for m in world.channel.history(viewer=world.ann) if m.id == rolled.id)
        assert button not in controls(earlier)
        if "✓ Hero" in text(followed):
            assert await world.card(world.ann) != card
            await tap(world, world.ann, "Undo", message=followed)
            assert "Withdrawn" in text(world.last())
            assert offers(world.last()) == ["Undone", "Redo"]
        assert await world.card(world.ann) == card


def test_every_follow_up_is_played_above():
    declared = {
        (key, each.label)
        for key, game in SHIPPED.written.items()
        for one in game.file.rolls.values()
        for each in one.follow_ups.values()
    }
    assert declared - {(row[0], row[4]) for row in FOLLOWED} == {("gurps", "Second reroll")}


async def test_a_follow_up_is_offered_only_when_it_is_allowed(world):
    for at, (key, values, typed, faces, offered) in enumerate(OFFERED):
        await make_sample(world, world.ann, key, values, name=f"Hero {at}")
        assert "= **" in await roll(world, world.ann, typed, *faces)
        assert offers(world.last()) == offered, (key, typed, faces)


async def test_follow_ups_chain_across_restarts_while_they_can_be_paid_for(world):
    await make_sample(world, world.ann, "savage", "Bennies 2")
    await roll(world, world.ann, "shooting", 3, 2)
    await world.restart()
    assert "stands: `savage Shooting` [3] trait" in await tap(world, world.ann, "Benny", 2, 1)
    await world.restart()
    await tap(world, world.ann, "Benny", 1, 1)
    assert "**Critical failure**" in text(world.last())
    assert "stands" not in text(world.last())
    assert offers(world.last()) == []

    await make_sample(world, world.bob, "gurps")
    await roll(world, world.bob, "stealth", 6, 6, 3)
    await tap(world, world.bob, "Luck", 6, 6, 6)
    await tap(world, world.bob, "Second reroll", 3, 3, 3)
    assert "= **9**" in text(world.last())
    assert offers(world.last()) == []


async def test_a_pushed_roll_has_no_luck(world):
    await make_sample(world, world.ann, "coc")
    await roll(world, world.ann, "spot hidden", 6, 0)
    await tap(world, world.ann, "Push", 5, 4)
    assert offers(world.last()) == []


async def test_what_was_spent_meanwhile_cannot_be_spent_again(world):
    await make_sample(world, world.ann, "dnd")
    await roll(world, world.ann, "2x str", 2, 3)
    rolled = world.last()
    await world.run(world.ann, "track", name="Inspiration", change="-1")
    assert "has 0 Inspiration" in await tap(
        world, world.ann, "Inspiration (roll 2)", message=rolled
    )

    await make_sample(world, world.bob, "ironsworn", "Momentum 8/10")
    await roll(world, world.bob, "iron", 1, 6, 7)
    rolled = world.last()
    await world.run(world.bob, "track", name="Momentum", change="-1")
    assert "has changed" in await tap(world, world.bob, "Burn momentum", message=rolled)


async def test_with_no_sheet_the_roller_pays_by_hand(world):
    await roll(world, world.ann, "daggerheart +1", 9, 1)
    assert offers(world.last()) == []
    await roll(world, world.ann, "fate +1", 0, 0, 0, 0)
    assert "Only whoever" in await tap(world, world.bob, "Invoke: +2", message=world.last())
    assert "Cost in Fate Points: 1" in await tap(
        world, world.ann, "Invoke: +2", message=world.last()
    )
    assert "no roll here" in await tap(world, world.bob, "Invoke: +2", message=world.last())
    assert "= **5**" in await tap(world, world.ann, "Invoke: +2", message=world.last())


async def test_real_dice_are_not_followed_up(world):
    await world.run(world.ann, "roll", expression="yze 2", faces="2, 3")
    assert offers(world.last()) == []


async def test_each_follows_up_only_their_own_answer_to_an_ask(world):
    await world.name_gm()
    await make_sample(world, world.ann, "yze")
    players = f"Rusk, <@{world.bob.id}>"
    await world.run(world.gm, "ask", roll="yze 2", target="2", players=players, hidden=True)
    asked = world.last()
    await tap(world, world.bob, "Roll", 2, 6, message=asked)
    assert "no roll here" in await tap(world, world.ann, "Push", message=world.last())
    await tap(world, world.ann, "Roll", 3, 4, message=asked)
    asked = world.last()
    await tap(world, world.bob, "Push", 6, message=asked)
    assert text(world.last()).endswith("[6✓, 6✓] base = **2** successes · **Success**")
    await tap(world, world.gm, "Push", 5, 6, message=asked)
    assert "Rusk" in text(world.last())
    assert text(world.last()).endswith("= **1** success · **Failure**")


@pytest.mark.parametrize("to", ["me", "gm", "blind"])
async def test_a_secret_rolls_follow_up_is_as_secret(world, to):
    await world.name_gm()
    await make_sample(world, world.ann, "coc")
    await roll(world, world.ann, "spot hidden", 6, 0, to=to)
    viewer = world.gm if to == "blind" else world.ann
    if to != "me":
        await tap(world, viewer, "View")
    assert "= **17**" in await tap(world, viewer, "Push", 1, 7)
    for actor, may_see in ((world.ann, to != "blind"), (world.gm, to != "me"), (world.bob, False)):
        await world.run(actor, "history")
        seen = "".join(map(text, world.channel.history(viewer=actor)))
        assert ("= **17**" in seen) == may_see


async def test_kept_dice_count_once_in_luck(world):
    await roll(world, world.ann, "yze 3", 6, 6, 2)
    await tap(world, world.ann, "Push", 3)
    assert "3 throws of" in await world.say(world.ann, "luck")


async def test_a_follow_up_that_reads_the_target_is_not_offered_when_that_is_hidden(world):
    await world.name_gm()
    file = SHIPPED["yze"].text.replace('label = "Push"', 'label = "Push", when = "margin = -1"')
    await world.run(world.admin, "game import", file=("yze.toml", file.encode()))
    await world.click(world.admin, labels(world.last())[0])
    await make_sample(world, world.ann, "yze")
    for hidden, target, offered in ((False, "1", ["Push"]), (False, "2", []), (True, "1", [])):
        await world.run(world.gm, "ask", roll="yze 1", target=target, players="Rusk", hidden=hidden)
        await tap(world, world.ann, "Roll", 2)
        assert offers(world.last()) == offered


async def test_negative_momentum_cancels_an_action_die_that_matches_it(world):
    await make_sample(world, world.bob, "ironsworn")
    await world.run(world.bob, "track", name="Momentum", change="=-4")
    await roll(world, world.bob, "iron", 4, 3, 6)
    assert all(each in text(world.last()) for each in ("**3**", "Miss", "momentum cancels"))
    await roll(world, world.bob, "iron", 5, 3, 6)
    assert all(each in text(world.last()) for each in ("**8**", "Strong hit"))
