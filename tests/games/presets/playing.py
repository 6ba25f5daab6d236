"""Short ways to play the shipped data games through the real bot."""

from bot.games.shipped import SHIPPED
from tests.world import labels, text

USUAL_BUTTONS = {"Roll again", "±", "Reveal", "Undo", "Roll", "Close it", "Cancel", "GM's view"}


async def make_sample(world, actor, key, more="", name=None):
    """The game's sample character, with any more values set."""
    sample, values = SHIPPED[key].declared.sample
    await world.make(actor, name or sample, key, values)
    if more:
        await world.run(actor, "sheet set", values=more)
    return name or sample


async def roll(world, actor, expression, *faces, **options):
    world.dice.load(*faces)
    return await world.say(actor, "roll", expression=expression, **options)


async def tap(world, actor, label, *faces, message=None):
    world.dice.load(*faces)
    return text(await world.click(actor, label, message))


def offers(message):
    """The follow-ups under a message."""
    return [label for label in labels(message) if label not in USUAL_BUTTONS]


async def all_seen_by(world, actor):
    """Every word and button that someone can see here, with their `/history`."""
    await world.run(actor, "history")
    return "".join(text(m) + str(labels(m)) for m in world.channel.history(viewer=actor))
