import pytest


@pytest.fixture
async def table(world):
    """Notice is +4 for Raven and +1 for Brand."""
    await world.name_gm()
    await world.make(world.ann, "Raven", "2d6", "INT 2, EMP 2, AGI 2, STR 1, Melee 1")
    await world.make(world.bob, "Brand", "2d6", "INT 1, AGI 0")
    await world.make_npc("Ogre", "2d6", "BOD 37, MOV 1")
    return world
