"""Where a spell meets another, or its target. Raven has WIL 3; Brand WIL 1 and Resolve 2."""

import pytest

from tests.games.twod6.test_torata import cast
from tests.world import labels, text

WINS = (6, 5, 1, 2)


@pytest.fixture
async def game(game):
    await game.rule("magic", "torata")
    await game.run(game.ann, "sheet set", values="EP 200/200")
    await game.teach(game.bob, dispel=1)
    return game


@pytest.mark.parametrize("options", [{}, {"target": "Raven"}], ids=["victim", "caster"])
@pytest.mark.parametrize("by_menu", [False, True])
async def test_dispel_ends_heat(game, options, by_menu):
    await cast(game, "Heat", 3, *WINS, target="Brand")
    touch = game.last()
    # 11 + 1 + 1 against 3 + 3 + 3.
    if by_menu:
        await game.do(game.bob, "cast", spell="Dispel", **options)
        said = await game.choose(game.bob, "Heat: Brand", *WINS)
    else:
        said = await game.do(game.bob, "cast", *WINS, spell="Dispel", detail="Heat", **options)
    assert "The spell **ends**" in said
    await game.press(game.ann, "Apply")
    said = text(await game.click(game.ann, "Another round", touch))
    assert "has **ended**" in said
    assert "HP 12 → **9/12**" in said


async def test_dispel_ends_a_hidden_casters_heat(game):
    await game.make_npc("Wight", "2d6", "MIN 1")
    options = {"spell": "Heat", "level": 3, "target": "Brand", "character": "Wight"}
    await game.do(game.gm, "cast", *WINS, 1, 2, **options)
    touch = game.last()
    said = await game.do(game.bob, "cast", 6, 5, spell="Dispel", detail="Heat")
    assert "The GM knows" in said
    await game.press(game.gm, "Apply")
    assert "has **ended**" in text(await game.click(game.gm, "Another round", touch))


async def test_a_touch_is_kept_up_by_someone_able_and_lapses_otherwise(game):
    await cast(game, "Cool", 3, *WINS, target="Brand")
    touch = game.last()

    async def again():
        (now,) = [each for each in game.channel.history() if each.id == touch.id]
        return text(await game.click(game.ann, "Another round", now))

    for left in (6, 3):
        await game.run(game.ann, "rest", time="1 round")
        assert f"HP 12 → **{left}/12**" in await again()
    await game.run(game.ann, "effect", name="Paralysed")
    assert "is paralysed" in await again()
    await game.run(game.ann, "rest", time="2 rounds")
    assert "has **ended**" in await again()


async def test_dispel_may_name_the_caster_of_a_spell_on_someone_else(game):
    await cast(game, "Enchantment", 1, *WINS, target="Brand")
    await game.press(game.bob, "Apply")
    said = await game.do(game.bob, "cast", *WINS, spell="Dispel", target="Raven", detail="Ench")
    assert "✓ Brand: Enchanted ends" in said


@pytest.mark.parametrize(
    ("spell", "options", "faces"),
    [("Enchantment", {"twist": "willing"}, ()), ("Binding (paralyse)", {}, WINS)],
)
async def test_the_stronger_spell_stands(game, spell, options, faces):
    await cast(game, spell, 7, *WINS, target="Brand")
    await game.press(game.bob, "Apply")
    before = await game.card(game.bob)
    assert "will not replace it" in await cast(game, spell, 1, target="Brand", **options)
    assert "EP **179/200**" in await game.card(game.ann)
    game.dice.load(*faces)
    await game.click(game.ann, "Cast anyway", game.last())
    assert "Brand keeps" in game.public()
    assert "Apply" not in labels(game.last())
    assert await game.card(game.bob) == before


async def test_the_stronger_stands_in_whichever_order_they_are_applied(game):
    await cast(game, "Binding (paralyse)", 1, *WINS, target="Brand")
    weak = game.last()
    await cast(game, "Binding (paralyse)", 7, *WINS, target="Brand")
    await game.press(game.bob, "Apply")
    await game.click(game.bob, "Apply", weak)
    assert "Paralysed (7 hours)" in await game.card(game.bob)


async def test_a_hold_is_not_shaken_off_by_ones_own_equal_spell(game):
    await cast(game, "Enchantment", 1, *WINS, target="Brand", detail="trust me")
    await game.press(game.bob, "Apply")
    await game.teach(game.bob, enchantment=1)
    assert "will not replace" in await game.do(
        game.bob, "cast", spell="Enchantment", target="Brand"
    )
    assert "☐ Brand" in await cast(game, "Enchantment", 1, *WINS, target="Brand")


@pytest.mark.parametrize(
    ("spell", "options"), [("Enchantment (sleep)", {}), ("Enchantment", {"detail": "Go to sleep!"})]
)
async def test_sleep(game, spell, options):
    assert "Asleep (1 hour)" in await cast(game, spell, 1, *WINS, target="Brand", **options)
    await game.press(game.bob, "Apply")
    assert "Brand is asleep" in await game.refused(game.bob, "attack", target="Raven")
    assert "2 Resolve = **5**" in await cast(game, "Fear", 1, *WINS, target="Brand")


@pytest.mark.parametrize("spell", ["Hex", "Ward"])
async def test_hex_and_ward_are_not_for_creatures(game, spell):
    await game.make_npc("Ogre", "2d6", "BOD 4, MOV 1")
    await game.teach(game.ann, hex=1)
    assert "only on objects" in await game.refused(game.ann, "cast", spell=spell, target="Ogre")


async def test_a_backfired_fear_shunt_or_curse_falls_on_the_caster(game):
    snake_eyes = 1, 1, 3, 3
    assert "☐ Raven: + Afraid (3 rounds)" in await cast(
        game, "Fear", 3, *snake_eyes, target="Brand"
    )
    await game.run(game.bob, "track", name="EP", change="=10")
    said = await cast(game, "Shunt", 3, *snake_eyes, target="Brand")
    assert "☐ Raven: EP 191 → **182/200**\n> ☐ Brand: EP 10 → **13/21**" in said
    said = await cast(game, "Curse", 1, *snake_eyes, target="Brand", detail="Fear 1")
    assert "☐ Raven: + Curse no. 1" in said


async def test_healing_the_unhurt_waits_for_a_word(game):
    assert "Brand is unhurt" in await cast(game, "Healing", 3, target="Brand")
    assert "✓" not in await game.press(game.ann, "Cancel")
    await cast(game, "Healing", 3, target="Brand")
    assert "EP 200 → **191/200**" in await game.press(game.ann, "Cast anyway")
    await game.do(game.ann, "instant", target="Brand")
    assert "Brand is unhurt" in await game.choose(game.ann, "Heals 4")


async def test_only_tiers_that_can_be_paid_for_are_offered(game):
    await game.teach(game.ann, healing=7, deflect=7)
    await game.run(game.ann, "track", name="EP", change="=10")
    assert "Tier 5 takes 15 EP, with 10 at hand" in await game.do(game.ann, "cast", spell="Healing")
    assert labels(game.last()) == ["Tier 1 · 3 EP", "Tier 3 · 9 EP", "Cancel"]
    assert "Each use takes 21 EP" in await game.do(game.ann, "cast", spell="Deflect", level=7)
    await game.run(game.ann, "track", name="EP", change="=2")
    assert "takes 3 EP" in await game.refused(game.ann, "cast", spell="Healing")


async def test_a_school_that_is_not_on_the_sheet_adds_5(game):
    assert "2d6+5 vs **DC 14**" in await game.do(game.ann, "instant", school="Necromancy")
    assert "Own school" not in labels(game.last())
    await game.run(game.ann, "sheet set", values="Spellcasting (Pyromancy) 4")
    assert "2d6+5 vs **DC 14**" in await game.do(game.ann, "instant", school="Necromancy")
    assert "2d6+7 vs **DC 9**" in await game.do(game.ann, "instant", school="Pyromancy")
    await game.run(game.ann, "sheet set", values="Spellcasting 5")
    assert "2d6+8 vs **DC 9**" in await game.do(game.ann, "instant", school="Pyromancy")


async def test_only_a_full_rest_gives_ep_back(game):
    await game.run(game.bob, "track", name="EP", change="=2")
    await game.run(game.bob, "rest", time="1 round")
    assert "EP **2/21**" in await game.card(game.bob)
    assert "EP 2 → **21/21**" in await game.say(game.bob, "rest")


async def test_kessho_charges_in_the_sun_as_time_passes(game):
    await game.do(game.ann, "kessho", do="grams", amount=1500)
    said = await game.say(game.ann, "rest", time="3 hours")
    assert "`/2d6 sunlight`" in said
    assert "rests:True" not in said
    await game.do(game.ann, "sunlight")
    for time, has in [("3 hours", 3), ("30 min", 3), ("30 min", 4), ("2 days", 28), ("1 week", 50)]:
        await game.run(game.ann, "rest", time=time)
        assert f"Kesshō **{has}/50**" in await game.card(game.ann)
    await game.run(game.ann, "undo")
    await game.do(game.ann, "sunlight")
    await game.run(game.ann, "rest")
    assert "Kesshō **28/50**" in await game.card(game.ann)
