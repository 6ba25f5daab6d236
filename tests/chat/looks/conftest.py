import pytest

from bot.chat.pictures import upload_missing
from bot.chat.playground.emoji import hold_pictures


@pytest.fixture
async def table(world):
    await world.name_gm()
    await world.make(world.ann, "Raven", "2d6", "AGI 2, TOU 1, Melee 1")
    await world.make(world.bob, "Brand", "2d6", "AGI 0, TOU 1")
    return world


@pytest.fixture
async def pictured(table):
    """A table at which every picture has been uploaded."""
    hold_pictures(table.env)
    assert await upload_missing(table.bot) == 0
    return table
