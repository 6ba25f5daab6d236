"""Two hidden NPCs that differ in every way must look the same when their totals are the same."""

import json
import re

import pytest

from tests.world import controls, labels, text


@pytest.fixture
async def game(game):
    await game.make_npc("Wight", "2d6", "BOD 1, MOV 1, MIN 1, Spellcasting 2")
    await game.make_npc("Ghast", "2d6", "BOD 3, MOV 3, MIN 3, Spellcasting 2, Armour 40")
    await game.do(game.gm, "learn", spell="Deflect", character="Ghast")
    await game.run(
        game.gm, "item", name="Cursed blade", properties="qualities Keen", character="Ghast"
    )
    await game.run(game.gm, "track", name="EP", change="=4", character="Ghast")
    await game.run(game.ann, "sheet set", values="EP 900/900")
    return game


def seen(game, name):
    message = game.last()
    shown = [(each.get("label"), each.get("options")) for each in controls(message)]
    return (text(message) + json.dumps(shown)).replace(name, "It")


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("attack", {}),
        ("attack", {"manoeuvre": "trip", "weapon": "Pistol"}),
        ("cast", {"spell": "Enchantment", "level": 1}),
        ("cast", {"spell": "Heat", "level": 3}),
        ("cast", {"spell": "Illusion", "level": 1}),
        ("shunt", {"tier": 3}),
    ],
)
async def test_as_a_target(game, command, options):
    await game.teach(game.ann, enchantment=1, heat=3, illusion=1, shunt=3)
    views = []
    for name, faces in {"Wight": (2, 2), "Ghast": (1, 1)}.items():
        await game.run(game.ann, "rest")
        await game.run(game.ann, "track", name="EP", change="=100")
        await game.do(game.ann, command, 6, 5, *faces, target=name, **options)
        views.append(seen(game, name))
        assert "for the GM" in text(await game.click(game.ann, "GM's view"))
    assert views[0] == views[1]
    assert "= **5**" in views[0]


async def test_dispel_does_not_tell_whether_there_is_a_spell(game):
    await game.teach(game.ann, dispel=1)
    await game.do(game.gm, "cast", 1, 2, spell="Binding (armour)", level=1, character="Ghast")
    views = []
    for name, faces in {"Wight": (2, 2), "Ghast": ()}.items():
        await game.run(game.ann, "track", name="EP", change="=100")
        await game.do(game.ann, "cast", 6, 5, *faces, spell="Dispel", target=name, detail="Binding")
        views.append(seen(game, name))
    assert views[0] == views[1]
    await game.press(game.gm, "Apply")
    assert "Binding" not in await game.card(game.gm, "Ghast")
    await game.do(game.ann, "cast", 3, 3, spell="Dispel", target="Wight")
    assert "next spell of Wight" in game.public()


@pytest.mark.parametrize(
    ("command", "theirs", "options"),
    [
        ("check", (), {"skill": "Notice", "dc": "Challenging"}),
        ("attack", (6, 6), {"target": "Brand"}),
        ("cast", (6, 6), {"spell": "Enchantment", "level": 1, "target": "Brand"}),
        ("ritual", (), {"ep": 300}),
    ],
)
async def test_as_the_one_who_acts(game, command, theirs, options):
    views = []
    for name, faces in {"Wight": (4, 4), "Ghast": (3, 3)}.items():
        await game.do(game.gm, command, *faces, *theirs, character=name, **options)
        views.append(seen(game, name))
    assert views[0] == views[1]
    assert not re.search(r"MIN|MOV|WIL|Keen|Notice|tier", views[0])


async def test_a_hidden_casters_choices_are_private(game):
    before = game.last().id
    await game.do(game.gm, "cast", spell="Fireball", level=2, character="Wight")
    await game.do(game.gm, "cast", spell="Binding", character="Wight")
    await game.do(game.gm, "cast", spell="Deflect", level=1, character="Wight")
    await game.do(game.gm, "gear", item="Axe", qualities="Brutal", character="Wight")
    await game.do(game.gm, "kessho", do="grams", amount=90, character="Wight")
    await game.do(game.gm, "xp award", amount=3, character="Wight")
    await game.do(game.gm, "instant", target="Brand", character="Wight")
    await game.choose(game.gm, "Hindering")
    await game.choose(game.gm, "Lasts 2 rounds")
    assert game.last().id == before
    said = await game.press(game.gm, "Cast", 6, 5, 3, 3)
    assert (
        said == f"{game.bob.mention}\n**Wight** casts a spell at Brand\n"
        "✅ Wight = **14** · **Success**\n> ☐ Brand: + Hindering"
    )


async def test_a_hidden_casters_backfire_gives_no_total(game):
    await game.do(
        game.gm, "cast", 1, 1, 3, 3, 3, 3, spell="Fear", level=1, target="Brand", character="Wight"
    )
    assert "backfires" in game.public()
    assert not re.search(r"\d", game.public())


async def test_a_hidden_casters_wil_is_not_left_on_a_players_sheet(game):
    cards = []
    for name, faces in {"Wight": (4, 4), "Ghast": (3, 3)}.items():
        await game.do(
            game.gm,
            "cast",
            *faces,
            spell="Binding (armour)",
            level=1,
            target="Brand",
            character=name,
        )
        await game.press(game.bob, "Apply")
        exported = await game.run(game.bob, "sheet export")
        cards.append(await exported.response.attachments[0].read())
    assert cards[0] == cards[1]
    assert b"Binding" in cards[0]


async def test_players_cannot_act_as_or_look_into_a_hidden_npc(game):
    for command, options in {
        "xp ledger": {"character": "Ghast"},
        "trigger": {"character": "Ghast"},
        "circle": {"members": "Ghast", "ep": 999},
        "attack": {"character": "Ghast", "target": "Brand"},
    }.items():
        assert "no character called" in await game.refused(game.ann, command, **options)
    for command, option in (("attack", "weapon"), ("attack", "skill"), ("cast", "spell")):
        ghast, nobody = [
            await game.suggest(game.ann, f"2d6 {command}", option, character=name)
            for name in ("Ghast", "Nobody")
        ]
        assert ghast == nobody
    assert "Ghast" not in await game.suggest(game.ann, "2d6 cast", "source", "Gh", spell="x")


async def test_a_player_cannot_draw_on_a_hidden_npcs_energy(game):
    await game.teach(game.ann, healing=1)
    assert "Only its GM" in await game.refused(game.ann, "cast", spell="Healing", source="Ghast")


async def test_a_refusal_that_comes_from_a_hidden_sheet_does_not_say_why(game):
    await game.run(game.gm, "sheet set", values="Armour 1d4", character="Wight")
    game.dice.load(6, 6, 1, 2)
    said = await game.say(game.ann, "2d6 attack", target="Wight")
    assert "Something on the sheet of Wight" in said
    assert "Armour" not in said


async def test_a_hidden_npc_deflects_once_it_is_readied(game):
    await game.do(game.gm, "cast", spell="Deflect", level=3, character="Wight")
    said = await game.do(game.bob, "attack", 3, 3, 3, 3, target="Wight")
    assert "Wight casts Deflect" in said
    assert "vs Wight = **10**" in said
    assert labels(game.last()) == ["Again", "GM's view"]
    assert "EP" not in said
    assert "EP **12/21**" in await game.card(game.gm, "Wight")


async def test_the_spells_of_a_hidden_casters_curse_stay_on_its_own_sheet(game):
    options = {"spell": "Curse", "level": 3, "detail": "Heat 3", "character": "Wight"}
    await game.do(game.gm, "cast", 6, 5, 2, 2, 3, 3, target="Brand", **options)
    await game.press(game.bob, "Apply")
    exported = await game.run(game.bob, "sheet export")
    views = [
        (await exported.response.attachments[0].read()).decode(),
        await game.card(game.bob),
        await game.say(game.bob, "sheet log"),
        await game.do(game.bob, "trigger"),
    ]
    assert all("Curse no. 1" in view and "Heat" not in view for view in views)
    # 8 + tier 3 + MIN 1 against 6 + Resolve 2.
    said = await game.press(game.bob, "Pay", 4, 4, 3, 3)
    assert "HP 12 → **9/12** · EP 21 → **12/21**" in said
    assert "= **12**" in said
    assert not re.search(r"tier|WIL|Heat 3|\[4, 4\]", said)
    assert "Brand: Heat 3" in await game.card(game.gm, "Wight")


async def test_a_hidden_casters_illusion_is_not_announced(game):
    before = game.last().id
    options = {"spell": "Illusion", "level": 1, "target": "Brand", "character": "Wight"}
    assert "**fooled**" in await game.do(game.gm, "cast", 6, 5, 2, 2, 3, 3, **options)
    assert game.last().id == before
    assert "Illusion" not in await game.say(game.bob, "history")


async def test_a_gms_dispel_does_not_name_a_hidden_effect(game):
    await game.do(game.gm, "cast", 3, 3, spell="Root", detail="idol", character="Wight")
    options = {"spell": "Dispel", "level": 1, "detail": "Root", "character": "Ghast"}
    await game.do(game.gm, "cast", 6, 5, target="Wight", **options)
    assert "vs the spell = **12**" in game.public()
    assert "idol" not in game.public()
