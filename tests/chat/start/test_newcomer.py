"""A newcomer follows the highlighted buttons from `/start` to a roll from their own sheet."""

import re

import pytest

from bot.games.shipped import SHIPPED
from tests.tapping import Thumb
from tests.world import controls, labels, text

BLUE = 1


async def follow_the_guide(thumb):
    """Tap what is blue, and send each form back as it came but for a weapon's name and dice."""
    while "Play ▶" not in (
        blue := [it["label"] for it in controls(thumb.panel) if it.get("style") == BLUE]
    ):
        if "pick your best skills" in thumb.text:
            await thumb.send(await thumb.pick("Skills", "Fight"), Fight="4")
        elif not blue:
            await thumb.pick("Level", "")
        elif (shown := await thumb.tap(blue[0])).modal:
            typed = {"name": "Knife", "damage": "1d4"} if blue[0] == "Weapon…" else {}
            await thumb.send(shown, **typed)
        assert thumb.taps < 20, thumb.text
    await thumb.tap("Play")


@pytest.mark.parametrize("game", list(SHIPPED), ids=SHIPPED.by_key)
async def test_fifteen_taps_at_most(world, game):
    await world.name_gm()
    await world.run(world.admin, "setup game", game=game.key)
    thumb = Thumb(world, world.ann).holding((await world.run(world.ann, "start")).response)
    thumb.holding((await thumb.send(await thumb.tap("Make a character"), name="Wren")).response)
    await follow_the_guide(thumb)
    await thumb.pick("🎲 Roll", "")

    assert thumb.taps <= 15
    assert "Wren" in text(world.last())
    assert "Wren" in await world.say(world.ann, "history")
    # They can be in a fight at once: they are unhurt, armed, and can be wounded.
    await world.run(world.gm, "fight start", characters="Wren")
    unhurt = await world.say(world.ann, "fight show")
    assert re.search(r"\b([1-9]\d*)/\1\b| 0/[1-9]", unhurt)
    await world.run(world.ann, "damage", amount="1")
    assert unhurt != await world.say(world.ann, "fight show")
    assert re.search("Knife|Sword|Dagger", await world.card(world.ann))


@pytest.mark.parametrize("game", list(SHIPPED), ids=SHIPPED.by_key)
async def test_the_sample_character_is_a_shortcut(world, game):
    made = await world.run(world.ann, "sheet new", name="Wren", game=game.key)
    thumb = Thumb(world, world.ann).holding(made.response)
    await thumb.tap("Use the sample")
    assert "**Next:** take a weapon" in thumb.text
    assert "Use the sample character" not in labels(thumb.panel)
    await world.make(world.bob, "Wren", game.key, game.declared.sample[1])
    assert await world.card(world.ann) == await world.card(world.bob)


@pytest.mark.parametrize(
    ("game", "attack"), [("2d6", "attack"), ("empyrean", "attack"), ("bodgers", "melee")]
)
async def test_the_first_attack_asks_nothing_about_the_weapon(world, game, attack):
    await world.name_gm()
    await world.run(world.admin, "setup game", game=game)
    await world.make_npc("Ogre", game, SHIPPED[game].declared.npc)
    made = await world.run(world.ann, "sheet new", name="Wren")
    thumb = Thumb(world, world.ann).holding(made.response)
    if game == "empyrean":
        thumb.holding((await thumb.tap("Choose the numbers")).response)
    await follow_the_guide(thumb)
    await world.run(world.ann, f"{game} {attack}", target="Ogre")
    assert "**Ogre**" in text(world.last())
    assert "Wren's" not in text(world.last())
