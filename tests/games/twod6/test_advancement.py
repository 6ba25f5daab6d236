from tests.world import labels, text


async def test_award_spend_and_the_ledger(game):
    await game.do(game.gm, "xp award", amount=5, reason="The bridge")
    assert "XP **55**" in await game.card(game.bob)
    assert "Melee 1 → **2**" in await game.do(game.ann, "xp spend", on="melee", cost=4)
    assert "+ Fast Caster" in await game.do(game.ann, "xp spend", on="fast caster", cost=3)
    await game.do(game.ann, "xp spend", on="stealth", cost=2)
    assert "Stealth **1**" in await game.press(game.ann, "A new skill")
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
