async def test_an_evening(game):
    ann, gm = game.ann, game.gm
    await game.rule("magic", "torata")
    await game.make(ann, "Isa", "2d6", "STR 1, AGI 2, TOU 2, INT 1, WIL 2, Melee 2, XP 50")
    await game.do(ann, "gear", item="Sword", qualities="Brutal")
    await game.press(ann, "Buy")
    await game.do(ann, "learn", spell="Healing", level=3)
    assert "Success" in await game.do(ann, "check", 3, 4, skill="Athletics", dc="Challenging")

    await game.make_npc("Wolf", "2d6", "BOD 1, MOV 2, MIN 0, SOC 0, Armour 1, Damage 1")
    # 11 + 2 against 6 + 4: margin 3 + BOD 1 + 1.
    await game.do(gm, "attack", 5, 6, 3, 3, character="Wolf", target="Isa")
    assert "Isa: HP 12 → **7/12**" in await game.press(ann, "Apply")
    # 10 + 4 against 7 + 2: margin 5 + STR 1 + Brutal 1 - armour 1.
    for word, left in (("applied", "HP **5/11**"), ("down", "HP **0/11**")):
        await game.do(ann, "attack", 5, 5, 3, 4, target="Wolf")
        assert f"Wolf: {word}" in await game.press(gm, "Apply")
        assert left in await game.card(gm, "Wolf")

    await game.restart()
    await game.do(ann, "cast", spell="Healing")
    assert "HP 7 → **10/12** · EP 22 → **13/22**" in await game.press(ann, "Tier 3 · 9 EP")
    await game.run(ann, "heal", amount="2")
    await game.run(ann, "rest")
    await game.do(gm, "xp award", amount=6, reason="The wolf")
    await game.do(ann, "xp spend", on="Toughness", cost=10)
    card = await game.card(ann)
    for shown in ("HP **13/13**", "EP **22/22**", "XP **40**", "Resolve **4**", "Healing 3"):
        assert shown in card


async def test_suggestions_come_from_the_sheet(game):
    await game.teach(game.ann, heat=1, fireball=1)
    await game.run(game.ann, "item", name="Dagger")
    assert await game.suggest(game.ann, "2d6 cast", "spell") == ["Heat", "Cool", "Fireball"]
    assert (await game.suggest(game.ann, "2d6 check", "skill"))[:2] == ["Melee", "Spellcasting"]
    assert await game.suggest(game.ann, "2d6 attack", "weapon", target="x") == ["Dagger", "Unarmed"]
    assert await game.suggest(game.ann, "2d6 cast", "source", "", spell="x") == [
        "Kesshō",
        "party",
        "Raven",
        "Brand",
    ]
    assert await game.suggest(game.admin, "2d6 learn", "spell", "ward") == ["Hex/Ward"]
