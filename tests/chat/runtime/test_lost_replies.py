"""When Discord loses or refuses a reply, no change stands without someone being told."""

import pytest

from tests.chat.runtime.party import shares_a_process
from tests.loopback import payloads, rules
from tests.loopback.people import control_in

pytestmark = shares_a_process
STANDS = "That went through"
EVERY_WAY_OUT = "callback|follow_up|edit_answer|send|edit"
either_side = pytest.mark.parametrize("after", [False, True], ids=["before", "after"])


@either_side
async def test_after_one_reset_a_command_and_an_inline_roll_are_answered_once(party, after):
    await party.make_raven()
    sends = party.fake.calls["send"]
    party.fake.reset("callback", after=after, times=1)
    party.fake.reset("send", after=after, times=1)
    damage, roll = await party.ann.slash("damage", amount="5"), await party.ann.say("[[7d1]]")
    await party.until(lambda: party.fake.calls["send"] == sends + 2)
    assert await party.hit_points() == 895
    assert (len(damage.answers), len(roll.answers), party.fake.posts) == (1, 1, [])
    assert "**895/900**" in damage.text
    assert "**7**" in roll.text


@either_side
async def test_after_one_reset_a_form_opens_and_a_tracker_is_kept_current(party, after):
    await party.make_raven()
    party.fake.reset("callback", after=after, times=1)
    tracker = await party.fight(characters="Raven", order="1")
    party.fake.reset("callback", after=after, times=1)
    form = await party.ann.slash("sheet edit")
    party.fake.reset("edit", after=after, times=1)
    await party.ann.submit(form, values="HP 123/900")
    await party.shows(tracker, "123/900")
    assert len(form.answers) == 1


async def test_a_result_that_cannot_be_a_reply_is_posted_to_the_channel(party):
    await party.make_raven()
    party.fake.reset("callback")
    await party.ann.slash("damage", amount="5").send()
    await party.sees_posted("**895/900**")


async def test_a_forms_private_result_is_not_posted_but_its_user_is_told(party):
    await party.make_raven()
    form = await party.ann.slash("sheet edit")
    party.fake.reset("callback")
    await party.ann.submit(form, values="HP 123/900").send()
    await party.sees_posted(f"<@{party.ann.id}> {STANDS}")
    assert not any("123" in payloads.words(each) for each in party.fake.posts)
    party.fake.recover()
    assert await party.hit_points() == 123


async def test_with_discord_cut_off_the_user_is_told_at_their_next_command(party):
    await party.make_raven()
    party.fake.reset(EVERY_WAY_OUT)
    sends = party.fake.calls["send"]
    await party.ann.slash("damage", amount="5").send()
    # Three tries at posting the result, and three at posting that it stands.
    await party.until(lambda: party.fake.calls["send"] == sends + 6)
    party.fake.recover()
    party.fake.reset("follow_up")
    follow_ups = party.fake.calls["follow_up"]
    await party.ann.slash("help")
    await party.until(lambda: party.fake.calls["follow_up"] == follow_ups + 3)
    party.fake.recover()
    await party.hears(await party.ann.slash("help"), "you did earlier went through")


async def test_what_automod_blocks_is_owned_up_to(party):
    ann = party.ann
    await party.make_raven()
    blow, damage = await party.blow()
    tracker = await party.fight()
    party.fake.blocked_words = ["Raven", "Giant"]

    for change in (
        ann.slash("damage", amount="5", character="Raven"),
        ann.use(blow, "Apply"),
        ann.use(tracker, "Join"),
    ):
        assert STANDS in (await change).text
    assert await party.hit_points() == 900 - 5 - damage

    assert "`/history` has it" in (await ann.slash("roll", expression="41d1 # Raven")).text
    await ann.say("[[43d1 # Raven]]").send()
    await party.sees_posted(f"<@{ann.id}> I rolled that")
    history = (await ann.slash("history")).text
    assert "**41**" in history
    assert "**43**" in history


async def test_an_inline_roll_whose_reply_is_lost_is_owned_up_to(party):
    party.fake.reset("send", times=3)
    await party.ann.say("[[1d6]]").send()
    await party.sees_posted(f"<@{party.ann.id}> I rolled that")


async def test_a_contest_whose_edit_is_lost_is_edited_through_the_channel(party):
    contest = await party.message_with(party.ann.slash("contest", roll="d1", against="2d1"), "Roll")
    party.fake.reset("callback", times=3)
    click = await party.bob.use(contest, "Roll").send()
    await party.shows(contest, "wins by **1**")
    await party.until(lambda: click.acknowledged)


async def test_a_contest_that_could_not_be_edited_at_all_is_redrawn_by_the_next_click(party):
    contest = await party.message_with(party.ann.slash("contest", roll="d1", against="2d1"), "Roll")
    party.fake.reset("callback", times=3)
    party.fake.reset("edit")
    assert STANDS in (await party.bob.use(contest, "Roll")).text
    assert "sealed" in party.shown(contest)
    party.fake.recover()
    await party.bob.use(contest, "Roll")
    assert "wins by **1**" in party.shown(contest)
    assert not control_in(party.fake.messages.now(contest), "Roll")


async def test_a_tracker_whose_buttons_alone_are_stale_is_redrawn_by_the_next_click(party):
    fake, ann = party.fake, party.ann
    await party.make_raven()
    tracker = await party.fight(characters="Raven", order="1")
    await ann.use(tracker, "Next")
    await ann.use(fake.messages.now(tracker), "Back")
    stale = fake.messages.now(tracker)
    await ann.use(stale, "Next")
    # Back restores the text, under buttons for a later step. That edit is refused, and
    # the message is put back as it would be had the edit for Next been lost too.
    fake.fail("edit", *rules.THREAD_ARCHIVED)
    fake.fail("callback", *rules.THREAD_ARCHIVED, times=1)
    assert STANDS in (await ann.use(fake.messages.now(tracker), "Back")).text
    fake.recover()
    fake.messages.edit(stale["channel_id"], stale["id"], stale)

    await party.hears(await ann.use(stale, "Next"), "already moved on")
    await ann.use(fake.messages.now(tracker), "Next")
    assert "Round 2" in party.shown(tracker)


@pytest.mark.parametrize("refusal", [rules.THREAD_ARCHIVED, rules.TOO_MANY_EDITS], ids=str)
async def test_a_tracker_is_edited_again_after_a_refusal_that_can_pass(party, refusal):
    await party.make_raven()
    tracker = await party.fight(characters="Raven", order="1")
    await party.ann.slash("damage", amount="1")
    await party.shows(tracker, "899/900")
    party.fake.fail("edit", *refusal)
    await party.refusal_logged(party.ann.slash("damage", amount="1"), "edit a message")
    party.fake.recover()
    await party.ann.slash("damage", amount="1")
    await party.shows(tracker, "897/900")
