import pytest

from tests.world import text


@pytest.mark.parametrize(
    ("faces", "options", "expected"),
    [
        ((9,), {"skill": "climb", "calm": True}, "= **13** vs 10 · **Success**"),
        ((0, 9, 3), {"skill": "climb"}, "= **−8** vs 10 · **Fumble**"),
        ((4,), {"skill": "dex, climb"}, "avg(7 DEX, 4 Climb) = **10**"),
        ((8,), {"skill": "first aid", "parrying": True, "modifier": 2}, "= **8**"),
        ((3, 5), {"skill": "str", "against": "5"}, "**Tie**"),
        (
            (3, 4),
            {"skill": "stealth", "against": "SEE 4", "their_skill": "scan"},
            "**Opposition wins** by 4",
        ),
        ((3,), {"skill": "Track", "character": "7"}, "7 Track = **10**"),
    ],
)
async def test_checks(table, faces, options, expected):
    assert expected in await table.do(table.ann, "check", *faces, **options)


async def test_an_opposed_check_waits_for_the_other_player(table):
    await table.do(table.ann, "check", skill="strength", against="Jarang")
    assert "**Harmast wins** by 1" in await table.click(table.bob, "Roll", 3, 4)


async def test_a_slip_is_refused_with_the_likely_name(table):
    assert "`Climb`" in await table.refused(table.ann, "check", skill="Clinb")
    assert "1 to 12 names" in await table.refused(table.ann, "check", skill=", ,")


async def test_encumbrance_comes_off_physical_rolls_once(table):
    await table.set(table.ann, "EM 2")
    assert "− 2 EM = **7**" in await table.do(table.ann, "check", 5, skill="Climb")
    assert "= **10**" in await table.do(table.ann, "check", 5, skill="INT")
    for expression, total in [
        ("stress climb", 7),
        ("stress climb-EM", 7),
        ("sword", 9),
        ("int", 10),
    ]:
        table.world.dice.load(5)
        assert f"= **{total}**" in await table.world.say(table.ann, "roll", expression=expression)


async def test_lifting_is_strength_against_a_fifth_of_the_mass(table):
    assert "= **12** vs 12 · **Success**" in await table.do(table.ann, "lift", 5, kg=62)
    assert "= **12** vs 13 · **Failure**" in await table.do(table.ann, "lift", 5, kg=63)


async def test_running_and_sprinting(table):
    await table.set(table.ann, "EM 1")
    await table.item(table.ann, "Rations", "mass 1.5", count="3")
    shown = await table.do(table.ann, "move")
    assert "Run **26 m** a round for 5 minutes" in shown
    assert "Sprint **39 m** a round for 6 rounds" in shown
    assert "4.5 kg against EA 13" in shown
    await table.wound(table.ann, 5, "left lower leg")
    assert "Run **16 m**" in await table.do(table.ann, "move")
    assert "− 1 left lower leg" in await table.do(table.ann, "check", 5, skill="Climb")


async def test_only_the_gm_awards_a_check_and_only_under_stress(table):
    await table.do(table.ann, "check", 5, skill="Climb", calm=True)
    assert table.buttons == ["Again"]
    await table.do(table.ann, "check", 5, skill="Climb")
    assert "GM" in text(await table.world.click(table.ann, "Award Climb"))
    assert "+ Climb checks 1" in await table.click(table.gm, "Award Climb")
    await table.do(table.ann, "check", 5, skill="Climb")
    assert table.buttons == ["Again"]
    assert "GM" in await table.refused(table.ann, "award", character="Harmast")


async def test_increase_rolls_bank_weeks_until_they_reach_the_new_value(table):
    await table.do(table.gm, "award", character="Harmast, Jarang", skill="Swim", count=4)
    await table.do(table.gm, "award", character="Harmast", count=2)
    shown = await table.do(table.ann, "increase", 8, 7, 1, 2, 3, skill="str", count=1)
    assert "Swim 2: **3 weeks gained** · **now 3** · 0 of 4 weeks" in shown
    assert "STR 7: **1 week gained** · 1 of 16 weeks towards 8" in shown
    card = await table.card(table.ann)
    assert all(part in card for part in ("Swim **3**", "Free checks 1", "STR weeks 1"))
    assert "Swim checks" not in card


async def test_a_stat_stops_at_its_maximum(table):
    await table.set(table.ann, "ESP 3")
    shown = await table.do(table.ann, "research", 1, *[0, 1] * 9, skill="ESP", weeks=10)
    assert "**now 4** · at its maximum" in shown
    await table.apply(table.ann)
    assert "ESP **4**" in await table.card(table.ann)
    assert "follows from" in await table.refused(table.ann, "research", skill="Melee")


async def test_a_teacher_with_two_pupils(table):
    # Teach 9 less 2: 20 is two weeks, 10 one, −1 loses one, and at 9 each pupil rolls.
    faces = 9, 4, 3, 0, 8, 2, 5, 6
    shown = await table.do(
        table.ann, "train", *faces, skill="climb", teacher="9", weeks=4, pupils="Harmast, Jarang"
    )
    assert "rolled weekly: 20, 10, −1, 9" in shown
    assert "rolls [5]→9✓ · 3 of 5 weeks" in shown
    assert "rolls [6]→10✗ · 2 of 5 weeks" in shown
    await table.apply(table.ann)
    assert "Climb weeks 3" in await table.card(table.ann)
    assert "weeks" not in await table.card(table.bob)
    await table.apply(table.bob)
    assert "Climb weeks 2" in await table.card(table.bob)


@pytest.mark.parametrize(
    ("weeks", "level", "banked"),
    # Sword 7 takes 7 weeks and Sword 8 takes 8 more. The teacher gives a week each time.
    [(4, 7, 1), (7, 7, 7), (8, 8, 1)],
)
async def test_two_courses_count_in_full_when_both_wait_for_apply(table, weeks, level, banked):
    options = {"skill": "Sword", "teacher": "9", "weeks": weeks, "pupils": "Harmast"}
    await table.do(table.gm, "train", *[1] * weeks, **options)
    earlier = table.world.last()
    await table.do(table.gm, "train", *[1] * weeks, **options)
    await table.apply(table.ann)
    await table.world.click(table.ann, "Apply", earlier)
    card = await table.card(table.ann)
    assert f"Sword **{level}**" in card
    assert f"Sword weeks {banked}" in card


async def test_only_a_pupils_own_player_banks_their_weeks(table):
    await table.do(table.gm, "train", 5, skill="Climb", teacher="9", pupils="Harmast, Jarang")
    await table.apply(table.ann)
    assert "Climb weeks" not in await table.card(table.bob)
    await table.apply(table.bob)
    for player in table.ann, table.bob:
        assert "Climb weeks 1" in await table.card(player)
