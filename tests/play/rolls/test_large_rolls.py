"""Rolls at the stated limits: what they store, and what is left of them afterwards."""

import threading

import msgspec
import pytest

from bot.core.workload import Accounts
from bot.dice.rolling.roller import Roller
from bot.store.records import Record
from tests.hosting.stored import query
from tests.play.rolls.test_history import exported, totals
from tests.play.rolls.test_roll import adjust
from tests.shipped import plan_plain
from tests.world import text

MOST_BYTES = 100_000
JAB, COMBO = "d6" + "+x" * 96, "+".join(["Jab"] * 48)
ALL_TWOS = 48 * (2 + 96)


async def stored_sizes(world):
    await world.bot.services.log.flush()
    return [size for (size,) in query(world.database, "SELECT length(data) FROM rolls")]


async def save(world, **macros):
    for name, expression in macros.items():
        assert "Saved" in await world.say(world.ann, "macro save", name=name, expression=expression)


@pytest.fixture
async def raven(world):
    await world.make(world.ann, "Raven", "freeform", f"HP 9/9, x 1, Jab = {JAB}, Combo = {COMBO}")
    return world


async def test_a_long_formula_repeated_keeps_its_totals_by_every_route(raven):
    async def rolled(action):
        raven.dice.load(*[2] * 4_800)
        await action
        assert totals(raven.last()) == [ALL_TWOS] * 100
        assert "working too long to show" in text(raven.last())

    await rolled(raven.run(raven.ann, "roll", expression="100x Combo"))
    await rolled(raven.click(raven.ann, "Roll again"))
    await rolled(raven.ann.send(raven.channel, "[[Combo]]" * 100))
    await adjust(raven, raven.ann, "-4", which="100")
    assert totals(raven.last()) == [ALL_TWOS] * 99 + [ALL_TWOS - 4]

    assert max(await stored_sizes(raven)) < MOST_BYTES
    assert await raven.suggest(raven.ann, "roll", "expression", "100") == ["100", "100x Combo"]
    assert "14,400" in await raven.say(raven.ann, "luck")
    await raven.run(raven.ann, "history")
    rows = await exported(raven, raven.ann)
    assert [row["faces"] for row in rows] == [" ".join("2" * 48)] * 300


async def test_one_long_roll_is_attached_whole_and_logged_in_brief(raven):
    raven.dice.load(*[2] * 96)
    await raven.run(raven.ann, "roll", expression="Combo")
    assert (await raven.last().attachments[0].read()).count(b"1 X") == 48 * 96
    assert f"**{ALL_TWOS}**" in await raven.say(raven.ann, "damage", amount="Combo")
    assert len(sizes := await stored_sizes(raven)) == 2
    assert max(sizes) < MOST_BYTES
    await raven.run(raven.ann, "history")
    assert totals(raven.last(raven.ann)) == [ALL_TWOS] * 2


@pytest.mark.parametrize(
    "expression",
    [
        "10000d1000000min999999",
        "10000d1000000 s6",
        "100x kinds",
        "50x kinds vs 9 adv",
        "100x labels",
        "100x braces",
        ";".join(["noted;d4"] * 50),
    ],
    ids=lambda expression: expression[:22],
)
async def test_no_roll_stores_100_kb_even_once_adjusted(world, expression):
    await save(
        world,
        kinds="+".join(f"d{999_000 + n}" for n in range(100)),
        label=f"1[{'🎲' * 900}]",
        labels="d6+" + "+".join(["label"] * 150),
        braces="+".join(["{d6,1}kh1"] * 90),
        noted="d6 # " + "🎲" * 900,
    )
    await world.run(world.ann, "roll", expression=expression)
    assert max(await stored_sizes(world)) < MOST_BYTES
    await adjust(world, world.ann, "-1")
    assert "adjusted −1 by ann" in text(world.last())
    assert max(await stored_sizes(world)) < MOST_BYTES


async def test_repeats_keep_their_working_when_their_check_is_stored_once(world):
    await world.run(world.ann, "roll", expression="100x d1" + "+1" * 60)
    await adjust(world, world.ann, "+2")
    whole = (await world.last().attachments[0].read()).decode()
    assert whole.count("[1]" + " + 1" * 60 + " + 2 =\u00a0**63**") == 100


async def test_adjusting_a_roll_without_its_working_judges_it_again(world):
    await save(world, ten="+".join(["0"] * 400), lots="+".join(["ten"] * 12))
    world.dice.load(6, 6)
    await world.run(world.ann, "roll", expression="2d6+lots vs 13")
    assert "**Failure** by 1 · boxcars" in text(world.last())
    await adjust(world, world.ann, "+3")
    assert "= **15** vs 13 · **Success** by 2 · boxcars\n" in text(world.last())


async def test_adjusting_cannot_pass_the_limit_on_dice(world):
    await world.run(world.ann, "roll", expression="100x 4d12 s6")
    assert "more than 10,000 dice" in text(await adjust(world, world.ann, "+97"))


async def test_too_many_different_long_rolls_are_refused(raven):
    await raven.ann.send(raven.channel, "".join(f"[[Combo+{n}]]" for n in range(100)))
    assert "too long together" in text(raven.last())


async def test_only_heavy_rolls_leave_the_event_loop(raven, monkeypatch):
    threads, roll = set(), Roller.roll

    def watched(roller, check):
        threads.add(threading.current_thread())
        return roll(roller, check)

    monkeypatch.setattr(Roller, "roll", watched)
    for expression in ("d20+x vs 15", "6x 4d6kh3", "100x d20", "300d6"):
        await raven.run(raven.ann, "roll", expression=expression)
    assert threads == {threading.current_thread()}
    threads.clear()
    await raven.run(raven.ann, "roll", expression="100x Combo")
    await raven.ann.send(raven.channel, "[[9000d6kh3]]")
    await raven.run(raven.ann, "damage", amount="Combo")
    assert threads
    assert threading.current_thread() not in threads


async def test_a_busy_gm_needs_none_of_the_heavy_thread(world, monkeypatch):
    await world.make(world.gm, "Brand", "2d6", "AGI 2, Melee 1")
    await world.run(world.gm, "macro save", name="swing", expression="melee vs 9; d8+2")
    monkeypatch.setattr("bot.core.workload._USERS_IN_LINE", 0)
    world.bot.services.accounts = Accounts()
    await world.run(world.gm, "roll", expression="25x melee vs Challenging")
    assert len(totals(world.last())) == 25
    await world.gm.send(world.channel, "[[swing]]" * 10)
    assert len(totals(world.last())) == 20


@pytest.mark.parametrize("to", ["everyone", "me"])
async def test_an_oversized_row_of_the_first_release_is_abridged_when_first_read(world, to):
    await world.run(world.ann, "roll", expression="d1", to=to)
    await world.bot.services.log.flush()
    ((data,),) = query(world.database, "SELECT data FROM rolls")
    typed = "9x d1" + "+1" * 490
    old = msgspec.structs.replace(
        msgspec.msgpack.decode(data, type=Record),
        results=tuple(map(Roller().roll, plan_plain(typed))),
        texts=("9x Long",),
    )
    query(world.database, "UPDATE rolls SET data = ?", msgspec.msgpack.encode(old))

    assert await world.suggest(world.ann, "roll", "expression", "9") == ["9"]
    assert max(await stored_sizes(world)) > MOST_BYTES
    await world.run(world.bob, "history")
    assert totals(world.last(world.bob)) == ([491] * 9 if to == "everyone" else [])
    assert max(await stored_sizes(world)) < MOST_BYTES
    await world.run(world.ann, "history")
    assert totals(world.last(world.ann)) == [491] * 9
    assert await world.suggest(world.ann, "roll", "expression", "9") == ["9", "9x Long"]
