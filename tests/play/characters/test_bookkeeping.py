import pytest

from tests.world import text


@pytest.fixture
async def table(world):
    await world.name_gm()
    await world.make(world.ann, "Raven", "2d6", "STR 1, AGI 2, TOU 2")
    return world


async def test_damage_is_rolled_once_for_several_and_stops_at_the_ends(table):
    await table.make(table.bob, "Brand", "empyrean", "Fortitude 4")
    table.dice.load(2)
    shown = await table.say(table.gm, "damage", amount="d6+1", character="Raven, Brand")
    assert "[2] + 1 = **3**" in shown
    assert "**Raven** · HP 12 → **9/12**\n**Brand** · Health 4 → **1/4**" in shown
    assert "HP 9 → **12/12**" in await table.say(table.ann, "heal", amount="99")
    assert "HP 12 → **0/12**" in await table.say(table.ann, "damage", amount="99")
    assert "without a minus" in await table.say(table.ann, "damage", amount="−3")
    assert "HP 0 → **2/12**" in await table.say(table.ann, "heal", amount="tou")


async def test_several_are_changed_together_or_not_at_all(table):
    await table.make(table.bob, "Brand", "freeform")
    assert "has no HP" in await table.say(table.gm, "damage", amount="3", character="Raven, Brand")
    assert "HP **12/12**" in await table.card(table.ann)


@pytest.mark.parametrize(
    ("name", "change", "shown"),
    [
        ("ep", "-9", "EP 20 → **11/20**"),
        ("Energy", "=5", "EP 20 → **5/20**"),
        ("hp", "=5", "HP 12 → **5/12**"),
        ("hp", "=7/12", "HP 12 → **7/12**"),
        ("ep", "-5-2", "EP 20 → **13/20**"),
        ("xp", "+3", "XP 50 → **53**"),
        ("arrows", "+20", "Arrows 0 → **20**"),
        ("ep", "-21", "has 20 EP, and that takes 21"),
        ("ep", "5", "Say which way"),
        ("str", "+1", "not one of Raven's counters"),
        ("xp", "max", "no maximum"),
    ],
)
async def test_track(table, name, change, shown):
    assert shown in await table.say(table.ann, "track", name=name, change=change)


async def test_an_effect_counts_in_rolls_but_not_in_the_dc_and_ends_with_time(table):
    await table.run(table.ann, "effect", name="Bull", modifiers="str +2, TOU 1", lasts="10 min")
    await table.run(table.ann, "effect", name="Cursed")
    assert "Athletics **5**▲" in await table.card(table.ann)
    table.dice.load(3, 4)
    shown = await table.say(table.ann, "roll", expression="athletics vs Challenging")
    assert "= **12** vs Challenging at +3, DC 10" in shown
    await table.run(table.ann, "track", name="EP", change="-5")
    await table.run(table.ann, "damage", amount="5")
    assert "Bull ends" in await table.say(table.ann, "rest")
    shown = await table.card(table.ann)
    assert all(
        each in shown for each in ("EP **20/20**", "HP **7/12**", "Cursed", "Athletics **3**")
    )
    await table.run(table.ann, "rest", heal=True)
    assert "Cursed ends" in await table.say(table.ann, "effect", name="curs", end=True)
    assert "HP **12/12**" in await table.card(table.ann)


async def test_gear_is_counted_and_its_bonus_rolls(table):
    await table.run(table.ann, "item", name="Fine Rope", properties="bonus 1, armor 0", note="silk")
    assert "Arrow ×20" in await table.say(table.ann, "item", name="Arrow", count="20")
    assert "Arrow 20 → **19**" in await table.say(table.ann, "item", name="arrow", count="-1")
    assert "only 19" in await table.say(table.ann, "item", name="arrow", count="-20")
    assert "Did you mean `bonus`" in await table.say(
        table.ann, "item", name="Arrow", properties="bonsu 1"
    )
    assert "Fine Rope (bonus +1, armour 0) – silk" in await table.card(table.ann)
    assert "+ 1 Fine Rope" in await table.say(table.ann, "roll", expression="athletics+fine rope")
    assert "Arrow removed" in await table.say(table.ann, "item", name="Arrow", count="0")


async def test_spells_and_talents_are_listed(table):
    await table.run(table.ann, "sheet entry", kind="Talents", name="Fast Caster")
    await table.run(table.ann, "sheet entry", kind="spell", name="Fireball", level=2)
    assert "Talents\nFast Caster\n-# Spells\nFireball 2" in await table.card(table.ann)
    assert "no such list" in await table.say(table.ann, "sheet entry", kind="drive", name="Duty")
    await table.run(table.ann, "sheet entry", kind="spell", name="fire", remove=True)
    assert "Fireball" not in await table.card(table.ann)


async def test_undo_keeps_what_others_did_since(table):
    await table.run(table.ann, "damage", amount="3")
    await table.run(table.gm, "damage", amount="4", character="Raven")
    assert "HP 5 → **8/12**" in await table.say(table.ann, "undo")

    await table.run(table.ann, "item", name="Arrow", count="10")
    await table.run(table.gm, "item", name="Arrow", count="+5", character="Raven")
    assert "Arrow 15 → **5**" in await table.say(table.ann, "undo")

    await table.run(table.ann, "sheet set", values="STR 4")
    await table.run(table.gm, "sheet set", values="STR 5", character="Raven")
    assert "in the way: **Set**" in await table.say(table.ann, "undo")
    assert "STR **5**" in await table.card(table.ann)


async def test_the_undo_button_checks_rights_and_acts_once(table):
    await table.run(table.ann, "damage", amount="3")
    message = table.last()
    assert "Only the owner" in text(await table.click(table.bob, "Undo", message))
    (change,) = await table.suggest(table.ann, "undo", "change", "dam")
    await table.run(table.ann, "undo", change=change)
    assert "already been undone" in text(await table.click(table.ann, "Undo", message))


async def test_the_log_says_who_when_before_and_after(table):
    await table.run(table.gm, "damage", amount="3", character="Raven")
    line = (await table.say(table.bob, "sheet log", character="Raven")).splitlines()[1]
    assert "<t:" in line
    assert line.endswith(f"{table.gm.mention} Damage: HP 12 → **9/12**")


async def test_macros_hide_each_other_from_character_to_server(table):
    async def total(actor):
        return (await table.say(actor, "roll", expression="d1+luck")).split("**")[-2]

    assert "GM" in await table.say(
        table.admin, "macro save", name="luck", expression="1", scope="server"
    )
    await table.run(table.gm, "macro save", name="luck", expression="10", scope="server")
    await table.run(table.ann, "macro save", name="Luck", expression="20")
    assert (await total(table.ann), await total(table.bob)) == ("21", "11")
    await table.run(table.ann, "macro save", name="luck", expression="30+agi", scope="character")
    assert await total(table.ann) == "33"
    assert (await table.say(table.ann, "macro list")).lower().count("luck") == 3
    assert "Give the scope" in await table.say(table.ann, "macro delete", name="luck")
    await table.run(table.ann, "macro delete", name="luck", scope="character")
    assert await total(table.ann) == "21"


@pytest.mark.parametrize(
    ("name", "expression", "message"),
    [
        ("loop", "d6+loop", "uses itself"),
        ("bad", "2d6+", "stops short"),
        ("d20", "d6", "read as dice"),
        ("agility", "d6", "would hide"),
        ("later", "2d6+sword", "cannot roll it yet"),
    ],
)
async def test_a_macro_is_tried_when_it_is_saved(table, name, expression, message):
    assert message in await table.say(table.ann, "macro save", name=name, expression=expression)
    assert (name in await table.say(table.ann, "macro list")) == (name == "later")


async def test_a_plain_number_is_tracked_without_becoming_a_maximum(table):
    await table.run(table.ann, "sheet set", values="Gold 50")
    assert "Gold 50 → **75**" in await table.say(table.ann, "track", name="gold", change="+25")
    assert "Gold 75 → **20**" in await table.say(table.ann, "track", name="gold", change="=20")
    await table.run(table.ann, "rest")
    assert "Gold **20**" in await table.card(table.ann)


async def test_an_amount_falls_on_whom_it_was_meant_for_with_their_own_numbers(table):
    await table.make(table.gm, "Brand", "2d6", "TOU 8")
    assert "`character`" in await table.say(table.ann, "damage", amount="3 to Brand")
    assert "HP 12 → **11/12**" in await table.say(table.ann, "damage", amount="1 fire")
    both = f"{table.ann.mention} and brand"
    shown = await table.say(table.gm, "damage", amount="max hp/2", character=both)
    assert "**Raven** · HP 11 → **5/12**\n**Brand** · HP 18 → **9/18**" in shown
    assert "HP 5 → **12/12**" in await table.say(table.gm, "heal", amount="full", character="Raven")


async def test_a_bare_undo_never_reaches_for_something_else(table):
    await table.run(table.gm, "damage", amount="2", character="Raven")
    assert "would delete Raven" in await table.say(table.ann, "undo")
    await table.run(table.ann, "item", name="Rope")
    await table.run(table.ann, "macro save", name="atk", expression="d20")
    assert "`atk` is deleted" in await table.say(table.ann, "undo")
    assert "Rope" in await table.card(table.ann)


async def test_an_undo_can_be_redone(table):
    await table.run(table.ann, "damage", amount="2")
    await table.click(table.ann, "Undo")
    await table.click(table.ann, "Redo")
    assert "HP **10/12**" in await table.card(table.ann)


@pytest.mark.parametrize(
    ("command", "options", "shown"),
    [
        ("item", {"name": "Potion x3"}, "+ Potion ×3"),
        ("item", {"name": "Sword", "properties": "bonus 1d8"}, "Keep dice in a macro"),
        ("effect", {"name": "Bull", "modifiers": "+1 STR, -2 to agi"}, "(STR +1, AGI −2)"),
        ("sheet set", {"values": "XP +5"}, "Move it with `/track`"),
    ],
)
async def test_what_people_really_type(table, command, options, shown):
    assert shown in await table.say(table.ann, command, **options)


async def test_an_old_undo_does_not_fall_on_a_newer_wound_of_the_same_name(table):
    await table.make(table.bob, "Harmast", "bodgers", "CON 6, SIZ 6")
    await table.run(table.bob, "damage", amount="2")
    first = table.last()
    await table.run(table.bob, "heal", amount="2")
    await table.run(table.bob, "damage", amount="3")
    assert "in the way: **Damage**" in text(await table.click(table.bob, "Undo", first))
    assert "HP **9/12**" in await table.card(table.bob)
