"""What players see of a hidden NPC must not depend on its sheet, beyond totals and verdicts."""

import json

import pytest

from tests.world import controls, text

SECRETS = ("77", "71", "73", "Zorakmaul", "Shimmer", "Protection", "Lore")


@pytest.fixture
async def table(table):
    values = "Melee 4, Mace 4, Evade 3, CON 5, SIZ 5, STR 5, DEX 5, POW 5, HP 71, Lore (Dark) 73"
    await table.world.make_npc("Troll", "bodgers", f"{values}, Armour 77")
    await table.item(table.gm, "Zorakmaul", "damage 1, parry 2, skill Mace", character="Troll")
    return table


def seen_by(table, player):
    messages = table.world.channel.history(viewer=player)
    return "\n".join(
        text(each) + json.dumps([{**c, "custom_id": ""} for c in controls(each)])
        for each in messages[-1:]
    )


async def test_a_blow_that_armour_stops_looks_like_one_that_wounds(table):
    async def round_as_seen():
        await table.do(table.ann, "melee", 9, 5, 6, target="Troll")
        asked = seen_by(table, table.ann)
        await table.pick(table.ann, ["Hit the head"], 8)
        return asked, seen_by(table, table.ann)

    armoured = await round_as_seen()
    assert "13 − 2 parry − 77 armour" in text(await table.world.click(table.gm, "GM's view"))
    await table.world.run(table.gm, "sheet set", values="Armour 0, HP 3", character="Troll")
    await table.item(table.gm, "Large shield", "parry 1", character="Troll")
    assert await round_as_seen() == armoured


@pytest.mark.parametrize(
    ("actor", "command", "options"),
    [
        ("ann", "melee", {"target": "Troll"}),
        ("ann", "shoot", {"target": "Troll", "evades": True}),
        ("ann", "spirit", {"target": "Troll"}),
        ("ann", "treat", {"patient": "Troll", "modifier": 50}),
        ("ann", "poison", {"target": "Troll", "potency": 5}),
        ("ann", "fire", {"target": "Troll", "strength": 5}),
        ("ann", "cast", {"target": "Troll", "spell": "Dispel Magic"}),
        ("ann", "cast", {"target": "Troll", "spell": "Dullblade", "on": "zorak"}),
        ("ann", "cast", {"target": "Troll", "spell": "Heal", "on": "Wound 9"}),
        ("ann", "cast", {"target": "Troll", "spell": "Palsy"}),
        ("ann", "train", {"teacher": "Troll", "skill": "Climb"}),
        ("gm", "melee", {"character": "Troll", "target": "Harmast", "foe_style": "fight"}),
        ("gm", "cast", {"character": "Troll", "spell": "Protection"}),
        ("gm", "check", {"character": "Troll", "skill": "Lore (Dark)", "modifier": -73}),
        ("gm", "wound", {"character": "Troll", "damage": "9"}),
    ],
)
async def test_no_procedure_names_what_is_on_the_sheet(table, actor, command, options):
    world = table.world
    if command == "cast":
        await table.learn(table.ann, options["spell"])
    for spell in ("Shimmer", "Protection"):
        await table.do(table.gm, "cast", spell=spell, character="Troll")
    for amount in ("1", "2"):
        await world.run(table.gm, "damage", amount=amount, character="Troll")
    before = len(world.channel.history(viewer=table.ann))
    world.dice.load(*[8] * 20)
    await world.run(getattr(table, actor), f"bodgers {command}", **options)
    world.dice.waiting.clear()
    assert len(world.channel.history(viewer=table.ann)) == before + 1
    assert world.last(table.ann).id == world.last().id
    shown = seen_by(table, table.ann)
    assert [
        secret for secret in (*SECRETS, "Wound") if secret in shown.replace("+ Wound", "")
    ] == []


async def test_a_player_cannot_probe_for_skills_or_wounds(table):
    async def asking(skill):
        return await table.do(table.ann, "check", skill="int", against="Troll", their_skill=skill)

    assert (await asking("Mace")).replace("Mace", "Flute") == await asking("Flute")
    unhurt = await table.do(table.ann, "treat", 8, patient="Troll")
    table.world.dice.load(3)
    await table.world.run(table.gm, "damage", amount="30", character="Troll")
    assert await table.do(table.ann, "treat", 8, patient="Troll") == unhurt
    assert await table.world.suggest(table.ann, "bodgers cast", "on", "", target="Troll") == []


async def test_a_hidden_npcs_upkeep_is_not_posted(table):
    before = seen_by(table, table.ann)
    assert "Run **20 m**" in await table.do(table.gm, "move", character="Troll")
    await table.do(table.gm, "research", 1, character="Troll", skill="Climb")
    await table.do(table.gm, "stance", character="Troll", style="defensive")
    await table.do(table.gm, "learn", character="Troll", spell="Darkwall")
    assert seen_by(table, table.ann) == before


async def test_a_converted_npc_is_shown_only_to_its_maker(table):
    values = "STR 13 CON 11 SIZ 15 INT 12 POW 9 DEX 10 APP 8"
    before = seen_by(table, table.ann)
    assert "STR **7**" in await table.do(
        table.gm, "convert", *[4] * 10, name="Broo", values=values, npc=True
    )
    assert seen_by(table, table.ann) == before
    assert "no character called" in await table.card(table.ann, "Broo")
