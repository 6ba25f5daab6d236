from tests.world import labels, text


async def test_stat_skill_and_item_choose_the_column_and_a_modifier_does_not(game):
    await game.run(game.ann, "item", name="Fine blade", properties="bonus 1")
    await game.run(game.ann, "effect", name="Blessed", modifiers="Melee +1")
    said = await game.do(
        game.ann, "check", 3, 3, skill="melee", item="fine", dc="challenging", modifier=2
    )
    assert "= **13** vs Challenging at +4, DC 11 · **Success** by 2" in said


async def test_an_item_named_like_a_skill_gives_its_own_bonus(game):
    await game.run(game.ann, "sheet set", values="Lockpick [DEX] 2")
    await game.run(game.ann, "item", name="Lockpick", properties="bonus 1")
    said = await game.do(game.ann, "check", 3, 3, skill="lockpick", item="lockpick", dc="Easy")
    assert "= **10** vs Easy at +4, DC 8" in said


async def test_the_better_of_two_skills_does_not_take_the_others_stat(game):
    """Melee 1 goes with AGI 2, and Spellcasting 2 with WIL 3."""
    game.dice.load()
    assert "different stats" in await game.say(
        game.ann, "roll", expression="max(Melee, Spellcasting)"
    )
    for typed, total in (("WIL+max(Melee, Spellcasting)", 12), ("max(Melee, 2)", 11)):
        game.dice.load(3, 4)
        assert f"= **{total}**" in await game.say(game.ann, "roll", expression=typed)


async def test_ways_to_give_a_dc(game):
    for dc, shown in {"9": "vs 9", "DC 9": "vs 9", "easy@0": "DC 4", "vs Easy": "DC 7"}.items():
        assert shown in await game.do(game.ann, "check", 1, 2, skill="notice", dc=dc)
    await game.rule("difficulty", "1")
    assert "Easy at +1, DC 5" in await game.do(game.ann, "check", 1, 2, skill="notice", dc="easy")
    assert "Easy · DC **5** · 100%" in await game.do(game.ann, "difficulties", bonus=3)


async def test_take_7_rolling_twice_and_another_stat(game):
    assert "= **10** vs 10" in await game.do(
        game.ann, "check", skill="notice", dc="10", dice="take 7"
    )
    assert "= **14**" in await game.do(game.ann, "check", 1, 2, 5, 6, skill="WIL", dice="better")
    assert "= **6**" in await game.do(game.ann, "check", 1, 2, 5, 6, skill="WIL", dice="worse")
    assert "= **7**" in await game.do(game.ann, "check", 1, 2, skill="melee", stat="wil")


async def test_a_check_without_a_sheet(game):
    said = await game.do(game.admin, "check", 3, 4, skill="climb", bonus=3, modifier=1, dc="Diff")
    assert "= **11** vs Difficult at +3, DC 11" in said
    assert "`bonus`" in await game.refused(game.admin, "check", skill="climb")


async def test_checks_that_are_refused(game):
    assert "not trained" in await game.refused(game.bob, "check", skill="Spellcasting")
    assert "Did you mean `Notice`" in await game.refused(game.bob, "check", skill="notcie")
    assert "not a stat or skill" in await game.refused(game.bob, "check", skill="HP")
    assert "not a difficulty" in await game.refused(game.bob, "check", skill="STR", dc="hard")
    assert "Name a" in await game.refused(game.bob, "check")


async def test_the_table_of_difficulties(game):
    said = await game.do(game.admin, "difficulties")
    assert "Challenging   7  8  9 10 11 12" in said
    assert "Impossible **3%**" in said


async def test_melee_is_one_command_and_one_click(game):
    await game.run(game.bob, "item", name="Sword", properties="damage 1")
    await game.run(game.ann, "item", name="Mail", properties="armour 2")
    # 9 + AGI 1 + Melee 2 against 4 + AGI 2 + Melee 1.
    said = await game.do(game.bob, "attack", 4, 5, 2, 2, target="Raven")
    assert "5 margin + 2 STR + 1 weapon − 2 armour = **6** damage" in said
    assert "Only the owner" in text(await game.click(game.bob, "Apply"))
    await game.press(game.ann, "Apply")
    attack = game.last()
    assert "HP **5/11**" in await game.card(game.ann)
    await game.click(game.ann, "Undo", attack)
    assert "HP **11/11**" in await game.card(game.ann)


async def test_a_tie_misses_and_armour_cannot_heal(game):
    assert "tie goes to the defender" in await game.do(
        game.bob, "attack", 3, 3, 3, 3, target="Raven"
    )
    await game.run(game.bob, "sheet set", values="Armour 3")
    assert "= **0** damage" in await game.do(game.ann, "attack", 3, 4, 3, 3, target="Brand")
    assert labels(game.last()) == ["Again"]


async def test_ranged_attacks_and_firearms(game):
    await game.run(game.ann, "item", name="Longbow", properties="damage 2")
    await game.run(game.ann, "item", name="Pistol", properties="damage 2")
    # 10 + DEX 1 against 4 + Athletics 3.
    said = await game.do(game.ann, "attack", 5, 5, 2, 2, target="Brand")
    assert "4 margin + 2 weapon − 1 armour = **5**" in said
    said = await game.do(game.ann, "attack", 5, 5, 2, 2, target="Brand", weapon="pistol")
    assert "4 margin + 2 weapon = **6** damage · firearms ignore armour" in said


async def test_the_skill_follows_the_weapon(game):
    await game.run(game.bob, "sheet set", values="Melee (Axes) 4, Melee (Sword) 3")
    await game.run(game.bob, "item", name="Longsword, Club, Sling", properties="damage 0")
    for options, roll in [
        ({}, "AGI+Melee (Sword)"),
        ({"weapon": "club"}, "AGI+Melee"),
        ({"weapon": "unarmed"}, "AGI+Melee"),
        ({"skill": "ranged"}, "DEX+Ranged"),
        ({"skill": "axes"}, "AGI+Melee (Axes)"),
    ]:
        assert f"`2d6+{roll}`" in await game.do(
            game.bob, "attack", 1, 2, 6, 6, target="Raven", **options
        )


async def test_a_manoeuvre_costs_3_damage(game):
    said = await game.do(game.bob, "attack", 4, 5, 2, 2, target="Raven", manoeuvre="disarm")
    assert "5 margin + 2 STR − 3 disarm = **4** damage\nRaven is **disarmed**" in said
    said = await game.do(game.ann, "attack", 4, 4, 3, 3, target="Brand", manoeuvre="trip")
    assert "= **1** damage\nA trip takes 3 damage" in said


async def test_the_rifle_at_int_2_1_and_0(game):
    said = await game.do(game.bob, "gear", item="Sniper rifle", qualities="Accurate, Brutal")
    assert "**4 XP**" in said
    assert "needs **INT 2**" in said
    await game.press(game.bob, "Buy")
    # 8 + DEX 2 + Ranged 1 against 6 + Athletics 2.
    shot = (4, 4, 3, 3)
    await game.do(game.bob, "attack", target="Raven")
    assert "3 margin + 1 Brutal = **4**" in await game.choose(game.bob, "Brutal", *shot)
    await game.do(game.bob, "attack", target="Raven")
    assert "4 margin = **4**" in await game.choose(game.bob, "Accurate", *shot)
    await game.run(game.bob, "sheet set", values="INT 0")
    said = await game.do(game.bob, "attack", *shot, target="Raven")
    assert "INT 0 is too low" in said
    assert "3 margin = **3**" in said
    await game.run(game.bob, "sheet set", values="INT 2")
    assert "4 margin + 1 Brutal = **5**" in await game.do(game.bob, "attack", *shot, target="Raven")
    await game.rule("qualities", "named")
    assert "3 margin = **3**" in await game.do(game.bob, "attack", *shot, target="Raven")


async def test_deflect_is_the_defenders_choice_and_outlasts_a_restart(game):
    await game.teach(game.ann, deflect=3)
    await game.do(game.bob, "attack", target="Raven")
    assert labels(game.last()) == ["Parry", "Deflect 1 · 3 EP", "Deflect 3 · 9 EP", "Cancel"]
    await game.restart()
    assert "someone else's" in text(await game.click(game.bob, "Parry"))
    said = await game.press(game.ann, "Parry", 4, 4, 3, 3)
    assert "2 margin + 2 STR = **4**" in said


async def test_deflect_rolls_tier_and_wil_and_costs_ep(game):
    await game.teach(game.ann, deflect=3)
    await game.do(game.bob, "attack", target="Raven")
    said = await game.press(game.ann, "Deflect 3 · 9 EP", 4, 4, 3, 3)
    assert "**Raven** wins by 1" in said
    assert "✓ Raven: EP 23 → **14/23**" in said


async def test_a_readied_deflect_asks_nothing(game):
    await game.teach(game.ann, deflect=1)
    await game.do(game.ann, "cast", spell="Deflect")
    assert "EP **23/23**" in await game.card(game.ann)
    assert "✓ Raven: EP 23 → **20/23**" in await game.do(
        game.bob, "attack", 3, 3, 3, 3, target="Raven"
    )


async def test_an_attack_without_sheets(game):
    said = await game.do(
        game.admin,
        "attack",
        *(5, 5, 2, 2),
        target="Bandit",
        values="AGI 1, STR 2",
        target_values="MOV 2, Armour 1",
        damage=1,
    )
    assert "5 margin + 2 STR + 1 extra − 1 armour = **7**" in said
    assert labels(game.last()) == ["Again"]
    assert "`target_values`" in await game.refused(game.ann, "attack", target="Bandit")


async def test_attacks_that_are_refused(game):
    assert "Name someone else" in await game.refused(game.ann, "attack", target="Raven")
    assert "Only the owner" in await game.refused(
        game.ann, "attack", target="Raven", character="Brand"
    )
    assert "whole number" in await game.say(game.ann, "item", name="Sword", properties="damage 1.5")
    await game.run(game.ann, "item", name="Sword", properties="damage high")
    assert "`high`, which I can't roll" in await game.refused(game.ann, "attack", target="Brand")
    assert "no item called" in await game.refused(game.ann, "attack", target="Brand", weapon="axe")


async def test_an_untrained_skill_rolls_the_stat_that_is_given(game):
    assert "give its `stat`" in await game.refused(game.ann, "check", skill="Stealth")
    said = await game.do(game.ann, "check", 3, 4, skill="Stealth", stat="AGI", dc="Challenging")
    assert "Stealth, untrained" in said
    assert "= **9** vs Challenging at +2, DC 9 · **Success**" in said


async def test_a_stowed_item_is_refused_when_it_is_named(game):
    await game.run(game.ann, "item", name="Sword", properties="bonus 1, stowed")
    assert "stowed" in await game.refused(game.ann, "attack", target="Brand", weapon="Sword")
    assert "stowed" in await game.refused(game.ann, "check", skill="Melee", item="Sword")


async def test_a_number_on_its_own_is_each_of_the_four_stats(game):
    # 10 + 3 against 4 + 1.
    said = await game.do(
        game.admin, "attack", 5, 5, 2, 2, target="Rat", values="3", target_values="1"
    )
    assert "8 margin + 3 STR = **11**" in said


async def test_a_typed_property_that_looks_private_is_refused(game):
    said = await game.say(game.ann, "item", name="Sword", properties='"_x" 1')
    assert "cannot start with `_`" in said
