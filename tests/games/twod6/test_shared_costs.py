"""A result never stands without its cost, whoever pays. Raven has 23 EP and Brand 21."""

import pytest

from tests.world import labels, text


@pytest.fixture
async def game(game):
    await game.teach(game.ann, healing=7, teleport=1, heat=3, dispel=1)
    await game.teach(game.bob, deflect=7)
    return game


async def test_a_circle_casts_only_once_its_members_agree(game):
    await game.run(game.ann, "damage", amount="8")
    said = await game.do(game.ann, "cast", spell="Healing", level=7, source="Brand")
    assert "10 EP from Brand" in said
    asked = game.last()
    assert game.pinged_by(asked) == [game.bob.id]
    assert "whoever pays" in text(await game.click(game.ann, "Agree", asked))
    assert "HP **3/11**" in await game.card(game.ann)
    await game.click(game.bob, "Agree", asked)
    await game.restart()
    said = await go_on(game)
    assert "✓ Raven: HP 3 → **10/11** · EP 23 → **12/23**\n> ✓ Brand: EP 21 → **11/21**" in said
    assert "Dismiss" not in labels(game.last())
    assert "Only the owner" in text(await game.click(game.bob, "Undo", game.last()))
    await game.click(game.ann, "Undo", game.last())
    assert "EP **21/21**" in await game.card(game.bob)
    assert "HP **3/11**" in await game.card(game.ann)


async def go_on(game, *faces):
    game.dice.load(*faces)
    await game.click(game.ann, "Go on", game.last())
    return game.public()


async def test_a_member_who_refuses_leaves_nothing_cast_or_paid(game):
    await game.do(game.ann, "circle", ep=44, members="Brand")
    said = await game.press(game.bob, "Call it off")
    assert "Nothing was paid" in said
    assert "raise" not in said
    assert "EP **23/23**" in await game.card(game.ann)


async def test_a_share_that_has_grown_is_asked_for_again(game):
    await game.do(game.ann, "circle", ep=20, members="Brand")
    asked = game.last()
    await game.click(game.bob, "Agree", asked)
    agreed = game.last()
    await game.run(game.ann, "track", name="EP", change="=4")
    assert "16 EP from Brand" in text(await game.click(game.ann, "Go on", agreed))
    assert "EP **21/21**" in await game.card(game.bob)


async def test_a_gm_needs_nobodys_agreement(game):
    said = await game.do(game.gm, "circle", ep=44, members="Brand", character="Raven")
    assert "✓ Raven: EP 23 → **0/23**\n> ✓ Brand: EP 21 → **0/21**" in said
    assert "The circle has 0" in await game.refused(game.ann, "circle", ep=3, members="Brand")


async def test_a_circle_is_of_casters_who_can_act(game):
    await game.make(game.bob, "Cole", "2d6", "WIL 2")
    for actor, members in [(game.ann, "Cole"), (game.bob, "Raven")]:
        assert "Cole knows no spell" in await game.refused(actor, "circle", ep=9, members=members)
    assert "Cole knows no spell" in await game.refused(
        game.ann, "cast", spell="Healing", source="Cole"
    )
    await game.run(game.bob, "damage", amount="12", character="Brand")
    assert "Brand is down" in await game.refused(game.ann, "circle", ep=9, members="Brand")


async def test_a_victims_blood_is_agreed_to_before_the_roll(game):
    await game.do(game.ann, "cast", spell="teleport", source="Brand")
    await game.choose(game.ann, "Spend 2 HP from Brand")
    assert "2 HP from Brand" in await game.press(game.ann, "Cast")
    await game.press(game.bob, "Agree")
    said = await go_on(game, 3, 4)
    assert "2 blood = **13**" in said
    assert "✓ Brand: HP 12 → **10/12**" in said


async def test_one_castings_ep_deflects_one_attack(game):
    await game.do(game.bob, "cast", spell="Deflect", level=7)
    # 15 against 3 + 7 + WIL 1, less 1 for armour.
    said = await game.do(game.ann, "attack", 6, 6, 1, 2, target="Brand")
    assert "✓ Brand: EP 21 → **0/21**\n> ☐ Brand: HP 12 → **9/12**" in said
    first = game.last()
    assert "Deflect" not in await game.do(game.ann, "attack", 6, 6, 1, 2, target="Brand")
    await game.click(game.bob, "Dismiss", first)
    assert "EP **0/21**" in await game.card(game.bob)
    assert "Withdrawn" in text(await game.click(game.bob, "Undo", first))
    assert "EP **21/21**" in await game.card(game.bob)


async def test_a_readied_deflect_is_not_the_attackers_change_to_undo(game):
    await game.do(game.bob, "cast", spell="Deflect", level=1)
    await game.run(game.ann, "damage", amount="1")
    await game.do(game.ann, "attack", 1, 2, 6, 6, target="Brand")
    assert "HP 10 → **11/11**" in await game.say(game.ann, "undo")


async def test_deflect_is_offered_against_heat(game):
    said = await game.do(game.ann, "cast", spell="Heat", level=3, target="Brand")
    assert "✓ Raven: EP 23 → **14/23**" in said
    assert labels(game.last())[:2] == ["Resist", "Deflect 1 · 3 EP"]
    # 6 + 3 + WIL 3 against 6 + 5 + WIL 1.
    said = await game.press(game.bob, "Deflect 5 · 15 EP", 3, 3, 3, 3)
    assert "Brand **resists**" in said
    assert "✓ Brand: EP 21 → **6/21**" in said
    await game.do(game.ann, "cast", spell="Heat", level=3, target="Brand")
    assert "☐ Brand: HP 12 → **9/12**" in await game.press(game.bob, "Resist", 3, 3, 3, 3)
    assert "☐ Brand: HP 12 → **6/12**" in await game.press(game.ann, "Another round")


@pytest.mark.parametrize(
    ("label", "faces", "shown"),
    [
        ("Take it", (), "☐ Brand: HP 12 → **11/12**"),
        ("Deflect 3 · 9 EP", (4, 4), "Brand **deflects** it"),
        ("Deflect 3 · 9 EP", (4, 3), "☐ Brand: HP 12 → **11/12**"),
    ],
)
async def test_deflect_is_offered_against_an_instant_spell(game, label, faces, shown):
    await game.do(game.ann, "instant", target="Brand")
    assert "= **12** vs 9" in await game.press(game.ann, "Cast", 3, 4)
    assert shown in await game.press(game.bob, label, *faces)


@pytest.mark.parametrize("readied", [False, True])
async def test_a_waiting_dispel_contests_a_deflect(game, readied):
    await game.do(game.ann, "cast", 4, 4, spell="Dispel Magic", target="Brand")
    await game.press(game.bob, "Apply")
    # 6 + 1 + WIL 1 fails against 12, and he parries.
    faces = 3, 3, 5, 5, 3, 3
    if readied:
        await game.do(game.bob, "cast", spell="Deflect", level=1)
        said = await game.do(game.ann, "attack", *faces, target="Brand")
    else:
        await game.do(game.ann, "attack", target="Brand")
        said = await game.press(game.bob, "Deflect 1 · 3 EP", *faces)
    assert "**dispelled**" in said
    assert "4 margin − 1 armour" in said
    assert "✓ Brand: Dispel Magic ends · EP 21 → **18/21**" in said
