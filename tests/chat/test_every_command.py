"""What must hold of every command, found by walking the command tree."""

import json
import re
from pathlib import Path

import discord
import pytest
from discord import app_commands

from tests.shipped import GAMES
from tests.walking import Walker, everything_stored

SECRETS = re.compile(
    r"Xanthippe|Zugzwang|(?<!\d)(7351|9137|48611)(?!\d)|whisper|skulk|Vorpal|Dormant"
)
# These would take away the sheet that the rest of the walk plays from.
LAST = ("sheet delete", "sheet give", "sheet rename", "sheet new", "sheet import", "privacy delete")


async def plant(world, game):
    """Ogre is an NPC that the players know of; nobody has heard of Xanthippe."""
    values = game.declared.sample[1]
    await world.name_gm()
    await world.run(world.admin, "setup game", game=game.key)
    await world.make(world.ann, "Raven", game.key, values)
    for name in ("Ogre", "Xanthippe"):
        await world.make_npc(
            name, game.key, re.sub(", HP .*", "", values) + ", Zugzwang 7351, HP 9137/9137"
        )
        as_npc = {"character": name}
        await world.run(world.gm, "item", name="Vorpal", properties="damage 1", **as_npc)
        await world.run(world.gm, "effect", name="Dormant", lasts="9", **as_npc)
        await world.run(world.gm, "macro save", name="skulk", expression="d6", **as_npc)
    await world.run(world.gm, "roll", expression="skulk", character="Ogre")
    for to in ("me", "gm", "blind"):
        await world.run(world.ann, "roll", expression="d1+48610 # whisper", to=to)
    await world.run(world.gm, "roll", expression="zugzwang+d1", character="Xanthippe", to="gm")
    await world.run(world.gm, "table add", name="Ogre", rows="Zugzwang; [[table Xanthippe]]")
    await world.run(world.gm, "table add", name="Raven", rows="2x Vorpal; [[table Ogre]]")
    await world.run(world.gm, "fight start")
    await world.run(world.gm, "fight join", characters="Ogre")
    await world.run(world.ann, "damage", amount="1")


async def walk_everything(walker, game):
    def belongs(name):
        return name.split()[0] not in GAMES or name.split()[0] == game.key

    await walker.click_everything_so_far()
    await walker.walk(belongs, skip=LAST)
    await walker.walk(lambda name: name in LAST)
    return "\n".join(walker.seen)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
async def test_a_player_finds_no_secret_and_changes_nobody_elses_sheet(world, game):
    await plant(world, game)
    before = everything_stored(world.database, world.guild.id, ("sheets", "settings", "gms"))
    await world.make(world.bob, "Brand", game.key, game.declared.sample[1])

    walker = Walker(world, world.bob, world.channel, "Brand", ["Ogre", "Raven", "#3"], world.ann)
    seen = await walk_everything(walker, game)

    assert "Raven" in seen
    assert not [line for line in seen.splitlines() if SECRETS.search(line)]
    after = everything_stored(world.database, world.guild.id, ("sheets", "settings", "gms"))
    assert after | {"sheets": after["sheets"][:3]} == before


async def test_the_walk_would_notice_a_leak(world):
    await plant(world, GAMES["2d6"])
    walker = Walker(world, world.gm, world.channel, "Ogre", ["Ogre"], world.ann)
    await walker.click_everything_so_far()
    await walker.walk(lambda name: name in ("sheet show", "sheet export"))
    found = {match[0] for match in SECRETS.finditer("\n".join(walker.seen))}
    assert found == {
        "Xanthippe",
        "Zugzwang",
        "7351",
        "9137",
        "48611",
        "whisper",
        "skulk",
        "Vorpal",
        "Dormant",
    }


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
async def test_nothing_crosses_to_another_server_even_for_the_same_gm(world, game):
    await plant(world, game)
    await world.run(world.ann, "sheet rename", name="Zugzwang")
    await world.run(world.gm, "macro save", name="whisper", expression="d6", scope="server")
    await world.run(world.gm, "game new", name="Vorpal", roll="d20+$1")
    await world.bot.services.log.flush()
    tables = (
        "sheets",
        "settings",
        "gms",
        "macros",
        "deeds",
        "revisions",
        "rolls",
        "fights",
        "fighters",
        "tables_and_decks",
        "games",
    )
    before = everything_stored(world.database, world.guild.id, tables)

    guild = world.env.create_guild("Elsewhere")
    channel = guild.create_text_channel("table")
    managers = guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
    gm, ann = (guild.add_member(world.users[name], roles=[managers]) for name in ("gm", "ann"))
    await gm.slash(channel, "setup gm", who=gm)
    await gm.slash(
        channel, "sheet new", name="Brand", game=game.key, values=game.declared.sample[1]
    )
    walker = Walker(world, gm, channel, "Brand", ["Ogre", "#1", "#2"], ann)
    await gm.slash(channel, "undo", change="#1")
    # `/privacy` is the one command that spans servers, for the user's own data.
    await walker.walk(
        lambda name: name.split()[0] not in {"privacy", *GAMES} - {game.key}, skip=LAST
    )
    await walker.walk(lambda name: name in LAST[:-1])

    assert not [line for line in "\n".join(walker.seen).splitlines() if SECRETS.search(line)]
    assert everything_stored(world.database, world.guild.id, tables) == before


def commands_of(world):
    return [
        each for each in world.bot.tree.walk_commands() if isinstance(each, app_commands.Command)
    ]


async def test_commands_fit_discords_limits(world):
    def words(part):
        inner = [*part.get("options", ()), *part.get("choices", ())]
        assert len(inner) <= 25
        assert len(part["name"]) <= (100 if "value" in part else 32)
        assert len(part.get("description", "")) <= 100
        assert not part.get("description", "").endswith("…"), "cut short, or never described"
        own = sum(len(str(part.get(key, ""))) for key in ("name", "description", "value"))
        return own + sum(map(words, inner))

    tree = world.bot.tree
    for command in tree.get_commands():
        declared = json.loads(json.dumps(command.to_dict(tree)))
        assert words(declared) <= 8_000, command.name
        assert declared["integration_types"] == [0, 1]
        assert declared["contexts"] == [0, 1, 2]


async def test_every_command_is_in_the_manual(world):
    """A game's actions are listed by `/help`, from their declarations."""
    manual = "".join(
        page.read_text("utf-8") for page in (Path(__file__).parents[2] / "docs").glob("*.md")
    )
    assert not [
        each.qualified_name
        for each in commands_of(world)
        if f"/{each.qualified_name}" not in manual and each.qualified_name.split()[0] not in GAMES
    ]
