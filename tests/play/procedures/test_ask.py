import pytest

from tests.world import controls, labels, text


@pytest.fixture
async def table(world):
    await world.name_gm()
    await world.make(world.ann, "Raven", "2d6", "INT 2, EMP 2")
    await world.make(world.bob, "Brand", "2d6", "INT 1")
    return world


async def test_each_player_rolls_once_from_their_own_sheet_days_later(table):
    await table.run(table.gm, "ask", roll="notice # the ambush", target="9")
    assert "Waiting for Brand, Raven" in text(table.last())
    await table.restart()
    table.dice.load(3, 3)
    await table.click(table.ann, "Roll")
    again = await table.click(table.ann, "Roll", table.last())
    assert again.ephemeral
    assert "already rolled" in text(again)
    table.dice.load(3, 3)
    await table.click(table.bob, "Roll", table.last())

    shown = text(table.last())
    assert "the ambush" in shown
    assert "= **10** vs 9 · **Success** by 1" in shown
    assert "= **7** vs 9 · **Failure** by 2" in shown
    assert "**1 of 2** succeeded" in shown
    await table.click(table.gm, "Close it")
    assert not labels(table.last())


async def test_an_ask_to_everyone_waits_for_a_player_who_is_new_here(table):
    elsewhere = {"channel": table.other_channel, "game": "2d6", "values": "INT 3"}
    await table.run(table.admin, "sheet new", name="Wren", **elsewhere)
    await table.run(table.gm, "ask", roll="notice", target="9")
    for who in (table.ann, table.bob, table.admin):
        table.dice.load(3, 3)
        await table.click(who, "Roll")
    assert "Wren" in text(table.last())
    assert "**2 of 3** succeeded" in text(table.last())


@pytest.mark.parametrize(
    ("target", "read"), [("Difficult", "at +2, DC 10"), ("Difficult@5", "at +5, DC 13")]
)
async def test_in_a_fresh_channel_the_dc_follows_the_rollers_sheet(table, target, read):
    table.channel = table.other_channel
    await table.run(table.gm, "ask", roll="int", target=target)
    assert ("own bonus" in text(table.last())) == (target == "Difficult")
    await table.click(table.ann, "Roll")
    assert f"vs Difficult {read}" in text(table.last())


@pytest.mark.parametrize("others_roll", [False, True])
async def test_a_deleted_character_does_not_hold_an_ask_up(table, others_roll):
    await table.run(table.gm, "ask", roll="notice", players="Raven, Brand")
    message = table.last()
    await table.run(table.ann, "sheet delete", character="Raven")
    assert "Raven was deleted" in text(await table.click(table.ann, "Roll", message))
    if others_roll:
        await table.click(table.bob, "Roll", message)
    (message,) = (each for each in table.channel.history() if each.id == message.id)
    await table.click(table.gm, "Close it" if others_roll else "Cancel", message)
    shown = "".join(map(text, table.channel.history()))
    assert ("No roll from Raven" if others_roll else "Cancelled") in shown


@pytest.mark.parametrize(
    ("options", "target"),
    [
        # Bonuses of 4 and 1 average 2.5, which is the +2 column.
        ({"roll": "notice", "target": "Difficult"}, "Difficult at +2, DC 10"),
        ({"roll": "notice vs Difficult"}, "Difficult at +2, DC 10"),
        ({"roll": "notice+3", "target": "vs diff"}, "Difficult at +2, DC 10"),
        ({"roll": "notice", "target": "Difficult@5"}, "Difficult at +5, DC 13"),
    ],
)
async def test_a_named_difficulty_is_one_dc_for_all(table, options, target):
    await table.run(table.gm, "ask", **options)
    await table.click(table.ann, "Roll")
    await table.click(table.bob, "Roll")
    assert text(table.last()).count(f"vs {target}") == 2


async def test_only_those_asked_are_pinged_or_may_roll(table):
    await table.run(table.gm, "ask", roll="d20 # @everyone", players=f"{table.ann.mention}")
    assert [user.id for user in table.last().mentions] == [table.ann.id]
    assert not table.last().mention_everyone
    assert "not asked" in text(await table.click(table.bob, "Roll"))
    assert "for the GM" in text(await table.click(table.ann, "Cancel", table.last()))
    assert "for the GM" in text(await table.pick(table.bob, "Raven", message=table.last()))


async def test_the_gm_rolls_for_the_absent_or_closes(table):
    await table.run(table.gm, "ask", roll="notice", target="8", players="Raven, Brand")
    table.dice.load(2, 2)
    await table.pick(table.gm, "Raven")
    await table.click(table.gm, "Close it")
    shown = text(table.last())
    assert "Raven (by the GM)" in shown
    assert "**1 of 1** succeeded. No roll from Brand." in shown


async def test_a_hidden_target_shows_nowhere(table):
    asked = await table.run(table.gm, "ask", roll="notice", target="47", hidden=True)
    assert asked.response.ephemeral
    await table.click(table.ann, "Roll")
    message = table.last()
    assert "**Failure**" in text(message)
    seen = [
        text(message),
        text(await table.click(table.ann, "GM's view", message)),
        (await table.say(table.ann, "history")).split(":R>")[1],
    ]
    assert not any(secret in each for each in seen for secret in ("47", " by ", "%"))
    assert "vs 47" in text(await table.click(table.gm, "GM's view", message))


async def test_a_hidden_difficulty_is_not_named_by_a_refusal(table):
    await table.make(table.admin, "Tamsin", "freeform", "Notice = d20")
    await table.run(table.gm, "ask", roll="notice", target="Difficult", hidden=True)
    refused = text(await table.click(table.admin, "Roll"))
    assert "does not suit" in refused
    assert "Difficult" not in refused


@pytest.mark.parametrize(
    ("roll", "faces", "working"),
    [
        ("melee", (3, 4), "= **10**"),
        ("force", (7, 7, 12), "3d12 s7 c12"),
        ("d20+wits", (11,), "= **14**"),
    ],
)
async def test_someone_without_a_sheet_picks_their_number(table, roll, faces, working):
    await table.run(table.gm, "ask", roll=roll, players=table.admin.mention)
    assert "pick their number" in text(await table.click(table.admin, "Roll"))
    table.dice.load(*faces)
    message = table.last(table.bob)
    await table.admin.select(message, ["3"], custom_id=controls(message)[0]["custom_id"])
    assert working in text(table.last(table.bob))


async def test_a_sheet_that_has_the_value_cannot_pick_another(table):
    await table.run(table.gm, "ask", roll="notice", players=f"Raven {table.admin.mention}")
    assert "Your sheet has" in text(await table.pick(table.ann, "20"))


async def test_with_no_party_anyone_may_roll_until_it_is_closed(world):
    await world.name_gm()
    await world.run(world.gm, "ask", roll="d20", target="<=10")
    for who, face in ((world.ann, 10), (world.bob, 11)):
        world.dice.load(face)
        await world.click(who, "Roll")
    await world.click(world.gm, "Close it")
    assert "**1 of 2** succeeded" in text(world.last())


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"roll": "notce"}, "Notice"),
        ({"roll": "notice vs 9", "target": "8"}, "has a target already"),
        ({"roll": "notice vs 9", "hidden": True}, "`target` option"),
        ({"roll": "notice", "target": "Brand.int"}, "as a number"),
        ({"roll": "2x notice"}, "several rolls"),
        ({"roll": "notice", "players": "<@&123>"}, "role"),
        ({"roll": "notice", "players": "Ravn"}, "Raven"),
    ],
)
async def test_a_slip_is_refused_before_anyone_is_pinged(table, options, advice):
    refused = await table.run(table.gm, "ask", **options)
    assert refused.ephemeral
    assert advice in text(refused)


async def test_asking_is_for_the_gm(world):
    assert "/setup gm" in await world.say(world.ann, "ask", roll="d20")
    await world.name_gm()
    assert "for this channel's GM" in await world.say(world.ann, "ask", roll="d20")
