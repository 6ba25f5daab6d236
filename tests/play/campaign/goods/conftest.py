import pytest


@pytest.fixture
async def table(world):
    """Raven keeps her gold as a value, and Brand his as a counter."""
    await world.name_gm()
    await world.make(world.ann, "Raven", "2d6", "STR 1, Stealth 2, Gold 50")
    await world.make(world.bob, "Brand", "2d6", "STR 2")
    await world.run(world.bob, "track", name="Gold", change="=5")
    await world.run(world.ann, "item", name="Torch", count="5")
    await world.run(world.ann, "item", name="Sword", properties="damage 2", note="Notched")
    return world
