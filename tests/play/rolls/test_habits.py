"""What people type in chat by habit."""

import pytest

from tests.play.rolls.test_inline import answers
from tests.play.rolls.test_roll import adjust
from tests.world import text


@pytest.fixture
async def table(world):
    await world.name_gm()
    await world.make(world.ann, "Wolf", "freeform", "Bite 7")
    await world.make(world.bob, "Dr. No", "freeform", "Bite 3")
    await world.make(
        world.ann, "Raven", "freeform", "Notice 41, Bite 1, Stealth 2, Blind Fighting 5, HP 9/9"
    )
    return world


@pytest.mark.parametrize(
    "content",
    [
        "[[notice secret]]",
        "[[Notice to GM]]",
        "[[secret notice]]",
        "[[notice (secret) # the door]]",
        "[[notice secret vs d4]]",
        "[[notice gm]]",
        "[[d1+40 to gm please]]",
        "[[d1]] [[notice secretly]]",
        "/roll expression:notice to:gm",
        "/gmroll notice",
    ],
)
async def test_a_roll_that_asks_for_secrecy_is_secret(table, content):
    assert await answers(table, content) == ["**Raven** rolled in secret, for the GM."]
    notice = table.last()
    assert "is secret" in text(await table.click(table.bob, "View", notice))
    assert "**41**" in text(await table.click(table.gm, "View", notice))


async def test_a_blind_roll_is_kept_from_its_roller(table):
    assert await answers(table, "[[bite as Wolf blind]]") == ["**Wolf** rolled blind, for the GM."]
    assert "GM alone" in text(await table.click(table.ann, "View"))


async def test_secrecy_holds_on_every_route(table):
    assert (await table.run(table.ann, "roll", expression="notice secret")).ephemeral
    message = await table.bob.send(table.channel, "Ann, roll [[notice blind]]")
    result = await table.ann.context_menu(table.channel, "Roll this", message)
    assert "Only the GM" in text(result)
    assert "`to:me`" in (await answers(table, "[[notice to me]]"))[0]


async def test_with_no_gm_a_secret_roll_is_refused(world):
    assert "needs a GM" in (await answers(world, "[[d20 secret]]"))[0]


@pytest.mark.parametrize(
    ("content", "heading", "total"),
    [
        ("[[blind fighting]]", "**Raven**", 5),
        ("[[blind + 1]]", "**Raven**", 6),
        ("[[1 + blind]]", "**Raven**", 6),
        ("[[d1 find the secret]]", "**Raven** · find the secret", 1),
        ("[[d1 stay hidden]]", "**Raven** · stay hidden", 1),
        ("[[d1 # for a secret]]", "**Raven** · for a secret", 1),
        ("[[d1 as usual]]", "**Raven** · as usual", 1),
        ("[[bite as Wolf]]", "**Wolf**", 7),
        ("[[bite as wolf vs d4]]", "**Wolf**", 7),
        ("[[Wolf: bite]]", "**Wolf**", 7),
        ("[[Wolf.bite]]", "**Wolf**", 7),
        ("[[bite+Wolf.bite]]", "**Raven**", 8),
        ("[[Dr. No.bite]]", "**Raven**", 3),
        ("[[ [[2d1]]d1 + 3 ]]", "**Raven**", 5),
        ("[[(hp)-3]]", "**Raven**", 6),
        ("/r 2d1", "**Raven**", 2),
        ("/roll bite", "**Raven**", 1),
    ],
)
async def test_who_rolls_what(table, content, heading, total):
    (reply,) = await answers(table, content)
    assert reply.splitlines()[0] == heading
    assert f"= **{total}**" in reply


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ("[[bite as Dr. No]]", "that you control"),
        ("[[Dr. No: bite]]", "that you control"),
        ("[[bite as Wolff]]", "that you control"),
        ("[[hp -3]]", "`/track`"),
        ("[[stelth]]", "Did you mean `Stealth`"),
        ("[[d6 stealth + d4]]", "`+stealth`"),
        ("/roll 2d6+", "stops short"),
    ],
)
async def test_what_is_in_doubt_is_explained(table, content, advice):
    (reply,) = await answers(table, content)
    assert reply.startswith("⚠")
    assert advice in reply


async def test_a_message_rolls_as_one_character(table):
    (reply,) = await answers(table, "[[bite as Wolf]] [[notice]]")
    assert "= **7**" in reply
    assert "Send `notice` in another" in reply


@pytest.mark.parametrize(
    "content", ["[[Secret Door]]", "[[Life as We Know It]]", "!r d6", "/rules"]
)
async def test_other_chat_still_gets_silence(table, content):
    assert await answers(table, content) == []


async def test_bare_mode_takes_another_bots_command(world):
    await world.run(world.admin, "setup inline", mode="bare", scope="channel")
    for content in ("!r 2d1 to hit", "2W1"):
        assert "= **2**" in (await answers(world, content))[0]


async def test_a_hidden_npc_stays_veiled(table):
    await table.make_npc("Guard", "freeform", "Zugzwang 30")
    for content in ("[[zugz+1 as Guard]]", "[[Guard.zugz+1]]"):
        await table.gm.send(table.channel, content)
        assert text(table.last()) == "**Guard**\n= **31**"
    (hidden,), (absent,) = [await answers(table, f"[[d1 as {who}]]") for who in ("Guard", "Gourd")]
    assert hidden == absent.replace("Gourd", "Guard")


async def test_roll_again_says_that_it_leaves_out_an_adjustment(world):
    await world.run(world.ann, "roll", expression="d1")
    await adjust(world, world.ann, "+2")
    again = text(await world.click(world.ann, "Roll again"))
    assert again.endswith("= **1**\n-# without the ± of the roll that it repeats")


@pytest.mark.parametrize(
    ("roll", "said"),
    [
        ("d100 vs 45", "vs 45 or more ·"),
        ("d100<=45", "vs ≤ 45 ·"),
        ("10d6>4", "4 leaves out 4"),
        ("4d6 r2", "r2 means 2 only"),
        ("3d6 e5", "e5 means 5 only"),
    ],
)
async def test_the_reply_says_how_it_read_what_other_bots_read_otherwise(world, roll, said):
    assert said in await world.say(world.ann, "roll", expression=roll)
