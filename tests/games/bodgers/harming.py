"""Short ways to hurt, rest and equip the characters of `conftest.py`."""


async def run(table, actor, command, /, *faces, **options):
    """A command outside `/bodgers` that throws exactly these faces, and its answer."""
    table.world.dice.load(*faces)
    shown = await table.world.say(actor, command, **options)
    assert not table.world.dice.waiting, shown
    return shown


async def damage(table, amount, *faces, who="Jarang"):
    return await run(table, table.gm, "damage", *faces, amount=str(amount), character=who)


async def rule(table, name, value):
    return await run(table, table.gm, "setup rule", name=name, value=value)


async def lay(table, spell, on, *faces, **options):
    """An NPC casts a spell on someone, and the GM applies it."""
    if "no character" in await table.card(table.gm, "Magus"):
        await table.world.make_npc("Magus", "bodgers", "Combat 5, MP 90, POW 9, Intensity 20")
    options |= {"spell": spell, "character": "Magus", "target": on}
    shown = await table.do(table.gm, "cast", *faces, **options)
    await table.apply()
    return shown
