"""Twenty-five clicks at once, where a request to Discord takes up to 600 ms."""

import pytest

from tests.chat.runtime.party import shares_a_process
from tests.loopback.people import control_in

pytestmark = shares_a_process
SLOW, UNEVEN = (0.6, 0.6), (0.1, 0.6)


async def all_click(party, people, message, label, round_trip=SLOW):
    party.fake.round_trip = round_trip
    clicks = [await who.use(message, label).send() for who in people]
    await party.until(lambda: all(click.callbacks for click in clicks))
    assert [click.acknowledged for click in clicks] == [True] * 25
    return clicks


async def refused(party, clicks, count):
    """Wait until this many of the clicks have had a private answer."""

    def is_refused(click):
        return any(answer["flags"] for answer in click.answers)

    await party.until(lambda: sum(map(is_refused, clicks)) == count)


@pytest.mark.parametrize("round_trip", [SLOW, UNEVEN])
async def test_every_roll_of_an_ask_is_shown(party, round_trip):
    await party.name_gm()
    asked = await party.message_with(party.gm.slash("ask", roll="d20"), "Roll")
    await all_click(party, party.players, asked, "Roll", round_trip)
    await party.until(lambda: all(f"user{n} `d20`" in party.shown(asked) for n in range(2, 27)))


async def test_one_of_the_crowd_takes_up_a_contest_and_the_rest_are_told(party):
    contest = await party.message_with(party.gm.slash("contest", roll="d1", against="2d1"), "Roll")
    await refused(party, await all_click(party, party.players, contest, "Roll"), 24)
    await party.shows(contest, "wins by **1**")


@pytest.mark.parametrize("is_member", [True, False], ids=["member", "user install"])
async def test_everyone_who_joins_a_fight_is_on_the_tracker(party, is_member):
    for who in [] if is_member else party.players:
        who.guild += 1_000 << 22
    tracker = await party.fight()
    await all_click(party, party.players, tracker, "Join", UNEVEN)
    # The round is above them, and whose turn it is below.
    await party.until(lambda: len(party.shown(tracker).splitlines()) == 1 + 25 + 1)


async def test_apply_deals_its_damage_once(party):
    await party.make_raven()
    blow, damage = await party.blow()
    await refused(party, await all_click(party, [party.ann] * 25, blow, "Apply"), 24)
    await party.until(lambda: not control_in(party.fake.messages.now(blow), "Apply"))
    party.fake.round_trip = (0, 0)
    assert await party.hit_points() == 900 - damage
