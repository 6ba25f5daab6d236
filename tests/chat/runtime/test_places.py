"""Places where the bot can do less than in a server's channel, and how it says so."""

import pytest

from tests.chat.runtime.party import Party, shares_a_process
from tests.loopback import payloads
from tests.loopback.people import control_in
from tests.loopback.process import Process
from tests.loopback.server import FakeDiscord

pytestmark = shares_a_process
INVITE = f"client_id={payloads.APPLICATION}&scope=bot+applications.commands"
PROMISE = "put `[[…]]` in any message"


async def explanations(who):
    asked = [who.slash("help"), who.slash("setup show"), who.slash("setup inline", mode="brackets")]
    return [(await each).text for each in asked]


async def test_a_member_promises_inline_rolls_and_warns_of_nothing(party):
    texts = await explanations(party.ann)
    assert PROMISE in texts[0]
    assert not any("⚠" in text for text in texts)
    assert "bot scope" not in party.bot.log


async def test_commands_installed_without_the_bot_say_so_with_the_invite_link(party):
    ann = Party(party.bot, 900).ann
    ann.has_own_install = ann.may_use_external_apps = False
    for text in await explanations(ann):
        assert "Only my commands are installed here" in text
        assert INVITE in text
        assert PROMISE not in text
    assert INVITE in (await ann.slash("setup game", game="2d6")).text


async def test_the_portals_settings_are_warned_of_at_start_and_in_help(tmp_path):
    async with FakeDiscord(message_content=False) as fake:
        fake.install_scopes = ["applications.commands"]
        async with Process(fake, tmp_path) as bot:
            await bot.logs("Add the bot scope")
            for text in await explanations(Party(bot).ann):
                assert "Message Content switched off" in text
                assert PROMISE not in text


async def test_a_private_thread_is_out_of_reach_until_the_bot_is_in_it(party):
    fake, ann, thread = party.fake, party.ann, payloads.private_thread(party.ann.guild)
    ann.channel = thread
    fake.closed_channels.add(int(thread["id"]))
    before = fake.calls.copy()
    start = ann.slash("fight start", order="1")
    tracker = await party.message_with(start, "Refresh")
    await party.hears(start, "Mention me here")
    await ann.slash("fight join", name="Ogre")
    turn = await ann.slash("fight next")
    await party.shows(tracker, "Round 2")
    assert len(turn.answers) == 1
    assert not {"send", "edit", "delete"} & set(fake.calls - before)

    fake.closed_channels.remove(int(thread["id"]))
    await fake.gateway.dispatch("THREAD_CREATE", thread)
    await ann.use(fake.messages.now(tracker), "Refresh")
    assert not control_in(fake.messages.now(tracker), "Refresh")
    assert PROMISE in (await ann.slash("help")).text

    removal = {"id": thread["id"], "guild_id": thread["guild_id"], "member_count": 1}
    removal["removed_member_ids"] = [str(payloads.APPLICATION)]
    await fake.gateway.dispatch("THREAD_MEMBERS_UPDATE", removal)
    await fake.gateway.caught_up()
    assert "Mention me here" in (await ann.slash("help")).text


async def test_without_use_external_apps_privacy_is_explained_once_and_buttons_work(party):
    party = Party(party.bot, 901)
    ann = party.ann
    ann.may_use_external_apps = False
    first = await ann.slash("roll", expression="d1")
    await party.hears(first, "Use External Apps")
    assert first.private
    assert INVITE in first.text
    second = await ann.slash("roll", expression="d1")

    await party.make_raven()
    blow, damage = await party.blow()
    await ann.use(blow, "Apply").send()
    await party.until(lambda: not control_in(party.fake.messages.now(blow), "Apply"))
    assert await party.hit_points() == 900 - damage
    for question in ("ask", "contest"):
        assert "Nobody else could answer" in (await ann.slash(question, roll="d6")).text
    assert len(second.answers) == 1


async def test_in_a_group_dm_a_friends_click_is_explained_and_touches_nothing(party):
    party = Party(party.bot, channel=payloads.group_dm())
    ann, bob = party.ann, party.bob
    await party.make_raven()
    start = ann.slash("fight start")
    tracker = await party.message_with(start, "Join")
    await party.hears(start, "each person has their own characters and fights")
    damage = await party.message_with(ann.slash("damage", amount="5"), "Undo")

    for message, label in ((tracker, "Join"), (damage, "Undo")):
        click = await bob.use(message, label)
        assert click.private
        assert f"Only <@{ann.id}> can use that" in click.text
    assert await party.hit_points() == 895
    await ann.use(tracker, "Join")
    await party.shows(tracker, "Raven")
    for question in ("ask", "contest"):
        assert "Nobody else could answer" in (await ann.slash(question, roll="d6")).text


@pytest.mark.parametrize("name", ["Иван", "Zoë Jr", "Raven"])
async def test_an_import_is_named_after_the_file_as_it_was_uploaded(party, name):
    file = f"{name}.txt", b"Pluck: 1\nGrit: 2"
    imported = await party.ann.slash("sheet import", file=file, game="freeform")
    assert f"Imported **{name}**" in imported.text
    assert imported.follow_ups == 0
