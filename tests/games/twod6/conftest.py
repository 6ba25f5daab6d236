import pytest

from tests.world import text

RAVEN = "STR 0, AGI 2, DEX 1, TOU 1, INT 2, WIL 3, CHA 1, EMP 1, Melee 1, Spellcasting 2, XP 50"
BRAND = "STR 2, AGI 1, DEX 2, TOU 2, INT 1, WIL 1, Melee 2, Ranged 1, Armour 1, XP 50"


class Evening:
    """Ann plays Raven (HP 11, EP 23) and Bob plays Brand (HP 12, EP 21, Resolve 2)."""

    def __init__(self, world):
        self.world = world

    def __getattr__(self, name):
        return getattr(self.world, name)

    async def do(self, actor, command, /, *faces, **options):
        """A `/2d6` command, which must throw exactly these dice. Returns the actor's answer."""
        self.dice.load(*faces)
        return await self.say(actor, f"2d6 {command}", **options)

    async def press(self, actor, label, *faces):
        """Returns the newest message as everyone sees it."""
        self.dice.load(*faces)
        await self.click(actor, label)
        return self.public()

    async def choose(self, actor, label, *faces):
        self.dice.load(*faces)
        await self.pick(actor, label)
        return text(self.last(actor))

    async def refused(self, actor, command, /, **options):
        self.dice.load()
        result = await self.run(actor, f"2d6 {command}", **options)
        assert result.ephemeral
        return text(result)

    def public(self):
        return text(self.last())

    async def teach(self, actor, **levels):
        for spell, level in levels.items():
            assert "learns" in await self.do(actor, "learn", spell=spell, level=level, free=True)

    async def rule(self, name, value):
        await self.run(self.admin, "setup rule", name=f"2d6.{name}", value=value)


@pytest.fixture
async def game(world):
    await world.name_gm()
    await world.make(world.ann, "Raven", "2d6", RAVEN)
    await world.make(world.bob, "Brand", "2d6", BRAND)
    return Evening(world)
