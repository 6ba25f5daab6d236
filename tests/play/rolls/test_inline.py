import discord
import pytest

from bot.store.engine.database import Database
from tests.world import text


async def answers(world, content, channel=None):
    """What the bot says to one message."""
    channel = channel or world.channel
    before = len(channel.history())
    await world.ann.send(channel, content)
    return [text(message) for message in channel.history()[before + 1 :]]


async def test_several_rolls_get_one_reply(world):
    world.dice.load(9, 2, 3)
    (reply,) = await answers(world, "I swing [[d20+5 to hit]] for [[2d6[fire]]].")
    assert reply == "**ann** · to hit\n`d20+5` [9] + 5 = **14**\n`2d6[fire]` [2, 3] fire = **5**"
    assert world.last().reference.message_id == world.channel.history()[0].id


@pytest.mark.parametrize(
    "content",
    [
        "`[[d20]]`",
        "```\n[[d20]]\n```",
        "https://example.com/[[d20]]",
        "[see [[d20]]](https://example.com)",
        "[[Some Wiki Page]]",
        "[[Android 17]] [[1]] [[]]",
        "2d6",
    ],
)
async def test_what_is_not_a_roll_gets_silence(world, content):
    await world.make(world.ann, "Raven", "2d6", "AGI 2")
    assert await answers(world, content) == []


async def test_ordinary_chat_never_touches_the_database(world, monkeypatch):
    monkeypatch.delattr(Database, "read")
    for content in ("hello", "do 2 more", "D8", "d20 is my favourite die", "[a] link"):
        assert await answers(world, content) == []


async def test_a_sheets_names_and_macros_roll_inline(world):
    await world.make(world.ann, "Raven", "2d6", "AGI 2")
    await world.run(world.ann, "macro save", name="fire ball", expression="3d1")
    (reply,) = await answers(world, "[[athl]] [[fire ball]] [[agi vs Eazy]]")
    assert "2 Athletics" in reply
    assert "= **3**" in reply
    assert "Did you mean `Easy`" in reply


async def test_a_mention_rolls_even_with_brackets_off(world):
    await world.run(world.admin, "setup inline", mode="off")
    assert await answers(world, "[[d1]]") == []
    assert "= **2**" in (await answers(world, f"{world.bot.user.mention} d1+1"))[0]
    assert "/help" in (await answers(world, world.bot.user.mention))[0]


async def test_bare_mode_takes_only_messages_that_are_wholly_a_roll(world):
    await world.run(world.admin, "setup inline", mode="bare", scope="channel")
    for content in ("d1+1", "2x d1 # twice", "stress d10+2", "d8", "(d4+1)*2"):
        assert len(await answers(world, content)) == 1
    for content in ("D8", "d20 is my favourite", "5", "calm down", "2d6+"):
        assert await answers(world, content) == []
    assert await answers(world, "d1", world.other_channel) == []


async def test_a_spoiler_is_answered_in_a_spoiler(world):
    (reply,) = await answers(world, "||psst [[d1]]||")
    assert reply == "||**ann**\n`d1` [1] = **1**||"
    assert text(await world.click(world.ann, "Roll again")) == reply


async def test_only_mending_a_refused_roll_rolls_on_an_edit(world):
    message = await world.ann.send(world.channel, "[[d1]] and [[2d1+]]")
    assert "= **1**" in text(world.last())
    assert "stops short" in text(world.last())
    await world.ann.edit(message, "[[d1+9]] and [[2d1+3]]")
    assert text(world.last()) == "**ann**\n`2d1+3` [1, 1] + 3 = **5**"
    await world.ann.edit(message, "[[d1]] and [[2d1+4]]")
    assert len(world.channel.history()) == 3


async def test_a_mended_roll_takes_the_place_of_its_refusal(world):
    message = await world.ann.send(world.channel, "[[d1+]]")
    await world.ann.edit(message, "[[d1+1]]")
    assert [text(each) for each in world.channel.history()[1:]] == [
        "**ann**\n`d1+1` [1] + 1 = **2**"
    ]


async def test_a_message_delivered_twice_rolls_once(world):
    message = await world.ann.send(world.channel, "[[d1]]")
    await world.bot.on_message(message)
    assert len(world.channel.history()) == 2


async def test_bots_and_webhooks_are_ignored(world):
    await world.guild.create_webhook(world.channel).send("[[d1]]")
    await world.guild.add_member(world.env.create_user("other", bot=True)).send(
        world.channel, "[[d1]]"
    )
    assert len(world.channel.history()) == 2


async def test_a_thread_follows_its_parent(world):
    await world.run(world.admin, "setup game", game="bodgers", scope="channel")
    await world.make(world.ann, "Harmast", "bodgers", "STR 7")
    parent = world.bot.get_channel(world.channel.id)
    await parent.create_thread(name="side", type=discord.ChannelType.public_thread)
    await world.env.settle()
    world.dice.load(0)
    (reply,) = await answers(world, "[[d10]]", world.channel.threads[0])
    assert reply == "**Harmast**\n`d10` [0] = **0**\n-# d10 reads 0–9"


async def test_without_permission_it_does_not_even_try(world):
    deny = {world.bot.user: discord.PermissionOverwrite(send_messages=False)}
    muted = world.guild.create_text_channel("muted", overwrites=deny)
    requests = len(world.env.http_requests)
    assert await answers(world, "[[d1]]", muted) == []
    assert len(world.env.http_requests) == requests


@pytest.mark.parametrize(
    "content", ["2d1+3", "Everyone roll `2d1+3` now", "Please roll 2d1+3.", "[[2d1+3]]"]
)
async def test_roll_this_rolls_for_whoever_asks(world, content):
    message = await world.gm.send(world.channel, content)
    result = await world.bob.context_menu(world.channel, "Roll this", message)
    assert text(result) == "**bob**\n`2d1+3` [1, 1] + 3 = **5**"


async def test_roll_this_says_when_there_is_no_roll(world):
    message = await world.gm.send(world.channel, "Good evening")
    assert "no roll" in text(await world.bob.context_menu(world.channel, "Roll this", message))


async def test_an_explanation_in_chat_never_quotes_a_hidden_sheet(world):
    await world.make_npc("Ogre", "2d6", "Zugzwang 3")
    await world.gm.send(world.channel, "[[d6+Ogre.zugzwnag]]")
    assert "explain in private" in text(world.last())


@pytest.mark.parametrize(
    ("edited", "new"),
    [("[[d1]]", None), ("[[3d1]] [[2d1+1]] [[d1]]", "3d1"), ("[[d1]] [[2d1+1]]", "2d1+1")],
)
async def test_moving_rolls_about_in_an_edit_never_rolls_one_again(world, edited, new):
    message = await world.ann.send(world.channel, "[[2d1+]] then [[d1]]")
    await world.ann.edit(message, edited)
    readings = [each.content.split("`")[1::2] for each in world.channel.history()[2:]]
    assert readings == [[new]] * bool(new)


@pytest.mark.parametrize(
    "roll", ["melee attack vs 9", "melee Challenging", "melee 2", "meele vs 9"]
)
async def test_a_broken_roll_without_dice_is_explained(world, roll):
    await world.make(world.ann, "Raven", "2d6", "AGI 2")
    assert (await answers(world, f"[[{roll}]]"))[0].startswith("⚠")
