from tests.world import text

SAGA = """\
key = "saga"
title = "Saga"
order = "saga Wits"

[sheet]
stats = { Might = 10, Wits = 10 }
stats_count_as = "floor((score - 10) / 2)"
aliases = { Strength = "Might" }
skills = { Sneak = "Wits", Swim = 1 }
formulas = { Guard = "10+Wits", Load = "score Strength*2" }
fields = ["Clan"]
lists = ["Oaths"]
counters.HP = { max = "8+Might", refills = "rest" }
counters.Doom = { max = 6, counts = "up" }
counters.Luck = { start = 3 }

[rolls.test]
roll = "2d6+value"
degrees = [
  { success = "triumph", when = "margin >= 4" },
  { success = "success", when = "margin >= 0" },
  { failure = "setback" },
]
follow_ups.lucky = { label = "Luck", reroll = ["dice"], cost = { Luck = 1 } }
"""


async def preview(world, content, actor=None, **where):
    data = content.encode() if isinstance(content, str) else content
    return await world.run(actor or world.admin, "game import", file=("a.toml", data), **where)


async def bring(world, content, actor=None):
    actor = actor or world.admin
    shown = text(await preview(world, content, actor))
    assert shown.startswith("Nothing is saved yet"), shown
    await world.click(actor, "Add it" if "a new game" in shown else "Replace it")
    assert text(world.last(actor)).startswith("Saved"), text(world.last(actor))
    return shown


async def make_edda(world):
    """Might counts as +3 and Wits as +2. She has 7 of 11 HP, and Guard 13 while Blessed."""
    values = "Might 16, Wits 14, Clan: Otter, Axe = 1d8+Strength, Nerve = Sneak+1"
    await world.make(world.ann, "Edda", "saga", values)
    await world.run(world.ann, "damage", amount="4")
    await world.run(world.ann, "track", name="Doom", change="+2")
    await world.run(world.ann, "track", name="Luck", change="-1")
    await world.run(world.ann, "effect", name="Blessed", modifiers="Guard +1")
    await world.run(world.ann, "item", name="Rope")
    await world.run(world.ann, "sheet entry", kind="oaths", name="Avenge Ulf", note="By winter")
    return await world.card(world.ann)


async def assert_edda_is_whole(world, actor=None, **where):
    actor = actor or world.ann
    card = await world.say(actor, "sheet show", character="Edda", **where)
    for part in (
        "HP **7/11**",
        "Doom **2/6**",
        "Luck **2**",
        "Might **16**",
        "Guard **13**",
        "Nerve **3**",
        "Load **32**",
        "Clan: **Otter**",
        "Oaths\nAvenge Ulf – By winter",
        "Rope",
    ):
        assert part in card, card
    for name, total in (("0+Axe", 8), ("d8+Sneak", 7), ("d8+Swim", 6)):
        world.dice.load(5)
        rolled = await world.say(actor, "roll", expression=name, **where)
        assert f"**{total}**" in rolled, rolled
    return card
