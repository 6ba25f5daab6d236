import pytest

SERAPHEL = "Force 3, Adeptness 5, Fortitude 2, Insight 1, Spirit 4"
BRAND = "Force 5, Adeptness 1, Fortitude 4, Insight 2, Spirit 3"


@pytest.fixture
async def table(world):
    await world.name_gm()
    await world.make(world.ann, "Seraphel", "empyrean", SERAPHEL)
    await world.make(world.bob, "Brand", "empyrean", BRAND)
    return world
