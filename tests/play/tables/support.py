from tests.world import text


async def add(world, name, rows, actor=None):
    said = await world.say(actor or world.gm, "table add", name=name, rows=rows)
    assert said.startswith(("Saved", "Replaced")), said
    return said


async def answers(world, content):
    """What the bot says to one of Ann's messages."""
    before = len(world.channel.history())
    await world.ann.send(world.channel, content)
    return [text(message) for message in world.channel.history()[before + 1 :]]


async def file_of(result):
    (message,) = [each for each in (result.response, *result.followups) if each.attachments]
    return await message.attachments[0].read()
