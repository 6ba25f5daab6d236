"""An interaction that is too old to answer changes nothing, whatever the host's clock says."""

import asyncio

import pytest

from tests.chat.runtime.party import Party, shares_a_process
from tests.loopback.process import Process
from tests.loopback.server import FakeDiscord

pytestmark = shares_a_process
DROPPED = "refused an acknowledgement: 404 10062"


async def test_late_commands_clicks_and_forms_change_nothing(party):
    ann, bob = party.ann, party.bob
    await party.name_gm()
    await party.make_raven()
    blow, _ = await party.blow()
    asked = await party.message_with(party.gm.slash("ask", roll="d1"), "Roll")
    contest = await party.message_with(bob.slash("contest", roll="d1"), "Roll")
    tracker = await party.fight()
    form = await ann.slash("sheet edit", character="Raven")

    for late in (
        ann.slash("damage", amount="5", character="Raven"),
        ann.submit(form, values="HP 1/900"),
        ann.use(blow, "Apply"),
        ann.use(asked, "Roll"),
        ann.use(contest, "Roll"),
        bob.use(tracker, "Join"),
    ):
        await party.refusal_logged(late, DROPPED, age=3.1)

    assert await party.hit_points() == 900
    assert party.fake.posts == []
    for message in (asked, contest):
        assert not (await ann.use(message, "Roll")).private
    assert "Nobody has joined" in (await ann.slash("fight show")).text


async def test_a_command_that_is_only_nearly_too_old_is_answered_in_public(party):
    await party.make_raven()
    damage = await (await party.ann.slash("damage", amount="5").send(age=1.8)).answer()
    assert "**895/900**" in damage.text
    assert not damage.private
    assert party.fake.messages.now(damage.original) is None, '"thinking" was left behind'


async def test_a_command_that_is_retried_during_a_gateway_drop_acts_once(party):
    await party.make_raven()
    gateway, damage = party.fake.gateway, party.ann.slash("damage", amount="5")
    gateway.accepting.clear()
    gateway.cut()
    await damage.send()
    await asyncio.sleep(3)
    retry = party.ann.slash("damage", amount="5")
    gateway.accepting.set()
    await gateway.connected.wait()
    assert "900 → **895/900**" in (await retry).text
    await party.until(lambda: damage.callbacks)
    assert await party.hit_points() == 895
    assert not damage.acknowledged


@pytest.mark.parametrize("discord_ahead", [300, -300])
async def test_a_wrong_host_clock_neither_admits_the_late_nor_delays_the_rest(
    tmp_path, discord_ahead
):
    async with FakeDiscord() as fake:
        fake.clock_ahead = discord_ahead
        async with Process(fake, tmp_path) as bot:
            party = Party(bot)
            # The first event since the start. Where the host is behind, it looks brand new.
            late = party.ann.slash("sheet new", name="Ghost", game="freeform")
            await party.refusal_logged(late, "Discord refused", age=300)
            await party.make_raven()
            assert fake.calls["edit_answer"] == 0, "it was taken for late, and put off"
            await party.refusal_logged(party.ann.slash("damage", amount="5"), DROPPED, age=3.1)
            assert "custom_id" in (await party.ann.slash("sheet edit")).answers[0]
            assert "Ghost" not in (await party.ann.slash("sheet list")).text
            assert await party.hit_points() == 900


@pytest.mark.parametrize("step", [300, -300])
async def test_a_clock_that_is_reset_while_the_bot_runs_is_learned(party, step):
    await party.make_raven()
    try:
        party.fake.clock_ahead = step
        await party.ann.slash("damage", amount="1")
        await party.refusal_logged(party.ann.slash("damage", amount="5"), DROPPED, age=3.1)
        assert "custom_id" in (await party.ann.slash("sheet edit")).answers[0]
    finally:
        party.fake.clock_ahead = 0
        remaining = await party.hit_points()
    assert remaining == 899
