"""Uploading the pictures, in the real process. No reply waits for it."""

import re

import pytest

from bot.render.images.die_faces import every_face
from tests.loopback import rules
from tests.loopback.people import Person
from tests.loopback.process import Process
from tests.loopback.server import FakeDiscord

ALL = {face.name for face in every_face()}


@pytest.fixture
async def fake():
    async with FakeDiscord() as fake:
        yield fake


def hold_all_but(fake, die):
    for name in ALL:
        if not name.startswith(f"{die}_"):
            fake.emoji.add(name)


async def dice_of(fake, expression):
    """How each die of a roll is shown: as the die that is pictured, or as "text"."""
    act = await Person(fake).slash("roll", expression=expression)
    assert not fake.calls["edit_answer"], "it was deferred"
    for name, id in re.findall(r"<:(\w+):(\d+)>", act.text):
        assert fake.emoji.held[name]["id"] == id
    return [die or "text" for die in re.findall(r"<:(d\w+?)_|\[\d+\]", act.text)]


async def test_a_restart_resumes_and_a_second_start_uploads_nothing(fake, tmp_path):
    fake.emoji.open()
    fake.round_trip = (0.02, 0.02)
    async with Process(fake, tmp_path) as bot:
        await bot.until(lambda: len(fake.emoji.held) >= 15)
    assert len(fake.emoji.held) < len(ALL)
    fake.round_trip = (0, 0)
    async with Process(fake, tmp_path) as bot:
        await bot.logs("pictures of dice")
    assert fake.emoji.held.keys() == ALL
    fake.calls.clear()
    async with Process(fake, tmp_path) as bot:
        await bot.until(lambda: fake.calls["held_emoji"])
        await dice_of(fake, "d6")
        assert await dice_of(fake, "d6+d100") == ["d6", "d100"]
    assert not fake.calls["upload_emoji"]


async def test_a_slow_upload_holds_up_no_reply_and_no_stop(fake, tmp_path):
    hold_all_but(fake, "d8")
    async with Process(fake, tmp_path) as bot:
        await bot.until(lambda: fake.calls["held_emoji"])
        assert await dice_of(fake, "d6+d8") == ["text", "text"]
        fake.emoji.listing.set()
        await bot.until(lambda: fake.calls["upload_emoji"])
        assert await dice_of(fake, "d6+d8") == ["d6", "text"]
        assert await bot.stop() == 0
        assert "Traceback" not in bot.log


@pytest.mark.parametrize(
    ("fault", "logged"),
    [
        (lambda fake: fake.fail("upload_emoji", *rules.TOO_MANY_EMOJI), "Some dice stay text"),
        (lambda fake: fake.fail("upload_emoji", 429), "rate limited"),
        (lambda fake: fake.reset("upload_emoji", after=True), "Some dice stay text"),
    ],
    ids=["refused", "rate-limited", "confirmation lost"],
)
async def test_a_failing_upload_leaves_text_and_is_resumed(fake, tmp_path, fault, logged):
    hold_all_but(fake, "d8")
    fake.emoji.open()
    fault(fake)
    async with Process(fake, tmp_path) as bot:
        await bot.logs(logged)
        assert await dice_of(fake, "d6+d8") == ["d6", "text"]
        fake.recover()
        await bot.logs("pictures of dice")
        assert await dice_of(fake, "d6+d8") == ["d6", "d8"]
        assert "Traceback" not in bot.log
    assert fake.emoji.held.keys() == ALL
