"""Seeded runs of changes, undos and redos, against a fresh character that gets only what stands."""

import random
import re

import pytest

from bot.store import sheets
from tests.hosting.length import LONG
from tests.world import text

GAMES = {
    "2d6": ("TOU 1, WIL 3, Favour 2/4, Gold 10", "EP", "TOU"),
    "bodgers": ("CON 6, SIZ 6, POW 5, Favour 2/4, Gold 10", "MP", "CON"),
    "empyrean": ("Fortitude 3, Spirit 4, Favour 2/4, Gold 10", "Willpower", "Spirit"),
    "freeform": ("Grit 2, HP 11/11, Mana 6/6, Favour 2/4, Gold 10", "Mana", "HP"),
}


def any_change(rng, pool, stat):
    number, item, effect = (
        rng.randint(1, 7),
        rng.choice(["Axe", "Rope"]),
        rng.choice(["Bull", "Hex"]),
    )
    counter = rng.choice([pool, "Favour", "Gold", "Arrows"])
    return rng.choice(
        [
            ("damage", {"amount": str(number)}),
            ("damage", {"amount": str(number + 3)}),
            ("heal", {"amount": rng.choice([str(number), "full"])}),
            ("rest", {"heal": rng.random() < 0.3, "time": rng.choice(["2", "8 hours"])}),
            ("track", {"name": counter, "change": f"{rng.choice('+--=')}{number}"}),
            ("track", {"name": rng.choice([pool, "Favour"]), "change": "max"}),
            ("track", {"name": "Favour", "rests": rng.random() < 0.7}),
            ("item", {"name": item, "count": rng.choice(["+2", "-1", "3", "0"])}),
            ("item", {"name": item, "properties": f"bonus {number}"}),
            (
                "effect",
                {"name": effect, "modifiers": f"{stat} {rng.choice([-1, 1])}", "lasts": "3"},
            ),
            ("effect", {"name": effect, "end": True}),
        ]
    )


async def state(world, name):
    """Counters as they read, and every other entry. A wound's number is only a label."""
    reader = world.bot.house.database.read(world.guild.id)
    (heading,) = await sheets.called(reader, [name.lower()])
    character = await sheets.get(reader, heading.id)
    entries = sorted(
        (e.kind, re.sub(r" \d+$", "", e.name), e.amount, e.text, sorted(e.data.items()))
        for e in character.sheet.entries
        if e.kind != "track"
    )
    return entries, character.gauges, {name: character.rests(name) for name in character.gauges}


@pytest.mark.parametrize("seed", range(40 if LONG else 2))
@pytest.mark.parametrize("game", GAMES)
async def test_undo_and_redo_equal_a_replay_or_change_nothing(world, game, seed):
    rng, ann = random.Random(f"{game}{seed}"), world.ann
    values, pool, stat = GAMES[game]
    await world.make(ann, "Raven", game, values)
    history, switched = [], 0
    while len(history) < 7 or switched < 6:
        if len(history) < 4 or rng.random() < 0.35:
            command, options = any_change(rng, pool, stat)
            result = await world.run(ann, command, character="Raven", **options)
            if not result.ephemeral:
                history.append({"do": (command, options), "id": world.last().id, "stands": True})
            continue
        change, before = rng.choice(history), await state(world, "Raven")
        message = next(m for m in world.channel.history(viewer=ann) if m.id == change["id"])
        answer = text(await world.click(ann, "Undo" if change["stands"] else "Redo", message))
        if not answer.startswith(("↩", "↪")):
            assert re.search(r"in the way: \*\*\w+\*\* \(`#\d+`\)|cannot be done again", answer)
            assert await state(world, "Raven") == before
            continue
        change["stands"] = not change["stands"]
        switched += 1
        twin = f"Twin{chr(97 + switched)}"
        await world.make(ann, twin, game, values)
        for command, options in (each["do"] for each in history if each["stands"]):
            await world.run(ann, command, character=twin, **options)
        assert await state(world, "Raven") == await state(world, twin), history
