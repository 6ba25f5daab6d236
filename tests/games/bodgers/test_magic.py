import pytest

from bot.games.bodgers.magic.spells import SPELLS
from tests.world import text

SORCERER = "Intensity 6, Duration 12, Range 3, Multispell 2"


async def knowing(table, *spells):
    """Jarang has INT 7, POW 8 and 8 MP."""
    await table.set(table.bob, SORCERER)
    for spell in spells:
        name, points = spell if isinstance(spell, tuple) else (spell, None)
        await table.learn(table.bob, name, **{"points": points} if points else {})


async def fight(table, *faces):
    """Jarang (+4, a die + 3) against Harmast (+6, a die + 5)."""
    options = {"character": "Jarang", "target": "Harmast", "foe_style": "fight"}
    return await table.do(table.gm, "melee", *faces, **options)


@pytest.mark.parametrize(
    ("spell", "points", "faces", "expected"),
    [
        ("Bladesharp", 2, (4, 1, 1), "[1] + 2 Spear + 1 DM + 2 Bladesharp = **6**"),
        ("Crush", 2, (4, 1, 1), "+ 4 Crush = **8**"),
        ("Ironhand", 2, (6, 1, 1), "[1] + 2 Spear + 1 DM = **4**"),
        ("Fireblade", None, (6, 1, 1), "[1] + 6 Fireblade + 1 DM = **8**"),
        ("True Spear", None, (6, 1, 1), "max([1], 9) + 2 Spear + 1 DM = **12**"),
        ("Strength", 2, (5, 1, 1), "[1] + 2 Spear + 3 DM = **6**"),
        ("Protection", 2, (1, 4, 1), "6 − 4 armour = **2**"),
        ("Shield", 1, (1, 4, 1), "6 − 2 armour = **4**"),
        ("Shimmer", 2, (1, 4), "− 2 Shimmer = **8**"),
        ("Fanaticism", None, (1, 1), "+ 2 Fanaticism = **7**"),
        ("Berserk", None, (5, 4, 1, 1), "**Harmast hits**, unparried"),
        ("Damage Resistance", None, (1, 4, 1, 8, 2), "rolls 9 against 8: **all stopped**"),
    ],
)
async def test_a_spell_shows_in_the_next_exchange(table, spell, points, faces, expected):
    await knowing(table, (spell, points))
    await table.do(table.bob, "cast", spell=spell)
    assert expected in await fight(table, *faces)


async def test_bladesharp_stays_on_its_own_weapon(table):
    await knowing(table, ("Bladesharp", 2))
    await table.item(table.bob, "Short spear", "damage 1")
    await table.do(table.bob, "cast", spell="blades", on="short")
    assert "Bladesharp" not in await table.do(table.bob, "melee", 1, 1, target="1", weapon="spear")
    assert "Bladesharp" in await table.do(table.bob, "melee", 1, 1, target="1", weapon="short")


async def test_missile_spells_last_for_one_shot(table):
    await table.learn(table.ann, "Speedart")
    await table.learn(table.ann, "Multimissile")
    await table.do(table.ann, "cast", spell="Speedart")
    assert "2 DM + 3 Speedart = **6**" in await table.do(table.ann, "shoot", 2, 1, target="5")
    await table.do(table.ann, "cast", spell="Multimissile")
    assert "A miss" in await table.do(table.ann, "shoot", 2, 2, 2, target="5")
    assert "A miss" in await table.do(table.ann, "shoot", 2, target="5")


async def test_vigor_gives_its_hp_once_and_spirit_screen_hinders_spirits(table):
    await knowing(table, ("Vigor", 2), ("Spirit Screen", 2))
    assert "**15/15**" in await table.do(table.bob, "cast", spell="Vigor")
    await table.do(table.bob, "cast", spell="Spirit Screen")
    assert "7 MP − 4 Spirit Screen = **4**" in await table.do(table.bob, "spirit", 1, 1, target="7")


async def test_heal_goes_on_the_chosen_wound_and_spends_no_more_than_it_needs(table):
    await knowing(table, ("Heal", 3))
    await table.wound(table.ann, 2, "head")
    await table.wound(table.ann, 5, "shield arm")
    await table.do(table.bob, "cast", spell="Heal", target="Harmast")
    assert "MP 8 → **6/8**" in await table.pick(table.bob, ["Wound 1"])
    assert "HP 5 → **7/12**" in await table.apply(table.ann)
    assert "still needs First Aid" in await table.do(
        table.bob, "cast", spell="Heal", target="Harmast"
    )


async def test_divine_healing(table):
    await knowing(table, ("Heal Wound", 2), "Heal Body")
    await table.wound(table.ann, 5, "chest")
    shown = await table.do(table.bob, "cast", spell="Heal Wound", target="Harmast")
    assert "MP 8 → **3/8**" in shown
    assert "Needs First Aid 1 removed" in await table.apply()
    await table.wound(table.ann, 9, "shield arm")
    shown = await table.do(table.bob, "cast", spell="Heal Wound", target="Harmast", points=1)
    assert "still needs Physician" in shown
    assert "MP" not in await table.do(table.bob, "cast", spell="Heal Body", target="Harmast")
    await table.apply()
    card = await table.card(table.ann)
    assert "HP **12/12**" in card
    assert "Needs" not in card


async def test_a_chest_wound_allows_only_healing_oneself(table):
    await knowing(table, "Heal", "Light")
    await table.wound(table.bob, 5, "chest")
    assert "incapacitated" in await table.refused(table.bob, "cast", spell="Light")
    assert "1 HP" in await table.do(table.bob, "cast", spell="Heal")
    assert "Light" in await table.do(table.bob, "cast", spell="Light")


@pytest.mark.parametrize(
    ("spell", "faces", "expected"),
    [
        # Jarang's POW and MP are 8, and Harmast's 6.
        ("Disruption", (1, 4), "**Harmast resists.**"),
        ("Disruption", (1, 3, 6), "Harmast: **2** damage"),
        ("Disruption", (9, 0, 1, 6), "Harmast: **3** damage"),
        (("Lightning", 3), (1, 1, 2, 1), "Harmast: **9** damage"),
        ("Sunspear", (1, 1, 2, 1), "Harmast: **8** damage"),
        (("Dullblade", 2), (1, 1), "Dullblade (Damage −4, on Broadsword, 5 minutes)"),
        ("Dominate Human", (8, 4), "**Harmast resists.**"),
        ("Venom", (1, 1, 8, 1), "Not resisted: **9** damage"),
        ("Smother", (1, 1, 0, 2, 5), "Half of a 5: **3** damage"),
    ],
)
async def test_hostile_spells(table, spell, faces, expected):
    await knowing(table, spell)
    name = spell if isinstance(spell, str) else spell[0]
    assert expected in await table.do(table.bob, "cast", *faces, spell=name, target="Harmast")


async def test_smother_gets_harder_each_round_and_with_intensity(table):
    await knowing(table, "Smother")
    shown = await table.do(
        table.bob, "cast", 4, 1, 1, 5, spell="Smother", target="Harmast", points=2
    )
    assert "6 CON + 3 Smother" in shown
    assert "6 CON + 2 Smother" in await table.click(table.ann, "Another round", 5)


@pytest.mark.parametrize(
    ("ward", "faces", "expected"),
    [
        ("Countermagic", (), "no effect"),
        ("Absorption", (), "no effect"),
        ("Reflection", (6,), "Jarang: **2** damage"),
        ("Cast Back", (1, 8, 6), "Jarang: **2** damage"),
        ("Spell Resistance", (3, 4), "no effect"),
    ],
)
async def test_wards(table, ward, faces, expected):
    await knowing(table, "Disruption")
    await table.learn(table.ann, ward)
    await table.do(table.ann, "cast", spell=ward)
    assert expected in await table.do(
        table.bob, "cast", *faces, spell="Disruption", target="Harmast"
    )


async def test_dispelling(table):
    await knowing(table, ("Dispel Magic", 2), "Neutralize Magic")
    await table.learn(table.ann, "Protection", points=3)
    await table.do(table.ann, "cast", spell="Protection")
    assert "`points` of 3" in await table.refused(
        table.bob, "cast", spell="Dispel", target="Harmast"
    )
    shown = await table.do(table.bob, "cast", 6, 3, spell="Neutralize", target="Harmast")
    assert "Protection ends" in shown


@pytest.mark.parametrize(
    ("faces", "damage", "expected"),
    [((1,), 0, "is lost"), ((2,), 0, "MP 8 → **7/8**"), ((2, 7), 3, "is lost"), ((2, 8), 3, "7/8")],
)
async def test_concentration(table, faces, damage, expected):
    await knowing(table, "Light")
    assert expected in await table.do(
        table.bob, "cast", *faces, spell="Light", disturbed=True, damage=damage
    )


async def test_sorcery_rolls_its_worst_manipulation_and_pays_for_each_point(table):
    await knowing(table, "Enhance STR", "Haste")
    options = {"spell": "enhance strength, haste", "points": 3, "duration": 3}
    assert "MP 8 → **7/8**" in await table.do(table.bob, "cast", 7, **options)
    assert "takes 8" in await table.refused(table.bob, "cast", **options)
    await table.world.run(table.bob, "rest")
    shown = await table.do(table.bob, "cast", 8, **options)
    assert "2 Multispell = **10**" in shown
    assert "Enhance (STR) (STR +3, 40 minutes)" in shown
    assert "Haste (Speed +30, To Hit +3, 40 minutes)" in shown
    assert "MP 8 → **0/8**" in shown


async def test_treat_wounds_and_regenerate(table):
    await knowing(table, "Treat Wounds", "Regenerate")
    await table.set(table.bob, "MP 40")
    await table.wound(table.ann, 5, "shield arm")
    options = {"spell": "Treat Wounds", "target": "Harmast", "duration": 3}
    assert "`points` of 5" in await table.refused(table.bob, "cast", points=4, **options)
    shown = await table.do(table.bob, "cast", 4, points=5, **options)
    assert "after 10, 20, 40 minutes" in shown
    assert "HP 7 → **10/12**" in shown
    # Twelve points of Duration are 20,480 minutes: two weeks and a little.
    options = {"spell": "Regenerate", "target": "Harmast", "duration": 12, "points": 4}
    shown = await table.do(table.bob, "cast", 4, **options)
    assert "2 whole weeks, for up to 8 HP" in shown
    assert "Needs First Aid 1 removed" in shown


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"spell": "Protection"}, "does not know"),
        ({"spell": "Bladeshrap"}, "Did you mean `Bladesharp`"),
        ({"spell": "Bladesharp", "points": 3}, "only up to 2"),
        ({"spell": "Bladesharp", "duration": 1}, "cannot be manipulated"),
        ({"spell": "Haste", "points": 7}, "has Intensity 6"),
        ({"spell": "Enhance"}, "Fill in the brackets"),
        ({"spell": "Disruption"}, "Name a `target`"),
        ({"spell": "Protective Circle"}, "Damage Resistance"),
        ({"spell": "Spell Matrix"}, "is a ritual"),
    ],
)
async def test_casting_refusals(table, options, expected):
    await knowing(table, ("Bladesharp", 2), "Haste")
    assert expected in await table.refused(table.bob, "cast", **options)


async def test_int_limits_memory_but_not_divine_magic(table):
    await knowing(table, ("Heal", 6), "Haste", ("Shield", 4))
    assert "INT holds 7" in await table.refused(table.bob, "learn", spell="Fly")
    assert "7 of 7" in await table.do(table.bob, "learn", spell="Fly", forget="haste")
    suggested = await table.world.suggest(table.bob, "bodgers cast", "spell", "")
    assert suggested == ["Heal", "Shield", "Fly"]


async def test_every_spell_can_be_cast(table):
    world = table.world
    await world.make_npc(
        "Magus", "bodgers", "Combat 5, MP 500, Intensity 30, Duration 30, Multispell 30"
    )
    await world.run(table.bob, "damage", amount="5")
    await table.set(table.bob, "HP 12")
    subjects = {"Characteristic": "STR", "Weapon": "Spear"}
    for spell in SPELLS.values():
        if spell.school == "ritual":
            continue
        name = f"{spell.name} {subjects.get(spell.subject, 'Bronze') if spell.subject else ''}"
        options = {"points": 9} if spell.school == "sorcery" else {}
        if spell.name == "Resurrect":
            await world.run(table.bob, "effect", name="Dead")
        options |= {"duration": 11} if spell.name == "Regenerate" else {}
        options |= {} if spell.name == "Animate" else {"target": "Jarang"}
        world.dice.load(*[8] * 20)
        shown = await world.run(
            table.gm,
            "bodgers cast",
            spell=", ".join([name, *spell.beside[:1]]),
            character="Magus",
            **options,
        )
        world.dice.waiting.clear()
        assert f"casts **{spell.name}" in text(shown), text(shown)


async def test_a_caster_in_a_fight_must_concentrate_and_the_spell_runs_out(table):
    await knowing(table, "Protection")
    await table.world.run(table.gm, "setup rule", name="spirit_minutes", value="1")
    await table.world.run(table.gm, "fight start", characters="Jarang")
    assert "is lost" in await table.do(table.bob, "cast", 1, spell="Protection")
    await table.world.run(table.gm, "fight next")
    assert "10 rounds" in await table.do(table.bob, "cast", spell="Protection", disturbed=False)
    await table.world.run(table.gm, "fight next")
    assert "9 rounds" in await table.card(table.bob)


async def test_a_weapon_spell_on_a_second_weapon_leaves_the_first(table):
    await knowing(table, ("Bladesharp", 2))
    await table.item(table.bob, "Short spear", "damage 1")
    await table.do(table.bob, "cast", spell="Bladesharp", on="Short spear")
    await table.do(table.bob, "cast", spell="Bladesharp", on="Spear")
    await table.do(table.bob, "cast", spell="Bladesharp", on="Spear", points=1)
    assert "= **7**" in await table.do(table.bob, "melee", 1, 1, target="1", weapon="short")
    assert "= **6**" in await table.do(table.bob, "melee", 1, 1, target="1", weapon="Spear")


async def test_heal_wound_takes_what_it_needs_from_a_store_named_in_part(table):
    await knowing(table, "Heal Wound")
    await table.world.run(table.bob, "track", name="Crystal", change="+9")
    await table.wound(table.bob, 4, "chest")
    assert "**4 HP** healed" in await table.do(table.bob, "cast", spell="Heal Wound", store="crys")


async def test_a_hidden_npc_heals_its_whole_wound(table):
    await table.world.make_npc("Priest", "bodgers", "Combat 5")
    await table.world.run(table.gm, "damage", amount="3", character="Priest")
    await table.do(table.gm, "cast", spell="Heal Wound", character="Priest")
    assert "HP **10/10**" in await table.card(table.gm, "Priest")


async def test_divine_magic_meets_spell_resistance_with_its_points(table):
    await knowing(table, "Sunspear")
    await table.learn(table.ann, "Spell Resistance")
    await table.do(table.ann, "cast", spell="Spell Resistance")
    shown = await table.do(table.bob, "cast", 1, 8, spell="Sunspear", target="Harmast")
    assert "rolls 4 against Spell Resistance 9" in shown


async def test_a_casting_roll_can_earn_an_experience_check(table):
    await knowing(table, "Haste")
    await table.do(table.bob, "cast", 4, spell="Haste", points=2)
    assert "Intensity checks 1" in await table.click(table.gm, "Award Intensity")


async def test_typed_numbers_that_fall_short_are_not_sent_to_a_sheet(table):
    await knowing(table, "Venom")
    shown = await table.do(table.bob, "cast", 8, 1, 5, spell="Venom", target="5")
    assert "`CON 5`" in shown
    assert "/sheet" not in shown
