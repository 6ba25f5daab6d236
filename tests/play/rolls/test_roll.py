import pytest

from bot.core.workload import Accounts
from tests.world import labels, text

THE_THREE = [
    (
        "2d6+3 vs Challenging",
        [3, 4],
        "= **10** vs Challenging at +3, DC 10 · **Success** by 0 · 58%",
    ),
    ("4d12 s6 c10", [5, 6, 10, 12], "[5, 6✓, 10✓✓, 12✓✓] = **5** successes · **Success**"),
    ("stress d10+7", [9, 9, 4], "[9!+9!+4] + 7 = **29** vs 10 · **Success** by 19"),
]


@pytest.mark.parametrize(("expression", "faces", "shown"), THE_THREE)
async def test_each_game_rolls_by_slash_and_inline(world, expression, faces, shown):
    world.dice.load(*faces)
    result = await world.run(world.ann, "roll", expression=expression)
    assert not result.ephemeral
    assert text(result).startswith("**ann**\n")
    assert shown in text(result)
    world.dice.load(*faces)
    await world.ann.send(world.channel, f"Here goes: [[{expression}]]!")
    assert shown in text(world.last())


async def test_a_refusal_is_private(world):
    result = await world.run(world.ann, "roll", expression="2d6+3 vs Challening")
    assert result.ephemeral
    assert "Did you mean `Challenging`?" in text(result)


async def test_an_unexpected_error_gets_an_apology_and_a_traceback(world, caplog):
    world.expects_errors = True
    world.dice.load()
    result = await world.run(world.ann, "roll", expression="d6")
    assert result.ephemeral
    assert text(result).startswith("Sorry")
    assert "ran out of fixed faces" in caplog.text


async def test_a_sheet_and_a_button_outlive_a_restart(world):
    await world.make(world.ann, "Raven", "2d6", "AGI 2, Melee 1")
    await world.run(world.ann, "roll", expression="melee # lunge")
    message = world.last()
    await world.restart()
    world.dice.load(1, 2)
    again = await world.click(world.ann, "Roll again", message)
    assert "**Raven** · lunge\n`2d6+AGI+Melee` [1, 2] + 2 AGI + 1 Melee = **6**" in text(again)


async def test_someone_else_rolls_again_from_their_own_sheet(world):
    await world.make(world.ann, "Raven", "2d6", "AGI 2")
    await world.make(world.bob, "Brand", "2d6", "AGI 5")
    await world.run(world.ann, "roll", expression="agi")
    world.dice.load(1, 2)
    assert "**Brand**\n`2d6+AGI` [1, 2] + 5 AGI" in text(await world.click(world.bob, "Roll again"))


async def test_entered_faces_are_shown_as_such(world):
    shown = await world.say(world.ann, "roll", expression="2d6", faces="3, 4")
    assert shown.endswith("= **7**\n-# faces entered by hand")
    assert "no face 7" in await world.say(world.ann, "roll", expression="2d6", faces="7 1")


async def test_a_comment_cannot_ping_link_or_forge(world):
    await world.run(world.ann, "roll", expression=f"d1 # @everyone {world.bob.mention} = **20**")
    message = world.last()
    assert not message.mention_everyone
    assert not world.pinged_by(message)
    assert "**20**" not in message.content


async def test_a_huge_roll_comes_with_a_file(world):
    result = await world.run(world.ann, "roll", expression="5000d1")
    assert "= **5000**" in text(result)
    assert result.response.attachments[0].size > 15_000


async def test_rolls_and_sheets_work_in_a_dm_and_stay_there(world):
    ann = world.users["ann"]
    await ann.slash("sheet new", name="Solo", game="2d6", values="AGI 4")
    world.dice.load(1, 1)
    await ann.send_dm("agi")
    assert "4 AGI = **6**" in text(ann.dm_channel.last_message)
    assert "no character called" in await world.card(world.ann, "Solo")


async def test_suggestions_only_ever_extend_what_was_typed(world):
    await world.make(world.ann, "Raven", "2d6", "AGI 2, Melee 1")
    await world.run(world.ann, "macro save", name="mend", expression="d4")
    await world.run(world.ann, "roll", expression="2d6+10")
    suggest = lambda typed: world.suggest(world.ann, "roll", "expression", typed)  # noqa: E731
    assert await suggest("2d6+me") == ["2d6+me", "2d6+mend", "2d6+Melee"]
    assert await suggest("2d6+1") == ["2d6+1", "2d6+10"]
    assert await suggest("agi vs chal") == ["agi vs chal", "agi vs Challenging"]
    assert (await suggest(""))[0] == "2d6+10"
    assert await suggest("1+" * 60 + "ag") == []


async def adjust(world, actor, modifier, message=None, **more):
    form = await world.click(actor, "±", message)
    return await actor.submit_modal(form, {"modifier": modifier, **more})


async def test_a_forgotten_modifier_keeps_the_dice_and_the_dc(world):
    await world.name_gm()
    world.dice.load(2, 4)
    await world.run(world.ann, "roll", expression="2d6+3 vs Challenging")
    assert "Only whoever made" in text(await world.click(world.bob, "±"))
    await adjust(world, world.gm, "+1", world.last())
    assert "`2d6+3+1` [2, 4] + 3 + 1 = **10** vs Challenging at +3, DC 10 · **Success**" in text(
        world.last()
    )
    assert "adjusted +1 by gm" in text(world.last())


async def test_adjusting_a_pool_never_throws_a_die_twice(world):
    world.dice.load(8, 1)
    await world.run(world.ann, "roll", expression="aspect 1")
    await adjust(world, world.ann, "-1")
    assert "[8✓] = **1**" in text(world.last())
    world.dice.load(12)
    await adjust(world, world.ann, "2")
    assert "[8✓, 1✗, 12✓✓] = **2**" in text(world.last())


async def test_one_of_several_rolls_can_be_adjusted(world):
    await world.run(world.ann, "roll", expression="2x d1")
    await adjust(world, world.ann, "5", which="2")
    assert "`d1` [1] = **1**\n`d1+5` [1] + 5 = **6**" in text(world.last())


async def test_a_roll_for_me_is_private_until_revealed(world):
    result = await world.run(world.ann, "roll", expression="d1+776", to="me")
    assert result.ephemeral
    assert world.channel.history(viewer=world.bob) == []
    assert (await world.click(world.ann, "Roll again")).ephemeral
    await world.restart()
    await world.click(world.ann, "Reveal")
    assert "= **777**" in text(world.last(world.bob))


@pytest.mark.parametrize(("to", "roller_sees"), [("gm", True), ("blind", False)])
async def test_a_roll_for_the_gm_posts_only_a_notice(world, to, roller_sees):
    assert "`/setup gm`" in await world.say(world.ann, "roll", expression="d1", to=to)
    await world.name_gm()
    result = await world.run(world.ann, "roll", expression="d1+776 # sly", to=to)
    assert result.ephemeral
    assert ("777" in text(result)) == roller_sees
    notice = world.last(world.bob)
    assert "777" not in notice.content
    assert "sly" not in notice.content
    assert notice.interaction_metadata is None
    assert labels(notice) == ["View"]

    await world.run(world.admin, "setup gm", who=world.bob)
    for viewer, sees in ((world.ann, roller_sees), (world.bob, False), (world.gm, True)):
        viewed = await world.click(viewer, "View", notice)
        assert viewed.ephemeral
        assert ("777" in text(viewed)) == sees
    await world.click(world.gm, "Reveal")
    assert "777" in text(world.last(world.admin))


async def test_a_hidden_npcs_roll_shows_only_its_total(world):
    await world.make_npc("Ogre", "2d6", "BOD 7")
    world.dice.load(1, 1)
    result = await world.run(world.gm, "roll", expression="bod vs Easy", character="Ogre")
    assert result.ephemeral
    assert "7 BOD" in text(result)
    assert text(world.last()) == "**Ogre**\n= **9**"
    assert "Only whoever" in text(await world.click(world.ann, "Roll again"))

    world.dice.load(3)
    await world.run(world.gm, "roll", expression="d20 vs (Ogre.bod)")
    assert text(world.last()) == "**gm**\n❌ `d20` [3] = **3** · **Failure**"
    await world.run(world.gm, "npc reveal", character="Ogre")
    world.dice.load(3)
    assert "+ 7 BOD" in await world.say(world.ann, "roll", expression="d20+Ogre.bod")


@pytest.mark.parametrize("expression", ["m9", "m9+m9+m9+m9"])
async def test_macros_that_stand_for_huge_rolls_count_as_heavy_work(world, monkeypatch, expression):
    for n in range(10):
        doubled = f"m{n - 1}+m{n - 1}" if n else "1+1"
        await world.run(world.ann, "macro save", name=f"m{n}", expression=doubled)
    monkeypatch.setattr("bot.core.workload.BURST_SECONDS", 0)
    monkeypatch.setattr("bot.core.workload._FREE_SECONDS", 0.001)
    world.bot.services.accounts = Accounts()
    await world.say(world.ann, "roll", expression=expression)
    assert "heavy work" in await world.say(world.ann, "roll", expression=expression)
