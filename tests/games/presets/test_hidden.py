"""Two hidden NPCs with different sheets and dice look the same wherever their totals agree."""

import re

import pytest

from bot.games.shipped import SHIPPED
from tests.games.presets.playing import all_seen_by, make_sample, offers, roll, tap
from tests.world import labels, text

# What is rolled, and for each twin its values and faces. Where it can, the degree differs.
TWINS = {
    "blades": ("prowl", ("Prowl 1", [6]), ("Prowl 3, Stress 5/9", [6, 6, 1])),
    "coc": ("listen", ("Listen 20", [3, 0]), ("Listen 80, Luck 50/99", [3, 0])),
    "cod": ("wits", ("Wits 0", [1]), ("Wits 2", [2, 3])),
    "cpr": ("ref vs 13", ("REF 2", [10, 2]), ("REF 8", [6])),
    "daggerheart": ("agility vs 9", ("Agility 0", [5, 5]), ("Agility 2", [1, 7])),
    "dnd": ("attack str vs 15", ("STR 10", [20]), ("STR 20, Inspiration 1", [15])),
    "fate": ("will vs 2", ("Will 1", [1, 1, 0, 0]), ("Will 3, Fate Points 0", [0, 0, 0, 0])),
    "genesys": ("melee", ("Brawn 1", [2]), ("Brawn 1, Melee 2", [5, 12])),
    "gurps": ("dx", ("DX 5", [2, 2, 2]), ("DX 16, Luck 1/1", [1, 2, 3])),
    "ironsworn": ("iron", ("Iron 1", [4, 1, 1]), ("Iron 3, Momentum 9/10", [2, 6, 7])),
    "pbta": ("cool", ("Cool 0", [4, 5]), ("Cool 2", [3, 4])),
    "pf2": ("will vs 20", ("Will 0", [20]), ("Will 9, Hero Points 0/3", [11])),
    "rq": ("scan", ("Scan 10", [12]), ("Scan 90", [12])),
    "savage": ("notice", ("Notice = d4+2", [1, 1]), ("Notice = d12", [3, 2])),
    "sr": ("body", ("Body 1", [5]), ("Body 3", [1, 1, 6])),
    "v5": ("wits vs 2", ("Wits 2, Hunger 5/5", [10, 10]), ("Wits 5, Hunger 0/5", [6, 7, 8, 9, 1])),
    "wod": ("wits", ("Wits 1", [1]), ("Wits 2", [6, 1])),
    "yze": ("wits", ("Wits 1", [6]), ("Wits 3", [1, 6, 2])),
}


async def seen_by_a_player(world, key, typed, values, faces):
    await world.populate(world.env)
    await world.name_gm()
    await world.make_npc("Ogre", key, values)
    before = len(world.channel.history(viewer=world.ann))
    assert "[" in await roll(world, world.gm, typed, *faces, character="Ogre")
    assert offers(world.last(world.ann)) == []
    await world.run(world.ann, "history")
    return [
        (re.sub(r"<t:[^>]*>", "", text(each)), labels(each))
        for each in world.channel.history(viewer=world.ann)[before:]
    ]


@pytest.mark.parametrize("key", SHIPPED.written)
async def test_twins_look_the_same(world, key):
    typed, one, other = TWINS[key]
    seen = await seen_by_a_player(world, key, typed, *one)
    assert "= **" in seen[0][0]
    assert await seen_by_a_player(world, key, typed, *other) == seen


async def test_a_contest_tells_only_who_won(world):
    await world.name_gm()
    await make_sample(world, world.ann, "coc")
    await world.make_npc("Ghoul", "coc", "Listen 90")
    world.dice.load(9, 0)
    await world.run(world.ann, "contest", roll="listen", opponent="Ghoul")
    await tap(world, world.gm, "Roll", 1, 5)
    assert text(world.last()).endswith("vs Ghoul = **15**\n🏆 **Ghoul** wins.")


async def test_a_hidden_npcs_follow_ups_show_only_totals(world):
    await world.name_gm()
    await world.make_npc("Ogre", "savage", "Notice = d12")
    await roll(world, world.gm, "notice", 2, 1, character="Ogre")
    await tap(world, world.gm, "GM's view")
    assert "Bennies 3 → **2**" in await tap(world, world.gm, "Benny", 3, 1)
    await tap(world, world.gm, "GM's view")
    assert "Bennies 2 → **1**" in await tap(world, world.gm, "Benny", 9, 1)
    seen = await all_seen_by(world, world.ann)
    assert "= **9**" in seen
    assert not re.search(r"Benn|Notice|d12|Raise|trait", seen)


async def test_a_hidden_npc_marks_its_sheet_unseen(world):
    await world.name_gm()
    await world.make_npc("Ogre", "daggerheart", "Agility 1")
    await roll(world, world.gm, "agility", 9, 1, character="Ogre")
    public = world.last(world.ann)
    await tap(world, world.gm, "GM's view")
    assert "Hope 2 → **3/6**" in await tap(world, world.gm, "Gain a Hope")
    assert world.last(world.ann).id == public.id
