"""Each game's sample character makes one roll by every route, and keeps its health."""

import csv
import io
import re
from typing import NamedTuple

import pytest

from bot.games.shipped import SHIPPED
from tests.games.presets.playing import make_sample, roll, tap
from tests.tapping import Thumb
from tests.world import labels, text


class Use(NamedTuple):
    name: str
    """A name on the sample sheet."""
    number: str
    """What rolls the same with no sheet, in the game's channel."""
    target: str
    faces: tuple[int, ...]
    total: int
    degree: str
    worse: tuple[int, ...]
    """Faces that lose a contest against `faces`."""
    health: str
    """After 2 damage."""


USES = {
    "blades": Use("Prowl", "2", "", (2, 5), 5, "Partial", (1, 3), "Stress 2/9"),
    "coc": Use("Spot Hidden", "53", "", (2, 6), 26, "Hard", (2, 7), "HP 9/11"),
    "cod": Use("Wits", "3", "", (8, 9, 1), 2, "Success", (8, 1, 1), "Health 5/7"),
    "cpr": Use("Handgun", "+14", "15", (2,), 16, "Success", (1, 1), "HP 38/40"),
    "daggerheart": Use("Agility", "+2", "12", (3, 7), 12, "Success with fear", (2, 1), "HP 2/6"),
    "dnd": Use("STR", "+3", "15", (12,), 15, "Success", (11,), "HP 26/28"),
    "fate": Use("Notice", "+3", "4", (1, 0, 0, 0), 4, "Tie", (0, 0, 0, 0), "Physical Stress 2/3"),
    "genesys": Use(
        "Athletics",
        "ability 2 proficiency 1",
        "",
        (2, 1, 7),
        2,
        "Success with advantage",
        (1, 1, 1),
        "Wounds 2/13",
    ),
    "gurps": Use("Stealth", "14", "", (4, 5, 6), 15, "Failure", (5, 5, 6), "HP 9/11"),
    "ironsworn": Use("Iron", "+3", "", (3, 5, 6), 6, "Weak hit", (1, 5, 6), "Health 3/5"),
    "pbta": Use("Cool", "+2", "", (4, 4), 10, "Strong hit", (4, 3), "Harm 2/6"),
    "pf2": Use("Stealth", "+8", "15", (17,), 25, "Critical success", (16,), "HP 26/28"),
    "rq": Use("Scan", "50", "", (10,), 10, "Special", (11,), "HP 11/13"),
    "savage": Use("Shooting", "savage d8", "", (8, 1, 2), 9, "Raise", (7, 2), "Wounds 2/4"),
    "sr": Use("Body", "3", "", (1, 1, 5), 1, "Glitch", (2, 2, 2), "Physical 2/10"),
    "v5": Use(
        "Dexterity", "3 hunger 2", "2", (10, 10, 2), 4, "Messy critical", (6, 2, 2), "Health 3/5"
    ),
    "wod": Use("Wits", "3", "", (6, 7, 1), 1, "Success", (1, 2, 3), "Health 5/7"),
    "yze": Use("Scouting", "3 skill 1", "", (1, 2, 3, 6), 1, "Success", (2, 2, 2, 2), "Health 3/5"),
}
# The dice of a fight's order for the sample character, and what they come to.
ORDERS = {
    "coc": ((), 65),
    "cod": ((4,), 9),
    "cpr": ((4,), 12),
    "dnd": ((11,), 13),
    "fate": ((), 3),
    "genesys": ((4, 2), 3),
    "gurps": ((), 613),
    "pf2": ((11,), 18),
    "sr": ((4,), 12),
    "v5": ((), 3),
    "wod": ((4,), 10),
    "yze": ((7,), 7),
}
every_game = pytest.mark.parametrize("key", SHIPPED.written)


def shows(use, said):
    total = re.search(rf"= \*\*{use.total}\*\*", said)
    return bool(total) and f"**{use.degree}**" in said


@every_game
async def test_one_roll_by_every_route(world, key):
    use = USES[key]
    aimed = f" vs {use.target}" * bool(use.target)
    await world.name_gm()
    name = await make_sample(world, world.ann, key)
    assert SHIPPED[key].title in await world.card(world.ann)

    assert shows(use, await roll(world, world.ann, use.name.lower() + aimed, *use.faces))
    world.dice.load(*use.faces)
    await world.ann.send(world.channel, f"I try: [[{use.name}{aimed}]]")
    assert shows(use, text(world.last()))
    said = await roll(world, world.ann, f"3x {use.name}{aimed}", *use.faces * 3)
    assert said.count(f"**{use.degree}**") == 3
    thumb = await Thumb(world, world.ann).open()
    await thumb.tap("Roll with…")
    await thumb.pick("Roll", use.name)
    if use.target:
        await thumb.pick("Target", use.target)
    world.dice.load(*use.faces)
    await thumb.tap(next(iter(SHIPPED[key].rolls)).capitalize())
    assert shows(use, text(world.last()))
    target = {"target": use.target} if use.target else {}
    await world.run(world.gm, "ask", roll=use.name, players=name, **target)
    assert shows(use, await tap(world, world.ann, "Roll", *use.faces))

    await world.run(world.admin, "setup game", game=key)
    assert shows(use, await roll(world, world.bob, use.number + aimed, *use.faces))
    assert f"`{SHIPPED[key].declared.examples[0].type}`" in await world.say(world.bob, "help")
    assert "unaffiliated" in await world.say(world.bob, "rules", topic=key)

    history = await world.run(world.bob, "history")
    assert text(history).count(f"**{use.degree}**") == 8
    exported = await world.click(world.bob, "Export", history.response)
    data = await (exported.response or exported.followups[0]).attachments[0].read()
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert [row["total"] for row in rows] == [str(use.total)] * 8
    assert all(use.degree.lower() in (row["outcome"], *row["notes"].split("; ")) for row in rows)
    assert re.search(r"\d+ throws of", await world.say(world.ann, "luck"))


@every_game
async def test_a_contest_a_fight_and_health(world, key):
    use = USES[key]
    await world.name_gm()
    name = await make_sample(world, world.ann, key)
    await make_sample(world, world.bob, key, name="Rival")

    world.dice.load(*use.worse)
    await world.run(world.ann, "contest", roll=use.name, opponent="Rival")
    said = await tap(world, world.bob, "Roll", *use.faces)
    assert "**Rival** wins" in said
    assert said.splitlines()[2].count("· **") <= 1, "only its own degree follows the second side"

    faces, order = ORDERS.get(key, ((), None))
    world.dice.load(*faces)
    await world.run(world.gm, "fight start", characters=name)
    line = next(each for each in text(world.last()).splitlines() if name in each)
    assert order is None or re.search(rf"\b{order}\b", line.partition(name)[0] or line)

    counter, left = use.health.rsplit(" ", 1)
    assert re.search(
        rf"{counter} \d+ → \*\*{left}\*\*", await world.say(world.ann, "damage", amount="2")
    )
    most = left.partition("/")[2]
    unhurt = f"**{0 if left.startswith('2/') else most}/{most}**"
    assert unhurt in await world.say(world.ann, "heal", amount="9")
    await world.run(world.ann, "damage", amount="2")
    await world.run(world.gm, "fight end")
    assert (unhurt in await world.say(world.ann, "rest")) == (key in ("dnd", "fate"))


@every_game
async def test_secret_and_blind_rolls_stay_unseen(world, key):
    use = USES[key]
    await world.name_gm()
    await make_sample(world, world.ann, key)
    typed = use.name + f" vs {use.target}" * bool(use.target)
    for to in ("gm", "blind"):
        assert shows(use, await roll(world, world.ann, typed, *use.faces, to=to)) == (to == "gm")
        notice = world.last()
        assert labels(notice) == ["View"]
        assert use.degree not in text(notice) + await tap(world, world.bob, "View", message=notice)
        assert shows(use, await tap(world, world.gm, "View", message=notice))
    assert use.degree not in await world.say(world.bob, "history")


async def test_the_panel_makes_a_games_other_rolls_with_their_options(world):
    await make_sample(world, world.ann, "dnd")
    thumb = await Thumb(world, world.ann).open()
    await thumb.tap("Damage")
    await thumb.pick("Roll", "d8", "STR")
    await thumb.pick("Crit", "Yes")
    world.dice.load(4, 5)
    await thumb.tap("Damage")
    assert "= **12**" in text(world.last())


async def test_a_games_word_alone_in_brackets_is_not_a_roll(world):
    await world.run(world.admin, "setup game", game="fate")
    await make_sample(world, world.ann, "fate")
    for actor in (world.ann, world.bob):
        for words in ("Fate", "Savage", "DnD", "Blades in the Dark", "Fate Core"):
            sent = await actor.send(world.channel, f"Have you read [[{words}]]?")
            assert world.last(actor).id == sent.id, text(world.last(actor))


async def test_a_sheets_name_or_a_macro_wins_over_a_games_word(world):
    await world.make(world.ann, "Raven", "freeform", "Fate 3")
    assert "= **7**" in await roll(world, world.ann, "fate+d4", 4)
    await world.run(world.bob, "macro save", name="savage", expression="2d12")
    assert "= **10**" in await roll(world, world.bob, "savage +1", 4, 5)
    await make_sample(world, world.gm, "sr", "Blades 1")
    assert "`sr Blades`" in await roll(world, world.gm, "blades", *[2] * 6)
    await make_sample(world, world.admin, "dnd", "Attack 4")
    assert "`dnd Attack`" in await roll(world, world.admin, "attack", 20)
    assert "Critical hit" in await roll(world, world.admin, "dnd attack attack", 20)


async def test_the_export_leaves_out_empty_pools_and_counts_each_flag_once(world):
    await roll(world, world.ann, "genesys proficiency 2 setback 1", 12, 12, 1)
    history = await world.run(world.ann, "history")
    exported = await world.click(world.ann, "Export", history.response)
    data = (await exported.response.attachments[0].read()).decode()
    assert ",12 12 | 1,2,,,,,success,success; triumph x2," in data


async def test_hunger_comes_from_the_sheet_unless_it_is_typed(world):
    await make_sample(world, world.ann, "v5")
    assert "[2] [3, 4] hunger" in await roll(world, world.ann, "dexterity", 2, 3, 4)
    assert "[2, 3, 4] =" in await roll(world, world.ann, "dexterity hunger 0", 2, 3, 4)
    await world.run(world.ann, "track", name="Hunger", change="+3")
    assert "[2, 3, 4] hunger" in await roll(world, world.ann, "3", 2, 3, 4)
    said = await roll(world, world.ann, "v5 1 vs v5 1", 2, 3)
    assert said.count("] hunger") == 1, "an opponent given as a number has none of the roller's"


@pytest.mark.parametrize(
    ("key", "effect", "typed", "faces", "shown"),
    [
        ("dnd", "STR +2", "str", [10], "= **14**"),
        ("dnd", "DEX +2", "stealth", [10], "= **13**"),
        ("coc", "Spot Hidden -10", "spot hidden", [4, 4], "**Failure**"),
        ("blades", "Prowl +1", "prowl", [1, 2, 6], "= **6**"),
        ("savage", "Shooting +2", "shooting", [2, 1], "= **4**"),
        ("yze", "Scouting +1", "scouting", [1, 1, 1, 2, 6], "[2, 6✓] skill"),
    ],
)
async def test_an_effect_changes_the_roll(world, key, effect, typed, faces, shown):
    await make_sample(world, world.ann, key)
    await world.run(world.ann, "effect", name="Charm", modifiers=effect)
    assert shown in await roll(world, world.ann, typed, *faces)


async def test_habits_on_a_sheet(world):
    await make_sample(world, world.ann, "dnd", "DEX save 6")
    for typed in ("dex save", "Dexterity save", "dexterity saving throw"):
        assert "= **16**" in await roll(world, world.ann, typed, 10)
    assert "give the target as a number" in await roll(world, world.ann, "stealth vs average")
    assert "two things" in await roll(world, world.ann, "stealth+d4")
    await tap(world, world.ann, "dnd Stealth+d4", 10, 3)
    assert "= **15**" in text(world.last())

    await make_sample(world, world.bob, "coc")
    assert "vs ≤ 53" in await roll(world, world.bob, "d100 <= spot hidden", 53)
    assert "rolls under" in await roll(world, world.bob, "d100 vs 53")
    await tap(world, world.bob, "vs <=", 53)
    assert "**Success**" in text(world.last())


async def test_a_long_list_of_chances_keeps_only_the_degree_rolled_and_history_none(world):
    # With two d12, 3 and 7 differ and the fear die is higher.
    shown = await roll(world, world.ann, "daggerheart +2 vs 12", 3, 7)
    assert re.search(r"-# success with fear \d+%$", shown)
    # 2d6 is 10 or more 6 times in 36, and 7 to 9 fifteen times.
    assert "strong hit 17% · weak hit 42%" in await roll(world, world.ann, "pbta +0", 3, 4)
    assert not re.search(r"(fear|hit) \d+%", await world.say(world.ann, "history"))


async def test_runequests_characteristics_are_its_stats(world):
    await make_sample(world, world.ann, "rq")
    card = await world.card(world.ann)
    assert "Stats\nSTR **14**" in card
    assert "Derived" not in card
