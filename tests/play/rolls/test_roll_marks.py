"""What a roll says besides its dice: how it was made, who changed it, and its comment."""

import msgspec
import pytest

from bot.play.admin.anonymity import Leaver, without_user
from bot.render.text.past.records import record_text
from bot.store import rolls
from bot.store.records import Record
from tests.hosting.stored import query
from tests.play.rolls.test_history import exported
from tests.play.rolls.test_roll import adjust
from tests.world import text

BY_HAND = "faces entered by hand"
OTHERS = "other private rolls by this player here that hour: "
EMOJI = "<:d20:123456789012345678>"


async def by_hand_and_adjusted(world, actor, count, **options):
    faces = " ".join("6" * count)
    await world.run(actor, "roll", expression=f"{count}x d6 vs 4", faces=faces, **options)
    for _ in range(5):
        await adjust(world, actor, "+100000000000000", which="2")


@pytest.mark.parametrize("count", [2, 100])
async def test_no_length_pushes_off_the_marks(world, count):
    long_named = world.guild.add_member(world.env.create_user("long"), nick="_*" * 16)
    for _ in range(8):
        await by_hand_and_adjusted(world, long_named, count, to="me")
        await world.click(long_named, "Reveal")
        shown = text(world.last())
        assert all(mark in shown for mark in (BY_HAND, "revealed", OTHERS, "adjusted"))
    page = await world.say(world.bob, "history")
    assert page.count(BY_HAND) == page.count(OTHERS) == page.count("adjusted ×5") == 8
    assert page.endswith("90 days.")
    notes = [row["notes"] for row in await exported(world, world.bob)]
    assert all(BY_HAND in each and OTHERS in each for each in notes)


async def test_a_reveal_counts_the_other_private_rolls_of_that_hour(world):
    await world.name_gm()
    await world.run(world.ann, "roll", expression="d20", to="me")
    query(world.database, "UPDATE rolls SET at = at - 1900")
    await world.run(world.ann, "roll", expression="d20", to="me")
    await world.run(world.ann, "roll", expression="d20", to="me")
    chosen = world.last(world.ann)
    await world.run(world.ann, "roll", expression="d20", to="gm")
    await world.run(world.ann, "roll", expression="d20 # to me")
    await world.run(world.ann, "roll", expression="d20", to="me", channel=world.other_channel)
    await world.run(world.bob, "roll", expression="d20", to="me")
    await world.click(world.ann, "Reveal", chosen)
    assert text(world.last()).endswith(f"revealed · {OTHERS}2")
    assert f"{OTHERS}2" in await world.say(world.admin, "history")


async def test_an_adjuster_can_be_taken_out_of_a_roll(world):
    await world.name_gm()
    made = await world.run(world.ann, "roll", expression=f"d1 for {world.gm.mention}", to="gm")
    await adjust(world, world.ann, "+1", made.response)
    await world.click(world.gm, "View")
    await adjust(world, world.gm, "+2")
    (record,) = await rolls.latest(world.bot.services.database.read(world.guild.id), "1", 1)
    assert [each.user for each in record.adjusted] == [world.ann.id, world.gm.id]
    assert query(world.database, "SELECT 1 FROM traces WHERE user = ?", world.gm.id)

    left = without_user(record, Leaver(world.gm.id))
    assert record_text(left)[0].endswith("adjusted +1 by ann · adjusted +2")
    assert str(world.gm.id) not in msgspec.json.encode(left).decode()
    assert without_user(record, Leaver(world.bob.id, ["bob"])) == record


def test_where_no_id_was_stored_a_user_is_found_by_name():
    old = Record(1, 1, 1, 1, 0, "Ann against Anna", (), adjustments=("+1 by Ann", "−2 by Anna"))
    left = without_user(old, Leaver(2, ["Ann"]))
    assert (left.who, left.adjustments) == ("someone against Anna", ("+1", "−2 by Anna"))


@pytest.mark.parametrize("lead", ["d1 ", "d1+0 at ", "d1 vs 1 ", "d1 # "])
async def test_mentions_and_emoji_in_a_comment_are_shown_and_ping_nobody(world, lead):
    role = world.guild.create_role("Party", mentionable=True)
    await world.make(world.ann, "Raven", "2d6", "AGI 2")
    for comment in (world.bob.mention, f"<@&{role.id}>", f"<#{world.channel.id}>", EMOJI):
        await world.run(world.ann, "roll", expression=lead + comment)
        by_slash = world.last()
        await world.ann.send(world.channel, f"[[{lead}{comment}]]")
        for message in (by_slash, world.last()):
            assert text(message).startswith("**Raven** · ")
            assert text(message).splitlines()[0].endswith(f" {comment}")
            assert not world.pinged_by(message)
        assert (await world.say(world.bob, "history")).count(comment) == 2


async def test_a_shortened_comment_is_not_cut_through_a_mention(world):
    await world.run(world.ann, "roll", expression=f"900d1 # {'a' * 50} {world.bob.mention}")
    assert text(world.last()).splitlines()[0] == f"**ann** · {'a' * 50} …"


@pytest.mark.parametrize(
    ("expression", "faces", "working"),
    [
        ("{4d6kh3, 4d6kh3}kh1", [1, 2, 3, 4, 6, 5, 4, 3], "{~~[1, 2, 3, 4]~~, [6, 5, 4, ~~3~~]}"),
        ("{{d6r1, d6}kh1, d8}kh1", [1, 2, 3, 8], "{~~{[1↻, 2], [3]}~~, [8]}"),
    ],
)
async def test_a_dropped_option_is_struck_through_once(world, expression, faces, working):
    world.dice.load(*faces)
    assert f"` {working} = " in await world.say(world.ann, "roll", expression=expression)
