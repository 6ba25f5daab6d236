"""A table with a GM and two characters, and short ways to play at it.

Harmast (ann): Melee 5, Missile 3, Evade 8, DM +2, HP 12, MP 6; Sword 6 with a Broadsword of damage
3 and parry 2, so he rolls at +6 and deals a die + 5. A wound of 5 is major, and of 9 critical.
Jarang (bob): Melee 4, Evade 3, DM +1, HP 11, MP 8; Spear 4 with damage 2 and parry 3, so +4 and a
die + 3. A wound of 5 is major, and of 8 critical.
"""

import pytest

from tests.world import labels, text

HARMAST = (
    "APP 5, DEX 7, VOI 4, CON 6, SIZ 6, STR 7, HEAR 5, SEE 6, TSM 2, ESP 2, INT 5, POW 6, "
    "Sword 6, Bow 4, First Aid 3"
)
JARANG = (
    "APP 6, DEX 4, VOI 5, CON 5, SIZ 6, STR 5, HEAR 5, SEE 5, TSM 2, ESP 2, INT 7, POW 8, Spear 4"
)


class Context:
    def __init__(self, world):
        self.world = world
        self.gm, self.ann, self.bob = world.gm, world.ann, world.bob

    async def do(self, actor, command, /, *faces, **options):
        """A `/bodgers` command that throws exactly these faces, and what the actor then sees."""
        self.world.dice.load(*faces)
        result = await self.world.run(actor, f"bodgers {command}", **options)
        assert not self.world.dice.waiting, text(result)
        return text(result)

    async def refused(self, actor, command, /, **options):
        self.world.dice.load()
        result = await self.world.run(actor, f"bodgers {command}", **options)
        assert result.ephemeral, text(result)
        return text(result)

    async def click(self, actor, label, *faces):
        self.world.dice.load(*faces)
        await self.world.click(actor, label, self.world.last())
        assert not self.world.dice.waiting, self.public
        return self.public

    async def pick(self, actor, options, *faces):
        self.world.dice.load(*faces)
        return text(await self.world.pick(actor, *options, message=self.world.last()))

    async def apply(self, actor=None):
        return await self.click(actor or self.gm, "Apply")

    async def set(self, actor, values):
        await self.world.run(actor, "sheet set", values=values)

    async def item(self, actor, name, properties, **options):
        await self.world.run(actor, "item", name=name, properties=properties, **options)

    async def learn(self, actor, spell, **options):
        assert "✓" in await self.do(actor, "learn", spell=spell, **options)

    async def wound(self, actor, damage, location):
        shown = await self.do(actor, "wound", damage=str(damage), location=location, armour=False)
        await self.apply(actor)
        return shown

    async def card(self, actor, name=None):
        return await self.world.card(actor, name)

    @property
    def public(self):
        return text(self.world.last())

    @property
    def buttons(self):
        return labels(self.world.last())


@pytest.fixture
async def table(world):
    table = Context(world)
    await world.name_gm()
    await world.make(world.ann, "Harmast", "bodgers", HARMAST)
    await world.make(world.bob, "Jarang", "bodgers", JARANG)
    await table.item(world.ann, "Broadsword", "damage 3, parry 2")
    await table.item(world.bob, "Spear", "damage 2, parry 3")
    return table
