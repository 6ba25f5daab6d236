"""A character's state counts the same by every route to a roll."""

import re

import pytest

from tests.world import labels, text

POOL = re.compile(r"\d*d12 s\d+ c\d+")
BRANDS_FORCE = "4d12 s6 c10"


def latest(table):
    return text(table.last(table.ann))


def command(name, /, **options):
    async def route(table):
        return await table.say(table.ann, name, **options)

    return route


def answered(name, button, /, **options):
    """Seraphel begins it, and Brand answers if she may."""

    async def route(table):
        begun = await table.run(table.ann, name, **options)
        if not begun.ephemeral:
            await table.click(table.bob, button)
        return latest(table)

    return route


def answering(name, button, /, **options):
    """Brand begins it, and Seraphel answers if she is waited for."""

    async def route(table):
        await table.run(table.bob, name, **options)
        if button in labels(table.last()):
            await table.click(table.ann, button)
        return latest(table).partition("soaks")[0]

    return route


async def inline(table):
    await table.ann.send(table.channel, "[[force]]")
    return latest(table)


async def by_card(table):
    await table.card(table.ann)
    await table.pick(table.ann, "Force")
    return latest(table)


async def by_ask(table):
    await table.run(table.gm, "ask", roll="force", players="Seraphel")
    await table.click(table.ann, "Roll")
    return latest(table)


ACTING = {
    "roll": command("roll", expression="force"),
    "roll by level": command("roll", expression="aspect force"),
    "inline": inline,
    "card": by_card,
    "ask": by_ask,
    "odds": command("odds", expression="force"),
    "contest": answered("contest", "Roll", roll="force", opponent="Brand"),
    "test": command("empyrean test", aspect="Force"),
    "react": command("empyrean willpower", use="react", aspect="Force"),
    "own contest": answered("empyrean contest", "Roll", aspect="Force", opponent="Brand"),
    "attack": answered("empyrean attack", "Force", target="Brand"),
}
DEFENDING = {
    "roll": answering("roll", "", expression="force vs Seraphel.force"),
    "contest": answering("contest", "Roll", roll="force", opponent="Seraphel"),
    "own contest": answering("empyrean contest", "Roll", aspect="Force", opponent="Seraphel"),
    "attack": answering("empyrean attack", "Force", target="Seraphel"),
}
# Seraphel has Force 3 and Health 3. Each state's commands, and her Force pool in it.
ABLE = {
    "fresh": ([], "3d12 s7 c12"),
    "blessed": ([("effect", {"name": "Blessed", "modifiers": "Force +1"})], "4d12 s7 c12"),
    "cursed": ([("effect", {"name": "Cursed", "modifiers": "Force -5"})], "d12 s7 c12"),
    "crippled": ([("damage", {"amount": "3"})], "3d12 s7 c12"),
    "armoured": ([("item", {"name": "Mail", "properties": "armour 2"})], "3d12 s7 c12"),
    "out, with leave": (
        [("damage", {"amount": "4"}), ("effect", {"name": "Allowed to act"})],
        "3d12 s7 c12",
    ),
}
HELPLESS = {
    "out": [("damage", {"amount": "4"})],
    "unconscious": [("effect", {"name": "Unconscious"})],
    "asleep": [("effect", {"name": "Sleep", "modifiers": "Force +1"})],
    "paralysed": [("effect", {"name": "Paralyzed (venom)"})],
}


async def bring_about(table, commands):
    for name, options in commands:
        assert not (await table.run(table.ann, name, **options)).ephemeral


@pytest.mark.parametrize(("commands", "pool"), ABLE.values(), ids=ABLE)
async def test_the_pool_is_the_same_by_every_route(table, commands, pool):
    await bring_about(table, commands)
    for name, route in ACTING.items():
        assert POOL.findall(await route(table))[:1] == [pool], name
    for name, route in DEFENDING.items():
        assert POOL.findall(await route(table)) == [BRANDS_FORCE, pool], name


@pytest.mark.parametrize(("state", "commands"), HELPLESS.items(), ids=HELPLESS)
async def test_the_helpless_cannot_act_and_defend_with_no_dice(table, state, commands):
    await bring_about(table, commands)
    for name, route in ACTING.items():
        assert f"Seraphel is {state}, so cannot do that." in await route(table), name
    for name, route in DEFENDING.items():
        said = await route(table)
        assert POOL.findall(said) == [BRANDS_FORCE], name
        assert f"0 {state} = **0** successes" in said, name
    assert "Willpower **4/4**" in await table.card(table.ann)


@pytest.mark.parametrize("commands", HELPLESS.values(), ids=HELPLESS)
async def test_the_helpless_still_resist_with_fortitude(table, commands):
    await bring_about(table, commands)
    against = {"opponent": "Seraphel", "against": "Fortitude"}
    for route in (
        command("roll", expression="fortitude"),
        command("empyrean test", aspect="Fortitude"),
        answering("contest", "Roll", roll="force", **against),
        answering("empyrean contest", "Roll", aspect="Force", **against),
    ):
        assert POOL.findall(await route(table))[-1] == "2d12 s7 c12"


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("empyrean willpower", {"use": "move"}),
        ("empyrean willpower", {"use": "overcome"}),
        ("empyrean willpower", {"use": "react"}),
        ("empyrean willpower", {"use": "react", "aspect": "Fortitude"}),
        ("empyrean willpower", {"use": "inspiration", "aspect": "Fortitude"}),
        ("empyrean test", {"aspect": "Fortitude", "inspire": True}),
        ("empyrean attack", {"target": "Seraphel", "style": "Resolve"}),
    ],
)
async def test_willpower_and_resolve_wait_for_the_gms_leave(table, name, options):
    await table.run(table.bob, "sheet entry", kind="drive", name="Honour")
    await table.run(table.bob, "damage", amount="5")
    assert "Brand is out" in await table.say(table.gm, name, character="Brand", **options)
    assert "Willpower **3/3**" in await table.card(table.bob)
    await table.click(table.gm, "Allow it")
    assert "is out" not in await table.say(table.bob, name, **options)


async def test_someone_helpless_soaks_in_their_armour_and_can_be_put_out(table):
    await table.run(table.ann, "item", name="Mail", properties="armour 1")
    await table.run(table.ann, "effect", name="Asleep")
    table.dice.load(10, 10, 6, 2, 7, 2, 2)
    said = await table.say(table.bob, "empyrean attack", target="Seraphel", weapon="1")
    assert "margin 5 − soak 1" in said
    assert "**4** health levels, leaving Seraphel out" in said
    await table.click(table.ann, "Apply")

    table.dice.load(6, 2, 2, 2, 2, 2, 2)
    said = await table.say(table.bob, "empyrean attack", target="Seraphel")
    assert "**1** health level. Seraphel is out already" in said
    assert labels(table.last()) == ["Again"]


async def test_a_defender_who_falls_while_waited_for_pays_nothing_and_rolls_nothing(table):
    await table.run(table.bob, "sheet entry", kind="drive", name="Honour")
    await table.run(table.ann, "empyrean attack", target="Brand")
    waiting = table.last()
    await table.pick(table.bob, "Inspiration", message=waiting)
    await table.run(table.bob, "effect", name="Unconscious")
    table.dice.load(7, 2, 2, 2, 2, 2)
    await table.click(table.bob, "Resolve", waiting)
    assert "Willpower **3/3**" in await table.card(table.bob)
    assert not table.dice.waiting


async def test_the_helpless_cannot_take_up_an_open_contest(table):
    await bring_about(table, HELPLESS["out"])
    await table.run(table.bob, "contest", roll="force")
    assert "is out" in text(await table.click(table.ann, "Roll"))


async def test_a_helpless_hidden_npc_looks_like_one_that_rolled_no_successes(table):
    seen = []
    for name, defence in (("Wolf", (2, 2)), ("Bear", ())):
        await table.make_npc(name, "empyrean", "Level 2")
        if not defence:
            await table.run(table.gm, "effect", name="Paralysed", character=name)
        await table.run(table.ann, "empyrean attack", target=name)
        waiting = text(table.last()), labels(table.last())
        table.dice.load(7, 2, 2, *defence, 2, 2)
        await table.click(table.gm, "Force")
        seen.append(str([waiting, text(table.last()), labels(table.last())]).replace(name, "It"))
    assert seen[0] == seen[1]


async def test_an_effect_on_an_aspect_leaves_all_that_follows_from_its_level(table):
    await table.run(table.bob, "effect", name="Giant", modifiers="Force +1")
    assert "5d12 s6 c10" in await table.say(table.bob, "roll", expression="force")

    modifiers = "Force +2, Adeptness -2, Fortitude +2, Spirit +1, Insight +3"
    await table.run(table.ann, "effect", name="Changed", modifiers=modifiers)
    card = await table.card(table.ann)
    for shown in ("Health **3/3**", "Willpower **4/4**", "Might **1** · Movement **5**"):
        assert shown in card
    assert "Force **3** · 5d12 s7 c12" in card
    await table.run(table.bob, "empyrean attack", target="Seraphel")
    assert labels(table.last()) == ["Force", "Finesse", "Cancel"]
    order = await table.say(table.gm, "fight start", party=True)
    assert order.index("Brand") < order.index("Seraphel")


async def test_an_effect_on_a_level_adds_dice_to_the_aspects_that_it_stands_for(table):
    await table.make_npc("Ghoul", "empyrean", "Level 3, Spirit 1")
    await table.run(table.gm, "effect", name="Frenzy", modifiers="Level +1", character="Ghoul")
    card = await table.card(table.gm, "Ghoul")
    assert "Spirit **1** · 2d12 s8 c12" in card
    assert "Health **3/3**" in card
    assert "4d12 s7 c12" in await table.say(table.gm, "odds", expression="force", character="Ghoul")


async def test_only_a_full_rest_refills_willpower_and_wakes_the_unconscious(table):
    await table.run(table.ann, "empyrean willpower", use="move")
    await table.run(table.ann, "effect", name="Unconscious")
    await table.run(table.ann, "effect", name="Paralysed")
    await table.run(table.ann, "damage", amount="4")
    await table.run(table.ann, "rest", time="7 hours")
    card = await table.card(table.ann)
    assert "Willpower **3/4**" in card
    assert "Unconscious" in card

    assert "Seraphel is still out" in await table.say(table.ann, "rest")
    card = await table.card(table.ann)
    assert "Willpower **4/4**" in card
    assert "Unconscious" not in card
    assert "Paralysed" in card
