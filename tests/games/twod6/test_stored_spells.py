"""Potions, candles, shots, magic items, pacts and curses. Raven has WIL 3, and Brand Resolve 2."""

import json

import pytest

from tests.games.twod6.test_torata import cast
from tests.world import text


@pytest.fixture
async def game(game):
    await game.rule("magic", "torata")
    return game


async def craft(game, what, spell, tier, **options):
    await game.do(game.ann, "learn", spell=spell, level=tier, free=True)
    await game.do(game.ann, "craft", what=what, spell=spell, tier=tier, **options)
    return await game.press(game.ann, "Apply")


async def test_a_potion_costs_its_maker_and_not_its_drinker(game):
    assert "EP 23 → **14/23**" in await craft(game, "potion", "Healing", 3)
    await game.run(game.ann, "damage", amount="5")
    said = await game.do(game.ann, "use", item="potion")
    assert "Potion of Healing 3 removed · HP 6 → **9/11**" in said
    assert "EP" not in said
    assert "no item called" in await game.refused(game.ann, "use", item="potion")


async def test_a_bought_potion_is_read_from_its_name_or_asked_about(game):
    await game.run(game.ann, "damage", amount="11")
    await game.run(game.bob, "item", name="Healing potion x2, Red elixir, Rope")
    assert await game.suggest(game.bob, "2d6 use", "item") == ["Healing potion", "Red elixir"]
    assert "What tier" in await game.do(game.bob, "use", item="Healing", target="Raven")
    said = await game.choose(game.bob, "5")
    assert "Healing potion 2 → **1**\n> ☐ Raven: HP 0 → **5/11**" in said
    assert "Which spell" in await game.do(game.bob, "use", item="Red")
    await game.choose(game.bob, "Binding")
    assert "armour medium, 3 hours" in await game.choose(game.bob, "3")
    assert "holds no Torata spell" in await game.refused(game.bob, "use", item="Rope")


async def test_one_potion_is_not_drunk_twice(game):
    await game.run(game.bob, "item", name="Potion of Healing 3")
    asked = []
    for _ in range(2):
        assert "unhurt" in await game.do(game.bob, "use", item="Potion")
        asked.append(game.last())
    await game.click(game.bob, "Cast anyway", asked[0])
    assert "no item called" in text(await game.click(game.bob, "Cast anyway", asked[1]))


async def test_a_potion_of_dispel_lifts_a_curse_with_its_makers_wil(game):
    await game.teach(game.ann, healing=1)
    await cast(game, "Curse", 1, 4, 4, 3, 3, target="Brand", detail="Healing")
    await game.press(game.bob, "Apply")
    assert "+ Potion of Dispel Magic 3 (WIL 3)" in await craft(game, "potion", "Dispel", 3)
    await game.run(game.bob, "item", name="Potion of Dispel Magic 3 (WIL 3)")
    await game.do(game.bob, "use", item="Potion")
    # Snake eyes is no backfire: 2 + 3 + 3 against 3 + 1 + 3.
    assert "Curse no. 1 ends" in await game.choose(game.bob, "Curse", 1, 1, 1, 2)


async def test_a_magic_item_saps_its_user_who_need_not_know_the_spell(game):
    said = await craft(game, "item", "Binding", 3)
    assert "✓ Raven: + Spellstone of Binding 3" in said
    assert "EP 23" not in said
    await game.run(game.bob, "item", name="Spellstone of Binding 3")
    await game.do(game.bob, "use", item="Spellstone", target="Raven")
    said = await game.press(game.bob, "Binding (paralyse)", 3, 3, 3, 3)
    assert "3 tier + 1 WIL = **10**" in said
    assert "✓ Brand: EP 21 → **12/21**\n> ☐ Raven: + Paralysed (3 hours)" in said
    assert "Spellstone" in await game.card(game.bob)


async def test_a_candle_works_on_all_who_are_near_for_as_long_as_it_burns(game):
    said = await craft(game, "candle", "Silence", 3, minutes=20)
    assert "+ Candle of Silence 3 (WIL 3, 20 minutes) · EP 23 → **14/23**" in said
    said = await game.do(game.ann, "use", item="Candle", target="Raven, Brand")
    assert "removed · + Silence (20 minutes)\n> ☐ Brand: + Silence (20 minutes)" in said
    assert "will not replace" in await cast(game, "Silence", 3)


@pytest.mark.parametrize(("ware", "second"), [("Candle", True), ("Potion", False)])
async def test_a_stored_deflect_is_paid_for(game, ware, second):
    await game.run(game.bob, "item", name=f"{ware} of Deflect 3 (WIL 4)")
    await game.do(game.bob, "use", item=ware)
    said = await game.do(game.ann, "attack", 3, 3, 3, 3, target="Brand")
    assert "4 maker's WIL = **13**" in said
    assert "EP" not in said
    assert ("Deflect" in await game.do(game.ann, "attack", 3, 3, 3, 3, target="Brand")) == second


async def test_a_shot_casts_its_spell_on_a_hit_and_is_spent_either_way(game):
    for _ in range(2):
        said = await craft(game, "ammunition", "Binding", 3)
    assert "Shot of Binding (paralyse) 3 (WIL 3) 1 → **2** · EP 14 → **5/23**" in said
    shoot = {"item": "Shot", "target": "Brand"}
    assert "nothing in hand" in await game.refused(game.ann, "use", **shoot)
    await game.run(game.ann, "item", name="Pistol", properties="damage 1")
    assert "Pistol holds 3" in await game.refused(game.ann, "use", **shoot)
    assert "`/2d6 use`" in await game.refused(game.ann, "attack", target="Brand", weapon="Shot")
    await game.run(game.ann, "item", name="Longbow", properties="damage 1")
    said = await game.do(game.ann, "use", 1, 2, 6, 6, **shoot)
    assert "**Miss**" in said
    assert "2 → **1**" in said
    # 11 against 7; then 6 + 3 + 3 against 8.
    said = await game.do(game.ann, "use", 5, 5, 2, 2, 3, 3, 3, 3, **shoot)
    assert "☐ Brand: + Paralysed (3 hours) · HP 12 → **8/12**" in said
    assert "Shot" not in await game.card(game.ann)


async def test_a_flare_needs_no_target(game):
    await game.run(game.bob, "item", name="Shortbow, Arrow of Create Light 1")
    said = await game.do(game.bob, "use", item="Arrow")
    assert "As bright as a candle" in said
    assert "Arrow of Create Light 1 removed" in said


async def test_a_broken_pacts_spells_cannot_fail(game):
    await game.teach(game.ann, binding=1, shunt=1, heat=3)
    await game.run(game.ann, "sheet set", values="EP 99/99")
    await cast(game, "Pact", 5, target="Brand", detail="Heat 3, Binding 1, Shunt 1")
    await game.press(game.bob, "Apply")
    await game.do(game.bob, "trigger")
    said = await game.press(game.bob, "Pay")
    # 15 EP for the spells, and 3 that the Shunt drains.
    assert "+ Paralysed (1 hour) · HP 12 → **9/12** · EP 21 → **3/21**" in said


async def test_a_curses_spells_are_resisted_one_by_one(game):
    await game.teach(game.ann, enchantment=1, binding=1)
    await cast(game, "Curse", 3, 4, 4, 3, 3, target="Brand", detail="Binding 1, Fear 1")
    await game.press(game.bob, "Apply")
    await game.do(game.bob, "trigger")
    # 2d6 + 1 + 3 against 2d6 + 2: a tie, then a margin of 4.
    said = await game.press(game.bob, "Pay", 2, 2, 3, 3, 4, 4, 3, 3)
    assert "Brand **resists**" in said
    assert "✓ Brand: Curse no. 1 ends · + Afraid (4 rounds) · EP 21 → **15/21**" in said


async def test_a_curse_from_the_first_release_is_played_too(game):
    data = {"_spell": "Pact/Curse", "_spell_power": 6, "_held_ep": 9}
    curse = {"kind": "effect", "name": "Curse no. 1", "text": "Heat 3", "data": data}
    exported = await game.run(game.bob, "sheet export")
    saved = json.loads(await exported.response.attachments[0].read())
    saved["characters"][0]["name"] = "Cole"
    saved["characters"][0]["entries"].append(curse)
    await game.run(game.bob, "sheet import", file=("cole.json", json.dumps(saved).encode()))
    await game.do(game.bob, "trigger", character="Cole")
    said = await game.press(game.bob, "Pay", 3, 3, 3, 3)
    assert "3 maker's WIL = **12**" in said
    assert "HP 12 → **9/12**" in said


async def test_a_hidden_npcs_wares_are_not_named(game):
    await game.make_npc("Wight", "2d6", "MIN 1")
    await game.run(game.gm, "item", name="Candle of Fear 5 (WIL 4)", character="Wight")
    await game.do(
        game.gm, "use", 3, 3, 3, 3, 3, 3, item="Candle", target="Brand", character="Wight"
    )
    said = game.public()
    assert "Wight = **15**" in said
    assert not any(word in said for word in ("Candle", "candle", "WIL", "tier", "rounds"))
