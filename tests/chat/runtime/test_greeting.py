"""The offer of `/start` to a server that the bot has just joined."""

import discord

from tests.chat.runtime.party import shares_a_process
from tests.loopback import payloads
from tests.loopback.people import Person, control_in

pytestmark = shares_a_process
SEND = str(discord.Permissions(send_messages=True).value)


async def join(party, guild, **changed):
    """Returns the channels that have been greeted so far."""
    await party.fake.gateway.dispatch(
        "GUILD_CREATE", payloads.guild(guild) | {"unavailable": None} | changed
    )
    # Two round trips leave the listeners time to finish.
    for _ in range(2):
        await party.ann.slash("sheet new", name="Raven", game="2d6")
    return [int(each["channel_id"]) for each in party.fake.posts if control_in(each, "Start")]


def channel(guild, id, *muted):
    denials = [
        {"id": str(who), "type": int(who != guild), "allow": "0", "deny": SEND} for who in muted
    ]
    return payloads.channel(guild) | {"id": str(id), "permission_overwrites": denials}


async def test_it_is_made_once_and_opens_start(party):
    guild = payloads.guild_id(500)
    assert len(await join(party, guild)) == 1
    assert len(await join(party, guild)) == 1
    opened = await Person(party.fake, 1, 500).use(party.fake.posts[-1], "Start")
    assert opened.private
    assert "Welcome" in opened.text


async def test_coming_back_from_an_outage_or_to_a_set_up_server_is_no_join(party):
    assert not await join(party, payloads.guild_id(501), unavailable=False)
    await party.name_gm()
    await party.fake.gateway.dispatch("GUILD_DELETE", {"id": str(party.gm.guild)})
    assert not await join(party, party.gm.guild)


async def test_it_goes_only_where_the_bot_and_everyone_may_write(party):
    guild, bot = payloads.guild_id(502), payloads.APPLICATION
    closed = [channel(guild, 71, bot), channel(guild, 72, guild)]
    places = {"channels": [*closed, channel(guild, 73)], "system_channel_id": "71"}
    assert await join(party, guild, **places) == [73]
    assert await join(party, payloads.guild_id(503), channels=closed[:1]) == [73]
