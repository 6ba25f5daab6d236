import pytest

from tests.world import controls, labels, text


def lines(message):
    return [option["label"] for menu in controls(message) for option in menu.get("options", ())]


async def test_the_level_3_spell_totals_9(game):
    await game.teach(game.ann, teleport=3)
    assert "4 at most, from within 4 m" in await game.do(game.ann, "cast", spell="teleport")
    assert "= **9** vs 13 · **Failure**" in await game.press(game.ann, "Cast", 3, 4)


async def test_time_blood_and_amplifiers_add_up(game):
    await game.teach(game.ann, teleport=1)
    await game.run(game.ann, "item", name="Wand of Casting", properties="casting 2")
    assert "2d6+6 vs **DC 13** · **58%**" in await game.do(game.ann, "cast", spell="teleport")
    assert lines(game.last())[-2:] == ["Spend 1 HP (+1)", "Spend 2 HP (+2)"]
    await game.choose(game.ann, "Take two rounds")
    assert "2d6+9 vs **DC 13** · **92%**" in await game.choose(game.ann, "Spend 2")
    said = await game.press(game.ann, "Cast", 1, 2)
    assert "= **12** vs 13 · **Failure**" in said
    assert "✓ Raven: HP 11 → **9/11**" in said


@pytest.mark.parametrize(
    ("talent", "quick", "half"), [("Fast Caster", "−5", "+0"), ("Faster Caster", "+0", "+0")]
)
async def test_the_two_talents(game, talent, quick, half):
    await game.teach(game.ann, teleport=1)
    await game.do(game.ann, "xp spend", on=talent, cost=0)
    await game.do(game.ann, "cast", spell="teleport")
    assert lines(game.last())[:2] == [
        f"Take a quick action ({quick})",
        f"Take half a round ({half})",
    ]


async def test_a_ritual_spell_takes_an_hour_or_more(game):
    await game.do(game.ann, "learn", spell="Summon Rain", ritual=True)
    assert "2d6+9 vs" in await game.do(game.ann, "cast", spell="summon")
    assert lines(game.last())[0] == "Take an hour (+5)"


async def test_a_fireball_is_dodged_like_a_missile(game):
    await game.teach(game.ann, fireball=3)
    await game.do(game.ann, "cast", spell="fireball", target="Brand")
    said = await game.press(game.ann, "Cast", 6, 5, 3, 3, 3, 3)
    assert "2 margin + 4 fire − 1 armour = **5**" in said


async def test_a_light_lasts_and_blinds(game):
    await game.do(game.ann, "learn", spell="Create Light", level=2)
    await game.do(game.ann, "cast", spell="create light", target="Brand")
    said = await game.press(game.ann, "Cast", 5, 5, 6, 5, 3, 3)
    assert "✓ Raven: + Create Light (2 minutes)" in said
    assert "☐ Brand: + Blinded (6 rounds)" in said


async def test_castings_that_are_refused(game):
    await game.teach(game.bob, teleport=1)
    assert "not trained" in await game.refused(game.bob, "cast", spell="teleport")
    assert "not learned Teleport" in await game.refused(game.ann, "cast", spell="teleport")
    await game.teach(game.ann, teleport=1)
    assert "at level 2" in await game.refused(game.ann, "cast", spell="teleport", level=2)
    assert "too many" in await game.refused(
        game.ann, "cast", spell="teleport", target="Brand, Raven"
    )
    assert "does nothing" in await game.refused(game.ann, "cast", spell="teleport", twist="silk")


async def test_a_sample_spell_without_a_sheet(game):
    await game.do(game.admin, "cast", spell="Fireball", level=3, values="WIL 3, Spellcasting 2")
    assert "= **9** vs 13" in await game.press(game.admin, "Cast", 3, 4)


async def test_ravens_spell_has_dc_11_totals_12_and_deals_3(game):
    await game.make_npc("Ogre", "2d6", "BOD 4, Armour 2")
    await game.do(game.ann, "instant", target="Ogre")
    assert "**DC 11** · **72%**" in await game.choose(game.ann, "3 damage")
    assert "= **12** vs 11 · **Success** by 1" in await game.press(game.ann, "Cast", 3, 4)
    await game.press(game.gm, "Apply")
    assert "HP **11/14**" in await game.card(game.gm, "Ogre")


async def test_every_table_moves_the_dc_and_a_saved_spell_is_cast_again(game):
    await game.run(game.bob, "damage", amount="10")
    assert "DC 9" in await game.do(game.ann, "instant", name="Mend")
    for line, dc in {"Medium": 10, "Lasts 2 rounds": 11, "Small room": 12, "Heals 8": 15}.items():
        assert f"DC {dc}" in await game.choose(game.ann, line)
    assert "DC 16" in await game.press(game.ann, "Faster")
    assert "Faster" not in labels(game.last())
    assert "DC 15" in await game.press(game.ann, "Slower")
    await game.press(game.ann, "Save")
    assert "Failure" in await game.press(game.ann, "Cast it now", 1, 2)
    await game.restart()
    said = await game.do(game.ann, "cast", 5, 5, spell="mend", target="Brand")
    assert "☐ Brand: HP 2 → **10/12**" in said
    assert "DC 15" in await game.do(game.ann, "instant", name="Mend")


async def test_off_school_adds_5_and_snake_eyes_is_a_disaster(game):
    await game.run(game.bob, "sheet set", values="Spellcasting (Pyromancy) 2")
    assert "DC 9" in await game.do(game.bob, "instant", school="pyro")
    assert "DC 14" in await game.do(game.bob, "instant", school="Cryomancy")
    assert "Disaster" in await game.press(game.bob, "Cast", 1, 1)
    await game.rule("schools", "closed")
    assert "own schools" in await game.refused(game.bob, "instant", school="Cryomancy")


async def test_a_painful_spell_costs_its_caster_5_ep(game):
    async def painful(**options):
        await game.do(game.ann, "instant", **options)
        await game.choose(game.ann, "Painful")
        return await game.press(game.ann, "Cast", 6, 5)

    assert "EP 23 → **18/23**" in await painful()
    assert "EP" not in await painful(target="Brand")
    await game.rule("painful", "always")
    assert "EP 18 → **13/23**" in await painful(target="Brand")


async def test_damage_cannot_go_anywhere_and_the_area_must_fit(game):
    assert "2 people" in await game.do(game.ann, "instant", target="Brand, Raven", affects="EP")
    assert "too small" in await game.choose(game.ann, "1 person")
    await game.choose(game.ann, "2 people")
    await game.choose(game.ann, "Anywhere")
    message = game.last()
    assert "shorter range" in text(await game.click(game.ann, "Cast"))
    await game.pick(game.ann, "Touch", message=message)
    game.dice.load(3, 4)
    await game.click(game.ann, "Cast", game.last())
    assert "☐ Brand: EP 21 → **20/21**" in game.public()


async def test_enchantments_show_in_later_attacks(game):
    for affects, line in {"weapon": "Weapon +2", "armour": "Armour +1"}.items():
        await game.do(game.ann, "instant", affects=affects)
        await game.choose(game.ann, line)
        assert "2 rounds" in await game.press(game.ann, "Cast", 6, 5)
    assert "1 margin + 2 weapon − 1 armour" in await game.do(
        game.ann, "attack", 3, 4, 3, 3, target="Brand"
    )
    assert "1 margin + 2 STR − 1 armour" in await game.do(
        game.bob, "attack", 3, 4, 3, 3, target="Raven"
    )


async def test_where_the_house_plays_instant_magic_a_new_name_opens_the_builder(game):
    await game.rule("magic", "instant")
    assert "builds Fireball" in await game.do(game.ann, "cast", spell="Fireball")
