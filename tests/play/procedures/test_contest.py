import pytest

from tests.world import controls, labels, text


@pytest.fixture
async def table(world):
    await world.name_gm()
    await world.make(world.ann, "Raven", "2d6", "STR 1")
    await world.make(world.bob, "Brand", "2d6", "STR 3")
    return world


async def test_the_first_roll_stays_sealed_through_a_restart(table):
    table.dice.load(6, 5)
    await table.run(table.ann, "contest", roll="str # arm wrestling", opponent="Brand")
    assert [user.id for user in table.last().mentions] == [table.bob.id]
    assert "[6, 5]" not in text(table.last()) + await table.say(table.ann, "history")
    await table.run(table.ann, "sheet set", values="STR 9")
    await table.restart()

    message = next(each for each in table.channel.history() if "sealed" in text(each))
    for wrong in (table.ann, table.admin):
        assert (await table.click(wrong, "Roll", message)).ephemeral
    table.dice.load(2, 3)
    await table.click(table.bob, "Roll", message)
    (settled,) = (text(each) for each in table.channel.history() if "wrestling" in text(each))
    assert "[6, 5] + 1 STR = **12**" in settled
    assert "**Raven** wins by **4**" in settled


async def test_the_gm_rolls_for_the_absent_and_a_tie_is_named(table):
    table.dice.load(4, 4)
    await table.run(table.ann, "contest", roll="str", player=table.bob)
    table.dice.load(3, 3)
    await table.click(table.gm, "Roll")
    assert "A tie" in text(table.last())


async def test_a_cancelled_roll_is_never_shown(table):
    table.dice.load(6, 5)
    await table.run(table.ann, "contest", roll="str", opponent="Brand")
    assert (await table.click(table.admin, "Cancel")).ephemeral
    await table.click(table.gm, "Cancel")
    assert not labels(table.last(table.gm))
    assert "[6, 5]" not in text(table.last(table.gm)) + await table.say(table.gm, "history")


async def test_anyone_may_take_up_an_open_contest_with_no_sheet_or_set_up(world):
    world.dice.load(10, 6, 2, 2)
    await world.run(world.ann, "contest", roll="aspect 5", against="force")
    message = world.last()
    assert "other side's" in text(await world.click(world.ann, "Roll", message))
    assert "whoever began" in text(await world.click(world.bob, "Cancel", message))
    world.dice.load(1, 2)
    await world.bob.select(message, ["2"], custom_id=controls(message)[0]["custom_id"])
    assert "**ann** wins by **4**" in text(world.last())


async def test_a_hidden_npc_shows_only_its_total_on_either_side(table):
    await table.make_npc("Ogre", "2d6", "BOD 7")
    table.dice.load(1, 2)
    begun = await table.run(
        table.gm, "contest", roll="bod", character="Ogre", opponent="Raven", against="str"
    )
    assert begun.response.ephemeral
    table.dice.load(4, 4)
    await table.click(table.ann, "Roll")
    first = text(table.last())
    table.dice.load(4, 4)
    await table.run(table.ann, "contest", roll="str", opponent="Ogre")
    table.dice.load(1, 2)
    await table.click(table.gm, "Roll")
    for shown in (first, text(table.last()), await table.say(table.ann, "history")):
        assert "= **10**" in shown
        assert not any(secret in shown for secret in ("7 BOD", "7 STR", "[1, 2]", "%"))


async def test_a_challenge_does_not_tell_what_a_hidden_sheet_holds(table):
    await table.make_npc("Ogre", "2d6", "BOD 7, Clubbing 2")
    has, lacks = [
        await table.say(table.ann, "contest", roll="str", opponent="Ogre", against=skill)
        for skill in ("clubbing", "clubbin g")
    ]
    assert has.replace("clubbing", "clubbin g") == lacks


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"roll": "str vs 9"}, "has a target"),
        ({"roll": "7"}, "rolls no dice"),
        ({"roll": "str; str"}, "several rolls"),
        ({"roll": "aspect 3", "against": "2d6"}, "another pool"),
        ({"roll": "str", "opponent": "Raven"}, "two sides"),
        ({"roll": "str", "opponent": "Brand", "against": "strenght"}, "STR"),
    ],
)
async def test_a_slip_is_refused_at_once(table, options, advice):
    refused = await table.run(table.ann, "contest", **options)
    assert refused.ephemeral
    assert advice in text(refused)


async def test_challenging_the_gm_does_not_name_the_npc_that_they_use(table):
    await table.make_npc("Ogre", "2d6", "BOD 7")
    await table.run(table.gm, "sheet use", character="Ogre")
    shown = await table.say(table.ann, "contest", roll="str", player=table.gm)
    assert "against **gm**" in shown
    assert "Ogre" not in shown


@pytest.mark.parametrize("deleted", ["Raven", "Brand"])
async def test_it_can_be_cancelled_but_not_rolled_after_a_deletion(table, deleted):
    await table.run(table.ann, "contest", roll="str", opponent="Brand")
    message = table.last()
    await table.run(table.gm, "sheet delete", character=deleted)
    assert f"{deleted} was deleted" in text(await table.click(table.bob, "Roll", message))
    await table.click(table.ann, "Cancel", message)
    assert "Cancelled" in "".join(map(text, table.channel.history()))


async def test_nobody_is_on_both_sides(table):
    for who, options in (
        (table.ann, {"player": table.ann}),
        (table.ann, {"opponent": table.ann.mention}),
        (table.admin, {"player": table.admin}),
        (table.gm, {"player": table.ann, "character": "Raven"}),
    ):
        assert "two sides" in await table.say(who, "contest", roll="2d6", **options)
    await table.run(table.gm, "contest", roll="str", character="Raven")
    assert "both sides" in text(await table.click(table.ann, "Roll"))


@pytest.mark.parametrize(
    ("faces", "verdict"),
    [((6, 6, 1, 1), "**Win** by 8 for **Raven**"), ((1, 2, 2, 3), "**Brand** wins by 4")],
)
async def test_a_past_contest_names_its_winner(table, faces, verdict):
    table.dice.load(*faces)
    await table.run(table.ann, "contest", roll="str", opponent="Brand")
    await table.click(table.bob, "Roll")
    assert verdict in await table.say(table.bob, "history")
