"""Raven rolls 2d6 + tier + 3, and Brand resists with 2d6 + 2."""

import pytest

from bot.games.twod6.spells.tables import USES
from tests.world import labels, text


@pytest.fixture
async def game(game):
    await game.rule("magic", "torata")
    return game


async def cast(game, spell, level, *faces, **options):
    await game.do(game.ann, "learn", spell=spell, level=level, free=True)
    return await game.do(game.ann, "cast", *faces, spell=spell, level=level, **options)


async def test_every_use_at_every_tier_costs_3_ep_a_tier(game):
    await game.run(game.ann, "sheet set", values="EP 5000/5000")
    await game.run(game.bob, "damage", amount="1")
    left = 5000
    for name, (spell, use) in USES.items():
        await game.do(game.ann, "learn", spell=name, level=spell.tiers[-1], free=True)
        options = {} if use.caster_only else {"target": "Brand"}
        if detail := {"pact": "Enchantment 1", "hex": "door", "ward": "door"}.get(use.does):
            options["detail"] = detail
        for tier in spell.tiers_of(use):
            game.dice.fair()
            said = await game.say(game.ann, "2d6 cast", spell=name, level=tier, **options)
            assert f"tier {tier}" in said
            if name not in ("Deflect", "Energy Shunt"):
                assert f"EP {left} → **{left - 3 * tier}/" in said
                left -= 3 * tier


async def test_the_use_and_tier_are_asked_for_and_must_be_known(game):
    await game.teach(game.ann, binding=3)
    await game.do(game.ann, "cast", spell="Binding")
    await game.press(game.ann, "Binding (armour)")
    assert labels(game.last()) == ["Tier 1 · 3 EP", "Tier 3 · 9 EP", "Cancel"]
    assert "armour medium, 3 hours" in await game.press(game.ann, "Tier 3 · 9 EP")
    assert "not learned Binding 5" in await game.refused(game.ann, "cast", spell="Binding", level=5)
    assert "no tier 2" in await game.refused(game.ann, "cast", spell="Binding", level=2)


@pytest.mark.parametrize(("tier", "sword", "pistol"), [(1, 7, 7), (3, 6, 7), (5, 5, 7), (7, 5, 4)])
async def test_binding_as_armour(game, tier, sword, pistol):
    await cast(game, "Binding (armour)", tier)
    hit = (6, 6, 3, 3)
    assert f"**{sword}** damage" in await game.do(game.bob, "attack", *hit, target="Raven")
    said = await game.do(game.bob, "attack", *hit, target="Raven", weapon="Pistol")
    assert f"**{pistol}** damage" in said


async def test_a_resisted_spell_is_still_paid_for_and_a_tie_resists(game):
    said = await cast(game, "Binding (paralyse)", 1, 2, 2, 3, 3, target="Brand")
    assert "Brand **resists**.\n> ✓ Raven: EP 23 → **20/23**" in said
    assert "Paralysed (1 hour)" in await cast(
        game, "Binding (paralyse)", 1, 3, 2, 3, 3, target="Brand"
    )
    await game.press(game.bob, "Apply")
    assert "vs Brand `2d6` [3, 3] = **6**" in await game.do(
        game.ann, "attack", 3, 3, 3, 3, target="Brand"
    )


async def test_snake_eyes_backfires_even_when_it_would_win(game):
    said = await cast(game, "Enchantment", 7, 1, 1, 1, 2, target="Brand")
    assert "**backfires**" in said
    assert "✓ Raven: EP 23 → **2/23**\n> ☐ Raven: + Enchanted" in said
    assert "Brand: " not in said


async def test_a_house_may_roll_every_casting_for_backfire(game):
    await game.rule("backfire", "always")
    await game.run(game.ann, "damage", amount="1")
    assert "backfires" in await cast(game, "Healing", 1, 1, 1)


async def test_silk_and_salt(game):
    await game.run(game.bob, "item", name="Silk hood")
    assert "**Brand** wins by 4" in await cast(
        game, "Enchantment", 1, 3, 3, 1, 2, 6, 6, target="Brand"
    )
    await game.run(game.ann, "effect", name="Doused in salt")
    assert "**Brand** wins by 1" in await cast(
        game, "Binding (paralyse)", 1, 6, 6, 1, 2, 3, 3, target="Brand"
    )


async def test_fear_lasts_the_margin_in_rounds(game):
    assert "Afraid (7 rounds)" in await cast(game, "Fear", 3, 4, 5, 3, 3, target="Brand")


async def test_healing(game):
    await game.run(game.bob, "damage", amount="7")
    assert "☐ Brand: HP 5 → **10/12**" in await cast(game, "Healing", 5, target="Brand")
    assert "takes 15 EP. Raven has 8" in await game.refused(
        game.ann, "cast", spell="Healing", level=5
    )


async def test_heat_goes_on_round_after_round(game):
    assert "HP 12 → **9/12**" in await cast(game, "Heat", 3, 4, 4, 3, 3, target="Brand")
    assert "HP 12 → **6/12**" in await game.press(game.ann, "Another round")
    assert "lasted 2 rounds" in await game.press(game.ann, "Let go")


async def test_a_readied_deflect_meets_cold(game):
    await game.teach(game.bob, deflect=5)
    await game.do(game.bob, "cast", spell="Deflect", level=5)
    said = await cast(game, "Cool", 3, 3, 3, 3, 3, target="Brand")
    assert "Brand **resists**" in said
    assert "✓ Brand: EP 21 → **6/21**" in said


async def test_dispel_ends_a_spell_by_beating_its_caster(game):
    await cast(game, "Illusion", 3, 3, 4, detail="a wall")
    await game.teach(game.bob, dispel=1)
    await game.do(game.bob, "cast", spell="Dispel Magic", target="Raven")
    # 2d6 + 1 + WIL 1 against 2d6 + 3 + WIL 3.
    assert "The spell holds" in await game.choose(game.bob, "Illusion", 5, 5, 3, 3)
    await game.do(game.bob, "cast", 5, 6, 3, 3, spell="Dispel", target="Raven", detail="illusion")
    assert "Illusion: a wall ends" in await game.press(game.ann, "Apply")
    said = await game.refused(game.bob, "cast", spell="Dispel", target="Raven", detail="illusion")
    assert "under no spell" in said
    assert "EP **15/21**" in await game.card(game.bob)


async def test_dispel_forestalls_a_spell_whose_ep_is_still_spent(game):
    await game.teach(game.bob, dispel=1)
    await game.do(game.bob, "cast", 4, 4, spell="Dispel Magic", target="Raven")
    await game.press(game.ann, "Apply")
    said = await cast(game, "Create Light", 1, 3, 3)
    assert "**dispelled**" in said
    assert "Dispel Magic ends · EP 23 → **20/23**" in said
    assert "+ Light" in await cast(game, "Create Light", 1)


async def test_a_spell_is_undone_by_itself(game):
    await cast(game, "Root", 5)
    await game.run(game.ann, "track", name="EP", change="max")
    assert "Rooted ends" in await cast(game, "Root", 5, 4, 4, 3, 3, twist="undo")
    assert "someone else" in await game.refused(game.ann, "cast", spell="Root", target="Brand")


async def test_hex_against_a_bare_object_and_a_ward(game):
    await game.teach(game.bob, hex=1)
    assert "takes **4** damage" in await game.do(
        game.bob, "cast", 4, 4, 3, 3, spell="Hex", detail="door"
    )
    assert "defends with 12, 3 days" in await cast(game, "Ward", 3, 3, 3, detail="The door")
    assert "unharmed" in await game.do(game.bob, "cast", 5, 5, spell="Hex", detail="door")
    assert "takes **1** damage" in await game.do(game.bob, "cast", 5, 6, spell="Hex", detail="door")
    assert "objects" in await game.refused(game.bob, "cast", spell="Hex", target="Raven")


async def test_an_object_with_a_sheet_defends_with_its_ward(game):
    await game.make_npc("Gate", "2d6", "BOD 5")
    assert "Go on if Gate is one" in await cast(game, "Ward", 1, target="Gate")
    await game.press(game.ann, "Cast anyway", 4, 4)
    await game.press(game.gm, "Apply")
    assert "vs Gate = **12**" in await game.do(game.bob, "attack", 5, 5, target="Gate")
    await cast(game, "Hex", 1, target="Gate")
    await game.press(game.ann, "Cast anyway", 5, 6)
    await game.press(game.gm, "Apply")
    assert "HP **12/15**" in await game.card(game.gm, "Gate")


async def test_onlookers_resist_an_illusion(game):
    assert "is **fooled**" in await cast(game, "Illusion", 1, 3, 3, 3, 4, target="Brand")
    said = await cast(game, "Illusion", 1, 3, 3, 3, 4, 4, 4, target="Brand", twist="unlikely")
    assert "**sees through**" in said


@pytest.mark.parametrize(("tier", "drained"), [(1, 3), (3, 9), (5, 15), (7, 21)])
async def test_energy_shunt(game, tier, drained):
    await game.teach(game.ann, shunt=7)
    await game.run(game.ann, "track", name="EP", change="=0")
    said = await game.do(game.ann, "shunt", 4, 4, 3, 3, target="Brand", tier=tier)
    assert f"Brand: EP 21 → **{21 - drained}/21**\n> ☐ Raven: EP 0 → **{tier}/23**" in said


async def test_a_shunt_takes_only_what_is_there_and_can_feed_another(game):
    await game.teach(game.ann, shunt=7)
    await game.run(game.ann, "track", name="EP", change="=7")
    said = await game.do(game.ann, "shunt", target="Raven", to="Brand", tier=7)
    assert "**7** EP from Raven, and **2** to Brand" in said


async def test_two_tier_3_pacts_cost_18_ep(game):
    await game.make_npc("Merchant", "2d6", "SOC 2")
    await game.teach(game.ann, enchantment=3)
    said = await cast(game, "Pact", 3, target="Brand, Merchant", detail="3x Enchantment 1")
    assert "9 of 9 EP" in said
    assert "Raven: EP 23 → **5/23**" in said
    await game.press(game.gm, "Apply")
    await game.do(game.bob, "trigger")
    also = game.last()
    assert "for 9 EP" in await game.do(game.ann, "trigger", character="Brand")
    assert [user.id for user in game.last().mentions] == [game.bob.id]
    assert "ends · + Enchanted (1 hour) · EP 21 → **12/21**" in await game.press(game.bob, "Pay")
    assert "no such pact" in text(await game.click(game.bob, "Pay", also))
    assert "EP **12/21**" in await game.card(game.bob)
    assert "no such pact" in await game.refused(game.bob, "trigger")


async def test_what_a_pact_cannot_hold(game):
    await game.teach(game.ann, pact=3, enchantment=3)
    for detail, why in {
        "Enchantment 3, enchantment": "come to 12 EP",
        "Heat 3": "not learned",
        "Fireball": "not a Torata spell",
        ",": "List the spells",
    }.items():
        assert why in await game.refused(
            game.ann, "cast", spell="Curse", level=3, target="Brand", detail=detail
        )
    assert "EP **23/23**" in await game.card(game.ann)


async def test_one_of_several_curses_is_set_off(game):
    await game.teach(game.ann, enchantment=1, healing=1)
    for held in ("Enchantment", "Healing"):
        await cast(game, "Curse", 1, 4, 4, 3, 3, target="Brand", detail=held)
        await game.press(game.bob, "Apply")
    await game.do(game.bob, "trigger")
    assert "casts **Healing 1**" in await game.choose(game.bob, "Curse no. 2")


async def test_silence_rerolls_a_failed_stealth_check(game):
    await game.run(game.ann, "sheet set", values="Stealth 1")
    await cast(game, "Silence", 3)
    said = await game.do(game.ann, "check", 1, 2, 5, 5, skill="stealth", dc="9")
    assert "= **11** vs 9 · **Success**" in said
    assert "no governing stat" in said


async def test_kessho(game):
    assert "**0/10**" in await game.do(game.ann, "kessho", do="grams", amount=320)
    assert "0 → **2/10**" in await game.do(game.ann, "kessho", do="sun", amount=2)
    await game.run(game.ann, "rest")
    said = await game.do(game.ann, "kessho", do="touch", amount=1)
    assert "EP 23 → **15/23** · Kesshō 2 → **10/10**" in said
    assert "Energy Shunt" in await game.refused(game.ann, "kessho", do="draw", amount=3)
    await game.teach(game.ann, shunt=1)
    assert "**4** EP in 2 rounds" in await game.do(game.ann, "kessho", do="draw", amount=4)
    await game.run(game.ann, "damage", amount="9")
    said = await cast(game, "Healing", 3, source="kessho")
    assert "EP 19 → **13/23** · Kesshō 6 → **3/10**" in said
    said = await cast(game, "Healing", 5)
    assert "EP 13 → **0/23** · Kesshō 3 → **1/10**" in said


async def test_rituals(game):
    assert "knows no spell" in await game.refused(game.ann, "ritual", ep=30, elsewhere=True)
    await game.teach(game.ann, healing=1)
    assert "Energy Shunt" in await game.refused(game.ann, "ritual", ep=30, elsewhere=True)
    await game.teach(game.ann, shunt=1)
    for ep, dc in {29: 7, 30: 8, 89: 9}.items():
        assert f"= **9** vs {dc} · **Success**" in await game.do(
            game.ann, "ritual", ep=ep, take7=True, elsewhere=True
        )
    assert "holds 0" in await game.refused(game.ann, "ritual", ep=90)
    await game.do(game.ann, "kessho", do="grams", amount=3000)
    assert "holds 0" in await game.refused(game.ann, "ritual", ep=90)
    await game.do(game.ann, "kessho", do="sun", amount=100)
    assert "100 → **10/100**" in await game.do(game.ann, "ritual", 3, 4, ep=90)
    assert "INT 2 → **1** · + Unconscious · EP 23 → **0/23**" in await game.press(game.ann, "Apply")
    assert "vs Raven `2d6` [" in await game.do(game.bob, "attack", 3, 3, 3, 3, target="Raven")
    assert "Unconscious ends" not in await game.say(game.ann, "rest", time="7 hours")
    assert "Unconscious ends" in await game.say(game.ann, "rest")


async def test_crafting(game):
    said = await game.do(game.admin, "craft", what="item", spell="Healing", tier=5)
    assert "**15** chunks of Kesshō (1 oz each, 450 g in all).\n**5** days" in said
    said = await game.do(game.admin, "craft", what="ammunition", spell="Binding", tier=3)
    assert "Too much for a shot from a pistol or shortbow (3 EP)" in said
    assert "Fits a shot from a musket, scattergun or longbow (9 EP)" in said
    said = await game.do(game.admin, "craft", what="candle", spell="Silence", minutes=20)
    assert "10 feet for **20** minutes, at **2×**" in said
    await game.teach(game.ann, healing=3)
    await game.do(game.ann, "craft", what="potion", spell="Healing", tier=3)
    assert "+ Potion of Healing 3 · EP 23 → **14/23**" in await game.press(game.ann, "Apply")
    await game.run(game.ann, "track", name="EP", change="=8")
    assert "too little EP" in await game.do(
        game.ann, "craft", what="potion", spell="Healing", tier=3
    )


async def test_a_spell_without_sheets(game):
    said = await game.do(
        game.admin,
        "cast",
        *(4, 4, 3, 3),
        spell="Enchantment",
        level=3,
        values="WIL 2",
        target="Guard",
        against=4,
    )
    assert "Costs 9 EP. Lasts 1 hour." in said
    assert "**Win** by 3" in said


async def test_a_hex_meets_the_ward_of_an_npc(game):
    await game.make_npc("Wight", "2d6", "MIN 3")
    await game.do(game.gm, "cast", 3, 3, spell="Ward", level=3, detail="door", character="Wight")
    said = await cast(game, "Hex", 1, 4, 4, detail="the door")
    assert "vs the door = **12**" in said
    assert "unharmed" in said
    assert "Wight" not in said
    assert "vs gate `2d6` [3, 3]" in await cast(game, "Hex", 1, 4, 4, 3, 3, detail="gate")


async def test_other_effects_called_ward_or_dispel_magic_are_neither(game):
    for name in ("Ward", "Dispel Magic"):
        await game.do(game.ann, "instant", name=name, affects="armour")
        await game.press(game.ann, "Cast", 6, 5)
    said = await game.do(game.bob, "attack", 3, 3, 3, 3, target="Raven")
    assert "vs Raven `2d6+AGI+Melee`" in said
    assert "+ Light" in await cast(game, "Create Light", 1)


@pytest.mark.parametrize(
    ("faces", "options", "shown"),
    [((6, 6, 1, 2), {"twist": "salt"}, "**dispelled**"), ((1, 1), {}, "**backfires**")],
)
async def test_salt_and_snake_eyes_count_against_a_waiting_dispel(game, faces, options, shown):
    await game.teach(game.bob, dispel=1)
    await game.do(game.bob, "cast", 4, 4, spell="Dispel Magic", target="Raven")
    await game.press(game.ann, "Apply")
    assert shown in await cast(game, "Create Light", 1, *faces, **options)


async def test_a_defender_is_called_and_meets_the_attack_as_it_was_made(game):
    await game.teach(game.bob, deflect=1)
    await game.run(game.ann, "item", name="Sword", properties="bonus 2")
    await game.do(game.ann, "attack", target="Brand")
    asked = game.last()
    assert [user.id for user in asked.mentions] == [game.bob.id]
    await game.run(game.ann, "item", name="Sword", properties="bonus 0")
    game.dice.load(3, 3, 3, 3)
    assert "2 Sword = **11**" in text(await game.click(game.bob, "Parry", asked))


async def test_a_shunt_from_the_life_around_needs_no_apply(game):
    await game.teach(game.ann, shunt=3)
    await game.run(game.ann, "track", name="EP", change="=0")
    assert "✓ Raven: EP 0 → **3/23**" in await game.do(game.ann, "shunt", tier=3)
