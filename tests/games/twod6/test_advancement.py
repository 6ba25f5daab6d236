from tests.world import labels, text


async def test_award_spend_and_the_ledger(game):
    await game.do(game.gm, "xp award", amount=5, reason="The bridge")
    assert "XP **55**" in await game.card(game.bob)
    assert "Melee 1 → **2**" in await game.do(game.ann, "xp spend", on="melee", cost=4)
    assert "+ Fast Caster" in await game.do(game.ann, "xp spend", on="fast caster", cost=3)
    await game.do(game.ann, "xp spend", on="stealth", cost=2)
    await game.press(game.ann, "A new skill")
    assert "Stealth **1** with AGI" in await game.choose(game.ann, "AGI")
    await game.do(game.ann, "xp spend", on="WIL", cost=9)
    await game.press(game.ann, "Undo")
    await game.run(game.ann, "track", name="XP", change="+1")
    ledger = await game.do(game.bob, "xp ledger", character="Raven")
    assert "**47 XP** · 56 earned, 9 spent" in ledger
    assert [line.split("`")[1].strip() for line in ledger.splitlines()[1:]] == [
        "+1",
        "−2",
        "−3",
        "−4",
        "+5",
        "+50",
    ]
    assert "The bridge" in ledger


async def test_xp_for_someone_else_waits_for_them(game):
    assert "☐ Brand: XP 50 → **53**" in await game.do(
        game.ann, "xp award", amount=3, character="party"
    )
    assert "XP **50**" in await game.card(game.bob)


async def test_xp_cannot_be_overspent(game):
    assert "costs 51 XP" in await game.refused(game.ann, "xp spend", on="STR", cost=51)
    await game.run(game.ann, "track", name="XP", change="=0")
    assert "`free`" in await game.refused(game.ann, "learn", spell="Fireball")
    assert "costs 1 XP" in await game.do(game.ann, "gear", item="Horse")
    assert labels(game.last()) == []


async def test_the_burning_sword_needs_wil_2(game):
    said = await game.do(game.bob, "gear", item="Sword", qualities="Burning 2")
    assert "**3 XP**\nBurning 2 · needs **WIL 2**\nWith WIL 1, Brand can use none" in said
    assert "can use all" in await game.do(game.ann, "gear", item="Sword", qualities="Burning 2")
    assert "XP 50 → **47**" in await game.press(game.ann, "Buy")
    said = await game.do(game.ann, "gear", item="sword", qualities="burning 3, keen")
    assert "qualities 2 + slots 1 = **3 XP**\nBurning 3, Keen · needs **WIL 4**" in said


async def test_gear_is_priced_without_a_sheet(game):
    said = await game.do(
        game.admin, "gear", item="Scope", qualities="Accurate, Brutal", kind="INT", values="INT 1"
    )
    assert "can use Accurate or Brutal" in said


async def test_torata_tiers_are_bought_in_order(game):
    assert "Healing 1 · XP 50 → **49**" in await game.do(game.ann, "learn", spell="healing")
    assert "3 + 5 = 8 XP" in await game.do(game.ann, "learn", spell="healing", level=5)
    assert "XP 41 → **34**" in await game.do(game.ann, "learn", spell="healing")
    assert "already knows" in await game.refused(game.ann, "learn", spell="healing")
    assert "Choose 3 or 5" in await game.refused(game.ann, "learn", spell="Calm Storm", level=1)
    assert "Hex/Ward 1" in await game.do(game.ann, "learn", spell="ward")


async def test_sample_levels_cost_1_each_and_int_limits_spells(game):
    await game.run(game.bob, "sheet set", values="Spellcasting 1")
    assert "XP 50 → **47**" in await game.do(game.bob, "learn", spell="Fireball", level=3)
    await game.teach(game.bob, healing=1)
    assert "⚠" not in await game.do(game.bob, "learn", spell="Teleport")
    assert "3 spells, and INT 1 holds 2" in await game.do(game.bob, "learn", spell="Stone Skin")


async def test_a_slip_is_not_learned_as_a_new_spell(game):
    assert "Did you mean `Fireball`" in await game.refused(game.ann, "learn", spell="Firebal")
    assert "**Fire 1**" in await game.do(game.ann, "learn", spell='"Fire"')


async def test_the_house_rule_says_which_create_light(game):
    assert "1 m across" in await game.do(game.ann, "learn", spell="Create Light")
    await game.rule("magic", "torata")
    await game.do(game.bob, "learn", spell="Create Light")
    assert "candle" in await game.do(game.bob, "cast", spell="Create Light")
    assert "DC 13" in await game.do(game.ann, "cast", spell="Create Light")


async def test_a_long_ledger_has_pages(game):
    for _ in range(14):
        await game.do(game.ann, "xp award", amount=1, reason="x" * 100)
    assert "To start with" not in await game.do(game.ann, "xp ledger")
    await game.click(game.ann, "Next ▶")
    assert "To start with" in text(game.last(game.ann))


async def test_gear_is_priced_again_when_it_is_bought(game):
    offers = []
    for qualities in ("Burning 2", "Burning 2", "Keen"):
        await game.do(game.ann, "gear", item="Sword", qualities=qualities)
        offers.append(game.last())
    await game.click(game.ann, "Buy", offers[0])
    assert "has it already" in text(await game.click(game.ann, "Buy", offers[1]))
    assert "Burning 2, Keen) · XP 47 → **45**" in await game.press(game.ann, "Buy")


async def test_a_changed_price_is_asked_about_again(game):
    await game.do(game.ann, "gear", item="Sword", qualities="Burning 3")
    await game.press(game.ann, "Buy")
    await game.do(game.ann, "gear", item="Sword", qualities="Burning 4")
    offer = game.last()
    await game.run(game.ann, "item", name="Sword", properties="qualities Burning")
    assert "**3 XP**" in text(await game.click(game.ann, "Buy", offer))
    assert "XP **46**" in await game.card(game.ann)


async def test_lowering_one_quality_does_not_pay_for_another(game):
    await game.do(game.ann, "gear", item="Sword", qualities="Burning 3", free=True)
    await game.press(game.ann, "Add")
    said = await game.do(game.ann, "gear", item="Sword", qualities="Burning 1, Keen 2")
    assert "qualities 2 + slots 1 = **3 XP**" in said


async def test_a_tier_cannot_be_unlearned_from_under_a_later_one(game):
    await game.do(game.ann, "learn", spell="Healing")
    first = game.last()
    await game.do(game.ann, "learn", spell="Healing")
    assert "in the way: **Raven learns Healing 3**" in text(
        await game.click(game.ann, "Undo", first)
    )
    assert "XP **46**" in await game.card(game.ann)


async def test_a_new_sheet_starts_with_50_xp_unless_it_says_otherwise(game):
    for name, values, xp in [("Isa", "", 50), ("Jo", "XP 0", 0), ("Kit", "Experience 7, STR 1", 7)]:
        await game.make(game.ann, name, "2d6", values)
        assert f"XP **{xp}**" in await game.card(game.ann)
    await game.run(game.ann, "sheet use", character="Isa")
    assert "XP 50 → **49**" in await game.do(game.ann, "learn", spell="Healing")
    await game.make_npc("Ogre", "2d6", "BOD 3")
    assert "XP **0**" in await game.card(game.gm, "Ogre")
    await game.run(game.bob, "sheet import", file=("a.txt", b"Lu\nSTR 1"), game="2d6")
    assert "XP **0**" in await game.card(game.bob, "Lu")


async def test_a_skill_is_bought_with_its_stat(game):
    for on, bought in {
        "Stealth [AGI]": "Stealth **1** with AGI",
        "stealth": "Stealth 1 → **2** with AGI",
        "climb (strength)": "Climb **1** with STR",
        "Stealth [DEX]": "Stealth 2 → **3** with DEX",
    }.items():
        assert bought in await game.do(game.ann, "xp spend", on=on, cost=1)
    assert "= **11**" in await game.do(game.ann, "check", 3, 4, skill="stealth")
    assert "not a stat" in await game.refused(game.ann, "xp spend", on="Swim [Luck]", cost=1)
    assert "not a skill" in await game.refused(game.ann, "xp spend", on="STR [AGI]", cost=1)
    await game.do(game.ann, "xp spend", on="Luck", cost=1)
    await game.press(game.ann, "A new skill")
    assert "Luck **1** · XP 46 → **45**" in await game.choose(game.ann, "No stat")


async def test_a_speciality_is_bought_from_the_plain_skills_level(game):
    await game.run(game.bob, "sheet set", values="Melee 3, Melee (Axe) 1, Trade (Smith) 2")
    await game.run(game.bob, "effect", name="Blessed", modifiers="Melee +2")
    for on, bought in {
        "Melee (Sword)": "Melee (Sword) **4**",
        "Melee (Axe)": "Melee (Axe) 1 → **4**",
        "sword": "Melee (Sword) 4 → **5**",
        "Trade": "Trade **1**",
    }.items():
        assert bought in await game.do(game.bob, "xp spend", on=on, cost=1)


async def test_learning_a_spell_that_could_not_be_cast_waits(game):
    assert "takes Spellcasting" in await game.do(game.bob, "learn", spell="Fireball")
    assert "Fireball" not in await game.card(game.bob)
    await game.do(game.bob, "learn", spell="Fireball")
    assert "XP 50 → **49**" in await game.press(game.bob, "Learn anyway")
    assert "XP 49 → **48**" in await game.do(game.bob, "learn", spell="Healing")


async def test_gold_is_money_and_no_skill(game):
    await game.make(game.ann, "Isa", "2d6", "Gold 20, Silver Tongue 2")
    assert "Values\nGold **20**" in await game.card(game.ann)
    assert "Skills\nSilver Tongue **2**" in await game.card(game.ann)
    assert "has 20 Gold" in await game.say(game.ann, "track", name="Gold", change="-25")
    assert "Gold 20 → **5**" in await game.say(game.ann, "track", name="Gold", change="-15")
    assert "not a stat or skill" in await game.refused(game.ann, "check", skill="Gold")
