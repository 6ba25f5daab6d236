"""What the tests of play by post share."""

import discord

from tests.world import labels

ASPECTS = "Force 3, Adeptness 5, Fortitude 2, Insight 1, Spirit 4"


class Pings:
    """Each call gives the names of those notified by the messages sent since the last call."""

    def __init__(self, world, channel=None):
        self.world, self.channel, self.seen = world, channel or world.channel, set()
        self()

    def __call__(self):
        names = {user.id: name for name, user in self.world.users.items()}
        new = [each for each in self.channel.history() if each.id not in self.seen]
        self.seen.update(each.id for each in new)
        stored = [self.world.env.backend.get_message(self.channel.id, each.id) for each in new]
        assert not any(each.ping_role_ids or each.mention_everyone for each in stored)
        return [names[id] for each in stored for id in each.ping_user_ids]


def tracker(world):
    return next(each for each in world.channel.history()[::-1] if "Join" in labels(each))


async def start_fight(world):
    """Raven, then Ogre, then Brand."""
    world.dice.load(1, 1, 6, 6, 3, 4)
    await world.run(world.gm, "fight start", characters="Ogre", party=True)
    world.dice.fair()


async def hit(world, attacker, target, channel=None, **options):
    """A 2d6 attack whose damage waits for Apply."""
    world.dice.load(6, 6, 1, 1)
    await world.run(attacker, "2d6 attack", channel, target=target, **options)
    world.dice.fair()
    message = world.last(attacker, channel)
    assert "Apply" in labels(message)
    return message


async def thread_of(world, *members, private=False):
    kind = discord.ChannelType.private_thread if private else discord.ChannelType.public_thread
    made = await world.bot.get_channel(world.channel.id).create_thread(name="side", type=kind)
    for member in members:
        await made.add_user(discord.Object(member.id))
    await world.env.settle()
    return next(each for each in world.channel.threads if each.id == made.id)


def link(world, message):
    return f"https://discord.com/channels/{world.guild.id}/{message.channel.id}/{message.id}"
