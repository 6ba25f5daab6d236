"""Two hidden NPCs that differ in their secrets look the same to a player, through every action.

Totals and verdicts are public, so the twins share the numbers that go into their rolls.
"""

import re
from importlib import import_module

import pytest

from bot.rules.actions import Who
from tests.shipped import GAMES
from tests.world import controls, text

FOLDERS = {"2d6": "twod6", "empyrean": "empyrean", "bodgers": "bodgers"}
# What each twin has beyond its game's sample character. The last ones' sheets are faulty.
TWINS = {
    "2d6": ["HP 800/800", "HP 500/900, Armour 40, Lore (Doom) 4", "HP 800/800, Armour = 1d4"],
    "empyrean": ["Health 80/80", "Health 50/90, Movement 9", "Health 80/80, Might = 1d4"],
    "bodgers": ["HP 800/800", "HP 500/900, Armour 40, Lore (Doom) 4", "HP 800/800, Armour = 1d4"],
}
INCOMPLETE = "Doom 1"
VEILED = "Something on the sheet of Ogre stops that."
IDS = re.compile(r"<[@#t][^>]*>|#\d+|(?<=/channels/)[\d/]+")


class SteadyDice:
    """One face for each kind of die, so that a secret throw does not shift the later ones."""

    def __init__(self, share):
        self.share = share

    def draw(self, low, high, count):
        return [low + int(self.share * (high - low))] * count


def uses(game, actor, target):
    """Each sample of the game, with this actor, and aimed at this target where it has one."""
    actions = {f"{game.key} {each.name}": each for each in game.actions}
    for command, options, _ in import_module(f"tests.games.{FOLDERS[game.key]}.samples").SAMPLES:
        if command in actions:
            people = {o.name: o.kind for o in actions[command].options if isinstance(o.kind, Who)}
            aims = [name for name, kind in people.items() if kind.need == "target"]
            sheetless = [kind.sheetless.option for kind in people.values() if kind.sheetless]
            options = {name: value for name, value in options.items() if name not in sheetless}
            options |= {"character": actor} if "character" in people else {}
            yield command, options
            for aim in aims:
                yield command, options | {aim: target}
        elif command in ("sheet set", "sheet entry") and "character" not in options:
            values = re.sub(r",? ?HP \d+/\d+", "", options.get("values", ""))
            yield command, options | {"character": actor} | ({"values": values} if values else {})


def look_of(message):
    shown = [
        (each.get("label"), each.get("placeholder"), [o["label"] for o in each.get("options", ())])
        for each in controls(message)
    ]
    return IDS.sub("", text(message)), shown


async def seen_by_the_player(world, game, values, npc_acts):
    """In a new server: for each use, all that Ann is shown while the GM takes it to its end."""
    await world.populate(world.env)
    await world.name_gm()
    await world.make(world.ann, "Raven", game.key, game.declared.sample[1])
    await world.run(world.ann, "sheet set", values=TWINS[game.key][0])
    await world.make_npc("Ogre", game.key, values)
    if "Doom" in values:
        await world.run(world.gm, "item", name="Doom Charm", character="Ogre")
        await world.run(world.gm, "effect", name="Doomed", character="Ogre")
    user, actor, target = (world.gm, "Ogre", "Raven") if npc_acts else (world.ann, "Raven", "Ogre")
    seen = []
    for command, options in uses(game, actor, target):
        before = {each.id for each in world.channel.history(viewer=world.ann)}
        await world.run(user, command, **options)
        looks = []
        for _ in range(3):
            new = [
                each for each in world.channel.history(viewer=world.ann) if each.id not in before
            ]
            looks += map(look_of, new)
            buttons = [
                c for m in new[-1:] if not m.flags.ephemeral for c in controls(m) if "label" in c
            ]
            if not (buttons and buttons[0]["custom_id"].startswith(("answer", "apply"))):
                break
            await world.gm.click(new[-1], custom_id=buttons[0]["custom_id"])
        seen.append((command, options, looks))
    return seen


@pytest.mark.parametrize("npc_acts", [False, True], ids=["as target", "acting"])
@pytest.mark.parametrize("share", [0.3, 0.8])
@pytest.mark.parametrize("key", TWINS)
async def test_two_hidden_npcs_look_the_same(world, key, share, npc_acts):
    game, world.bot.services.faces = GAMES[key], SteadyDice(share)
    plain, rich, faulty = (f"{game.declared.sample[1]}, {more}" for more in TWINS[key])
    first = await seen_by_the_player(world, game, plain, npc_acts)
    assert {command for command, _, _ in first} >= {f"{key} {each.name}" for each in game.actions}
    assert sum("Ogre" in str(looks) for _, _, looks in first) >= 2
    assert await seen_by_the_player(world, game, rich, npc_acts) == first

    # A sheet that the rules cannot use stops an action, and the player learns no more than that.
    for values in (faulty, INCOMPLETE):
        for _, _, looks in await seen_by_the_player(world, game, values, npc_acts):
            for shown, _ in looks:
                assert not re.search(r"Doom|1d4|character:Ogre|Ogre has no", shown)
