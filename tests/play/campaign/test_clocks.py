"""Progress clocks, by command, button and undo."""

import pytest

from tests.tapping import Thumb
from tests.world import labels, text


@pytest.fixture
async def alarm(world):
    await world.name_gm()
    world.posted = (await world.run(world.gm, "clock", name="The alarm", size=4)).response
    return world


def posted(world):
    return next(it for it in world.channel.history(viewer=world.ann) if it.id == world.posted.id)


async def test_its_message_keeps_up_by_every_route_and_after_a_restart(alarm):
    assert "○○○○ 0/4" in text(posted(alarm))
    await alarm.click(alarm.gm, "+1", posted(alarm))
    assert "●○○○ 1/4" in text(posted(alarm))
    await alarm.restart()
    assert "1 → 3/4" in await alarm.say(alarm.gm, "clock", name="alarm", change="+2")
    assert "●●●○ 3/4" in text(posted(alarm))
    await alarm.run(alarm.gm, "undo")
    assert "●○○○ 1/4" in text(posted(alarm))


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ({"change": "+9"}, "●●●● 0 → 4/4 · **Full!**"),
        ({"change": "−1"}, "○○○○ 0/4"),
        ({"change": " 2"}, "0 → 2/4"),
        ({"change": "=3", "size": 12}, "●●●○○ ○○○○○ ○○ 0 → 3/12"),
        ({"change": "lots"}, "can't read `lots`"),
    ],
)
async def test_changes_stay_within_its_segments(alarm, options, shown):
    assert shown in await alarm.say(alarm.gm, "clock", name="the Alarm", **options)


async def test_a_misspelled_name_begins_nothing(alarm):
    assert "The alarm" in await alarm.say(alarm.gm, "clock", name="the alrm", change="+1")
    assert (await alarm.say(alarm.gm, "clock")).count("🕒") == 1


async def test_only_the_gm_turns_it_unless_there_is_none(alarm):
    assert "Only the campaign's GM" in text(await alarm.click(alarm.ann, "+1", posted(alarm)))
    assert "Only the campaign's GM" in await alarm.say(alarm.ann, "clock", name="Mine", size=4)
    await alarm.run(alarm.admin, "setup gm", who=alarm.gm, remove=True)
    await alarm.click(alarm.ann, "+1", posted(alarm))
    assert "1/4" in text(posted(alarm))
    assert "needs a GM" in await alarm.say(alarm.ann, "clock", name="Mine", hidden=True)


async def test_a_hidden_clock_is_as_good_as_none_to_a_player(alarm):
    async def tries():
        return [
            await alarm.say(alarm.ann, "clock"),
            await alarm.say(alarm.ann, "clock", name="Doom"),
            await alarm.say(alarm.ann, "clock", name="Doom", size=4),
            await alarm.say(alarm.ann, "clock", name="#2", change="+1"),
            await alarm.suggest(alarm.ann, "clock", "name", "Do"),
            [line for line in (await alarm.say(alarm.ann, "recap")).splitlines() if "🕒" in line],
        ]

    before = await tries()
    made = await alarm.run(alarm.gm, "clock", name="Doom", size=6, hidden=True, change="+2")
    assert made.response.flags.ephemeral
    assert await tries() == before
    await alarm.run(alarm.gm, "clock", name="Doom", change="+1")
    assert (await alarm.run(alarm.gm, "undo")).response.flags.ephemeral
    await alarm.click(alarm.gm, "Reveal", made.response)
    assert "**Doom** ●●○○○○ 2/6" in text(alarm.last())


async def test_hiding_it_stops_its_public_message_from_telling(alarm):
    stale = posted(alarm)
    await alarm.run(alarm.gm, "clock", name="The alarm", hidden=True, change="+2")
    assert "put away" in text(posted(alarm))
    assert not labels(posted(alarm))
    assert stale.id == posted(alarm).id
    assert "2/4" in await alarm.say(alarm.gm, "clock", name="alarm")


async def test_a_removal_is_undone_and_an_undo_waits_for_later_changes(alarm):
    first = await alarm.run(alarm.gm, "clock", name="alarm", change="+1")
    removed = await alarm.click(alarm.gm, "Remove", posted(alarm))
    assert "put away" in text(posted(alarm))
    assert "in the way" in text(await alarm.click(alarm.gm, "Undo", first.response))
    await alarm.click(alarm.gm, "Undo", removed.followups[0])
    assert "1/4" in await alarm.say(alarm.ann, "clock")


async def test_a_campaign_shares_those_made_before_it_and_the_panel_makes_more(alarm):
    there = {"channel": alarm.other_channel}
    assert "no clock" in await alarm.say(alarm.ann, "clock", **there)
    for channel in (alarm.channel, alarm.other_channel):
        await alarm.run(alarm.admin, "setup campaign", name="Reach", channel=channel)
    await alarm.run(alarm.gm, "clock", name="alarm", change="+1", **there)
    assert "1/4" in text(posted(alarm))
    await alarm.make(alarm.gm, "Guide", "freeform")
    thumb = await Thumb(alarm, alarm.gm).open()
    await thumb.tap("Party")
    listing = (await thumb.tap("Clocks")).response
    await thumb.fill(await thumb.tap("New clock", listing), name="@everyone", size="")
    assert "0/6" in text(alarm.last())
    assert not alarm.pinged_by(alarm.last())
