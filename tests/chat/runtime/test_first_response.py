"""A first response that asks for no echo is, in all else, what discord.py would have sent."""

from tests.chat.runtime.party import shares_a_process

pytestmark = shares_a_process
EPHEMERAL = 64


async def test_a_roll_asks_for_no_echo_and_pings_nobody(party):
    echoes = party.fake.echoes
    await party.ann.slash("roll", expression=f"7d1 # <@{party.ann.id}> @everyone")
    sent = party.fake.last_callback["data"]
    assert "**7**" in sent["content"]
    assert sent["allowed_mentions"] == {"parse": []}
    assert not sent.get("flags", 0) & EPHEMERAL
    assert party.fake.echoes == echoes


async def test_a_private_roll_is_private_and_keeps_its_file(party):
    roll = await party.ann.slash("roll", expression="100x 20d1", to="me")
    assert party.fake.last_callback["data"]["flags"] & EPHEMERAL
    assert roll.files["in-full.md"].count(b"**20**") == 100


async def test_a_tracker_has_its_message_sent_back(party):
    await party.make_raven()
    echoes, fetches = party.fake.echoes, party.fake.calls["fetch_answer"]
    await party.fight(characters="Raven", order="1")
    assert (party.fake.echoes, party.fake.calls["fetch_answer"]) == (echoes + 1, fetches)
