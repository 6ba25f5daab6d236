"""Whose language a message is in, where nobody has just asked for it."""

import json

import pytest

from tests.languages.pseudo import Longer
from tests.tapping import Thumb
from tests.world import components, controls, text

LETTERS = {"de": "ж", "fr": "ω", "en": "ש", "en-US": "ა"}
LANGUAGES = {locale: Longer(letter) for locale, letter in LETTERS.items()}


def languages_of(message):
    said = text(message) + json.dumps(components(message), ensure_ascii=False)
    return {locale for locale, letter in LETTERS.items() if letter in said}


@pytest.fixture
async def table(world, locales, monkeypatch):
    """A French server, where Ann's Discord is in German and the GM's in English."""
    monkeypatch.setattr("bot.chat.runtime.readers.translations", lambda it: LANGUAGES[it])
    locales |= {world.ann.id: "de", world.guild.id: "fr"}
    await world.bot.get_guild(world.guild.id).edit(preferred_locale="fr")
    await world.env.settle()
    await world.name_gm()
    await world.make(world.ann, "Raven", "2d6", "AGI 2")
    return world


def now(world, message, channel=None):
    shown = (channel or world.channel).history(viewer=world.ann)
    return next(each for each in shown if each.id == message.id)


async def test_a_tracker_stays_in_its_channels_language_whoever_changes_a_sheet(table):
    await table.run(table.ann, "fight start", characters="Raven")
    tracker = table.last()
    await table.restart()
    elsewhere = {"channel": table.other_channel}
    await table.run(table.admin, "setup language", language="en", scope="channel", **elsewhere)
    hurt = await table.run(table.ann, "damage", amount="3", character="Raven", **elsewhere)
    assert languages_of(hurt.response) == {"en"}
    assert "7/10" in text(now(table, tracker))
    assert languages_of(now(table, tracker)) == {"fr"}
    await table.ann.click(tracker, custom_id=controls(tracker)[0]["custom_id"])
    assert languages_of(now(table, tracker)) == {"fr"}


async def test_a_panel_stays_in_its_readers_language(table):
    panel = await Thumb(table, table.ann).open()
    await table.run(table.gm, "damage", amount="3", character="Raven")
    assert "7/10" in panel.text
    assert languages_of(panel.panel) == {"de"}


async def test_a_clock_is_redrawn_for_its_own_channel(table):
    for channel in (table.channel, table.other_channel):
        await table.run(table.admin, "setup campaign", name="Reach", channel=channel)
    clock = (await table.run(table.gm, "clock", name="Alarm", size=4)).response
    before = text(clock)
    await table.run(table.gm, "clock", name="Alarm", change="+1", channel=table.other_channel)
    assert text(now(table, clock)) != before
    assert languages_of(now(table, clock)) == {"fr"}


async def test_a_roll_in_chat_follows_the_server_or_its_setting_and_a_thread_its_channel(table):
    await table.ann.send(table.channel, "[[d6]] [[d0]]")
    assert languages_of(table.last()) == {"fr"}
    await table.run(table.admin, "setup language", language="en", scope="channel")
    thread = await table.thread()
    await table.gm.send(thread, "[[d6]]")
    assert languages_of(table.last(table.gm, thread)) == {"en"}
    assert languages_of((await table.run(table.ann, "help")).response) == {"en"}


async def test_a_dm_is_in_the_language_of_its_last_command(table):
    ann = table.users["ann"]
    assert languages_of((await ann.slash("roll", expression="d6")).response) == {"de"}
    await ann.send_dm("d6")
    assert languages_of(ann.dm_channel.last_message) == {"de"}


async def test_a_refusal_of_a_public_button_is_its_readers(table):
    clock = (await table.run(table.gm, "clock", name="Alarm", size=4)).response
    await table.ann.click(clock, label="+1")
    assert languages_of(table.last(table.ann)) == {"de"}
    assert languages_of(now(table, clock)) == {"fr"}
