"""Laid-out messages where they meet ordinary ones, which Discord does not let them mix with."""

from tests.chat.runtime.party import shares_a_process
from tests.loopback import payloads
from tests.loopback.people import controls

pytestmark = shares_a_process


def as_released(party, message, **body):
    """The same controls, in a message with content or an embed, as version 0.1.0 posted it."""
    rows = [{"type": 1, "components": [each]} for each in controls(message)]
    old = payloads.message(message["channel_id"], payloads.APPLICATION, body | {"components": rows})
    return old | {"flags": message["flags"] & payloads.EPHEMERAL}


async def test_a_card_that_was_posted_as_an_embed_is_redrawn(party):
    await party.make_raven()
    (card,) = (await party.ann.slash("sheet show")).answers
    old = as_released(party, card, content="You now play Raven.", embeds=[{"title": "Raven"}])
    await party.ann.use(old, "cardroll")
    now = party.fake.messages.now(old)
    assert now["flags"] == payloads.EPHEMERAL | payloads.LAID_OUT
    assert payloads.words(now).startswith("## Raven")


async def test_a_tracker_that_was_posted_as_text_is_redrawn(party):
    await party.make_raven()
    tracker = await party.fight()
    await party.ann.use(tracker, "Join")
    await party.shows(tracker, "Raven")
    tracker = party.fake.messages.now(tracker)
    old = as_released(party, tracker, content="⚔️ **Round 1**") | {"id": tracker["id"]}
    party.fake.messages.delete(tracker["id"])
    await party.ann.use(old, "Next")
    await party.shows(tracker, "**Round 2**")
