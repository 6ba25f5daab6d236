"""Rolling in a post: answering an ask, as another character, in secret and by a prefix."""

import json

import pytest

from tests.hosting.stored import count
from tests.play.campaign.post.posting import ASPECTS, Pings, link, thread_of
from tests.tapping import Thumb
from tests.world import labels, text


async def post(world, actor, content, channel=None):
    """The text of the bot's replies to a message, which is kept as `world.sent`."""
    channel = channel or world.channel
    world.sent = await actor.send(channel, content)
    return "\n".join(text(each) for each in channel.history() if each.id > world.sent.id)


async def ask(world, roll="notice", **options):
    """A function that gives the ask's message as it stands."""
    await world.run(world.gm, "ask", roll=roll, **options)
    asked = world.last()
    assert "Roll" in labels(asked)
    return lambda: next(each for each in world.channel.history() if each.id == asked.id)


async def test_a_post_answers_an_ask_once_with_its_target_and_the_last_pings_the_gm(table):
    asked = await ask(table, "notice # the ambush", target="9")
    await table.restart()
    pings = Pings(table)
    table.dice.load(3, 3)
    said = await post(table, table.ann, "I peer into the dark. [[Notice]]")
    assert "= **10** vs 9" in said
    assert "✅" in said
    assert link(table, asked()) in said
    assert "= **10** vs 9" in text(asked())
    assert "Waiting for Brand\n" in text(asked())
    await table.ann.edit(table.sent, "I peer into the gloom. [[Notice]] [[notice]]")
    assert "already rolled" in text(await table.click(table.ann, "Roll", asked()))
    table.dice.load(1, 1)
    assert "vs 9" not in await post(table, table.ann, "[[notice]]")
    assert pings() == []
    table.dice.load(3, 3)
    await post(table, table.bob, "[[notice # squinting]]")
    assert "1 of 2" in text(asked())
    assert pings() == ["gm"]


@pytest.mark.parametrize(
    ("options", "typed", "answers"),
    [
        ({"target": "9"}, "[[2d6+notice]]", True),
        ({"target": "9"}, "[[noti]]", True),
        ({"target": "9"}, "[[notice vs 9]]", True),
        ({"target": "9"}, "[[Raven: notice]]", True),
        ({"target": "9"}, "/roll notice", True),
        ({"target": "Challenging"}, "[[notice vs challenging]]", True),
        ({"roll": "notice vs 9"}, "[[notice]]", True),
        ({"roll": "d20"}, "[[1d20]]", True),
        ({"target": "9"}, "[[notice vs 5]]", False),
        ({"target": "9", "hidden": True}, "[[notice vs 9]]", False),
        ({"roll": "int"}, "[[emp]]", False),
        ({"roll": "notice-2"}, "[[notice]]", False),
        ({}, "[[notice+1]]", False),
        ({}, "[[notice adv]]", False),
        ({}, "[[2x notice]]", False),
        ({}, "[[2d6+4]]", False),
        ({}, "[[secret notice]]", False),
        ({}, "[[notice]] [[blind d6]]", False),
        ({}, "||[[notice]]||", False),
        ({"players": "Brand"}, "[[notice]]", False),
    ],
)
async def test_only_plainly_the_same_roll_is_an_answer(table, options, typed, answers):
    asked = await ask(table, **options)
    before = text(asked())
    said = await post(table, table.ann, typed)
    assert said
    assert "⚠" not in said
    assert ("Answers" in said, text(asked()) != before) == (answers, answers)


@pytest.mark.parametrize(
    ("game", "values", "roll", "other"),
    [
        ("empyrean", ASPECTS, "force", "spirit"),
        ("bodgers", "STR 7, DEX 7", "str", "dex"),
        ("freeform", "Wits 2, Grit 2", "d20+wits", "d20+grit"),
        ("coc", "Listen 40, Spot Hidden 40", "spot hidden", "listen"),
        ("blades", "Prowl 2, Hunt 2", "prowl", "hunt"),
    ],
)
async def test_an_ask_is_answered_in_every_kind_of_game(world, game, values, roll, other):
    await world.name_gm()
    await world.make(world.ann, "Raven", game, values)
    await ask(world, roll)
    assert "Answers" not in await post(world, world.ann, f"[[{other}]]")
    assert "Answers" in await post(world, world.ann, f"[[{roll}]]")


async def test_a_hidden_target_stays_hidden_and_the_other_rolls_are_made_and_logged(table):
    await ask(table, "melee")
    await ask(table, target="7351", hidden=True)
    table.dice.load(3, 3, 2, 2, 17)
    said = await post(table, table.ann, "[[d20]] [[melee]] [[notice]] [[Some Wiki Page]]")
    assert said.count("Answers") == 2
    assert "Failure" in said
    history = await table.say(table.ann, "history")
    assert all(f"**{total}**" in history for total in (10, 17))
    assert count(table.database, "rolls") == 3
    assert "7351" not in said + history
    assert "%" not in said.partition("Answers")[0]


async def test_each_character_answers_for_itself_and_a_gm_for_someone_absent(table):
    await table.make(table.ann, "Wolf", "2d6", "INT 0")
    asked = await ask(table, players="Raven, Wolf, Brand")
    await post(table, table.ann, "[[notice as Raven]]")
    assert "Waiting for Wolf, Brand" in text(asked())
    assert "Answers" not in await post(table, table.gm, "[[Ogre: notice]]")
    assert "⚠" in await post(table, table.ann, "[[Brand: notice]]")
    assert "Brand (by the GM)" in await post(table, table.gm, "[[Brand: notice]]")
    assert text(asked()).endswith("Waiting for Wolf")


async def test_a_newcomer_answers_an_open_ask_but_not_from_a_thread_or_once_it_is_gone(table):
    asked = await ask(table, "2d6")
    assert "Answers" not in await post(table, table.ann, "[[2d6]]", await thread_of(table))
    assert "Answers" not in await post(table, table.gm, "[[2d6]]")
    assert "Answers" in await post(table, table.admin, "[[2d6]]")
    await table.bot.get_channel(table.channel.id).get_partial_message(asked().id).delete()
    await table.env.settle()
    assert "Answers" not in await post(table, table.ann, "[[2d6]]")


async def test_an_edit_that_mends_a_slip_answers_once(table):
    asked = await ask(table)
    assert "⚠" in await post(table, table.ann, "[[notcie]]")
    table.dice.load(3, 3)
    await table.ann.edit(table.sent, "[[notice]]")
    await table.ann.edit(table.sent, "[[notice]] there")
    assert text(asked()).count("**10**") == 1


@pytest.mark.parametrize("typed", ["[[Ogre: bod]]", "[[bod as Ogre]]", "o> Grr [[bod]]"])
async def test_a_hidden_npc_shows_only_its_total_by_each_route(table, typed):
    await table.run(table.gm, "sheet prefix", text="o>", character="Ogre")
    table.dice.load(1, 2)
    said = await post(table, table.gm, typed)
    assert "**40**" in said
    assert "37" not in said
    assert "40" not in await post(table, table.bob, typed.replace("bod", "grr"))


@pytest.mark.parametrize(("word", "roller_sees"), [("secret", True), ("blind", False)])
async def test_secret_words_keep_a_roll_from_the_channel_and_need_a_gm(table, word, roller_sees):
    table.dice.load(6, 6)
    assert "16" not in await post(table, table.ann, f"[[{word} notice]]")
    notice = table.last()
    assert "**16**" in text(await table.click(table.gm, "View", notice))
    assert ("**16**" in text(await table.click(table.ann, "View", notice))) == roller_sees
    await table.run(table.admin, "setup gm", who=table.gm, remove=True)
    assert "needs a GM" in await post(table, table.ann, f"[[{word} notice]]")
    assert await post(table, table.ann, f"[[{word} passage]] [[Note: as agreed]]") == ""


@pytest.fixture
async def pack(table):
    """Ann plays Raven, and Wolf by a prefix."""
    await table.make(table.ann, "Wolf", "2d6", "INT 0")
    await table.run(table.ann, "sheet prefix", text="w:text")
    await table.run(table.ann, "sheet use", character="Raven")
    return table


async def test_a_prefix_picks_the_roller_for_its_owner_alone(pack):
    await pack.run(pack.ann, "sheet prefix", text="[text]", character="Wolf")
    await pack.run(pack.ann, "sheet prefix", text="wolf", character="Wolf")
    await pack.run(pack.ann, "sheet prefix", text="w::", character="Raven")
    await pack.restart()
    for typed, who in {
        "w: sniffs [[notice]]": "Wolf",
        "W:[[notice]]": "Wolf",
        "[sniffs [[notice]] ]": "Wolf",
        "Wolf sniffs [[notice]]": "Wolf",
        "Wolfram waves [[notice]]": "Raven",
        "[[notice]] w:": "Raven",
        "w:: [[notice]]": "Raven",
        "w: [[notice as Raven]]": "Raven",
    }.items():
        assert f"**{who}**" in await post(pack, pack.ann, typed), typed
    assert "**Brand**" in await post(pack, pack.bob, "w: [[notice]]")
    assert await post(pack, pack.ann, "w: sniffs at [[Some Wiki Page]]") == ""


async def test_a_proxied_post_rolls_once_and_its_reply_outlives_the_message(pack):
    asked = await ask(pack, players="Wolf, Brand")
    hook = pack.guild.create_webhook(pack.channel)
    context_for = pack.bot.services.context_for

    async def after_the_deletion(caller):
        pack.bot.services.context_for = context_for
        pack.env.backend.delete_message(pack.channel.id, caller.request)
        return await context_for(caller)

    pack.bot.services.context_for = after_the_deletion
    pack.dice.load(3, 3)
    await pack.ann.send(pack.channel, "w: sniffs [[notice]]")
    await hook.send("sniffs [[notice]]")
    _, reply, _ = map(text, pack.channel.history()[-3:])
    assert "Wolf" in reply
    assert link(pack, asked()) in reply
    assert not any(each.content.startswith("w:") for each in pack.channel.history())


async def test_a_prefix_never_rolls_as_someone_else_once_its_character_is_lost(pack):
    await pack.run(pack.ann, "sheet give", character="Wolf", player=pack.bob)
    pack.dice.load()
    assert "not yours to play" in await post(pack, pack.ann, "w: [[notice]]")
    assert await post(pack, pack.ann, "w: [[Some Wiki Page]]") == ""
    assert "Only the owner" in await pack.say(pack.ann, "sheet prefix", text="b", character="Brand")
    for bad in ("text", "[[", "x" * 81):
        assert "start with, such as" in await pack.say(pack.ann, "sheet prefix", text=bad)


async def test_a_prefix_is_removed_undone_tapped_in_exported_and_erased(pack):
    assert "You have `w:`" in await pack.say(pack.ann, "sheet prefix", text="x", remove=True)
    await pack.run(pack.ann, "sheet prefix", text="W:", remove=True)
    assert "**Raven**" in await post(pack, pack.ann, "w: [[notice]]")
    await pack.run(pack.ann, "undo")
    assert "**Wolf**" in await post(pack, pack.ann, "w: [[notice]]")
    thumb = await Thumb(pack, pack.gm).open(character="Wolf")
    await thumb.tap("Party")
    await thumb.open_from(thumb.panel, "Waiting")
    await thumb.fill(await thumb.tap("Prefix"), text="pet:")
    assert "**Wolf**" in await post(pack, pack.gm, "pet: [[notice]]")
    exported = await pack.run(pack.gm, "privacy export")
    (file,) = (exported.followups or [exported.response])[-1].attachments
    (place,) = json.loads(await file.read())["places"]
    assert [each["prefix"] for each in place["prefixes"]] == ["pet:"]
    await pack.run(pack.gm, "privacy delete")
    await pack.click(pack.gm, next(x for x in labels(pack.last(pack.gm)) if "Delete" in x))
    assert count(pack.database, "prefixes") == 1
