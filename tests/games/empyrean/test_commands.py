import json
import re

import pytest

from bot.games.empyrean.game import ASPECTS
from tests.world import controls, labels, text


async def add_drives(world, actor, *names, **options):
    for name in names:
        await world.run(actor, "sheet entry", kind="drive", name=name, **options)


async def test_an_evening(world):
    await world.name_gm()
    await world.run(world.ann, "empyrean create", name="Seraphel", drives="Justice, My sister")
    for aspect in ("Adeptness", "Spirit", "Force", "Fortitude"):
        await world.pick(world.ann, aspect)
    await world.click(world.ann, "Create")
    assert "Insight **1** · 2 dice, success 8+, critical 12" in text(world.last())
    assert "Health **3** · Willpower **4**\nMight **1** · Movement **5**" in text(world.last())
    await world.run(world.ann, "item", name="Rapier", properties="damage 1")

    world.dice.load(8, 3)
    assert "**Success**" in await world.say(world.ann, "empyrean test", aspect="Insight")

    await world.make_npc("Ghoul", "empyrean", "Level 2")
    await world.run(world.gm, "fight start", characters="Ghoul", party=True)
    await world.run(world.gm, "empyrean attack", target="Seraphel", character="Ghoul")
    world.dice.load(12, 7, 2, 2, 6, 2, 2)
    await world.click(world.ann, "Finesse")
    await world.click(world.ann, "Apply")
    assert "Health **2/3** bruised" in await world.card(world.ann)

    await world.run(world.gm, "fight next")
    await world.run(world.ann, "empyrean attack", target="Ghoul", style="Finesse", inspire=True)
    await world.restart()
    world.dice.load(10, 6, 6, 2, 2, 7, 2, 2, 2)
    await world.click(world.gm, "Force")
    assert "**2** health levels" in text(world.last())
    await world.click(world.gm, "Apply")
    assert "Ghoul · wounded" in await world.say(world.ann, "fight show")
    await world.run(world.gm, "fight end")

    assert "Willpower **3/4**" in await world.card(world.ann)
    await world.run(world.ann, "heal", amount="1")
    await world.run(world.ann, "rest")
    card = await world.card(world.ann)
    assert "Health **3/3**" in card
    assert "Willpower **4/4**" in card


async def test_creation_goes_back_and_advises_on_spirit(world):
    await world.run(world.ann, "empyrean create", name="Brand")
    for aspect in ("Force", "Fortitude", "Spirit", "Adeptness"):
        await world.pick(world.ann, aspect)
    assert "recommend Spirit" in text(world.last(world.ann))
    await world.click(world.ann, "Back")
    await world.pick(world.ann, "Insight")
    await world.click(world.ann, "Create")
    card = await world.card(world.ann)
    assert "Insight **2**" in card
    assert "Adeptness **1**" in card


@pytest.mark.parametrize(
    ("options", "faces", "shown"),
    [
        ({"dice": 1, "need": 3}, (6, 11, 2, 2), "= **3** successes vs 3 · **Success**"),
        ({"dice": -9}, (5,), "= **0** successes · **Failure**"),
        ({"criticals_only": True}, (10, 11, 6), "= **2** successes · **Success**"),
        ({"criticals_only": True, "need": 3}, (10, 11, 6), "vs 3 · **Failure**"),
        ({}, (1, 1, 6), "= **−1** successes · **Botch**"),
        ({"level": 1}, (7, 8), "= **1** success"),
    ],
)
async def test_a_test(table, options, faces, shown):
    table.dice.load(*faces)
    assert shown in await table.say(table.ann, "empyrean test", aspect="Spirit", **options)


async def test_a_contest_keeps_a_botch_in_the_margin(table):
    await table.run(
        table.ann, "empyrean contest", aspect="Force", opponent="Brand", against="Insight"
    )
    assert "other side's" in text(await table.click(table.ann, "Roll"))
    await table.pick(table.bob, "+1 die")
    table.dice.load(7, 7, 2, 1, 2, 2)
    await table.click(table.bob, "Roll")
    assert "**Seraphel** wins by **3**" in text(table.last())
    assert "⇒" not in text(table.last())


async def test_two_without_sheets_reach_a_stalemate(world):
    assert "`level`" in await world.say(world.ann, "empyrean test", aspect="Force")
    world.dice.load(8, 2, 7, 2)
    options = {"aspect": "Force", "opponent": "Guard", "level": 1, "their_level": 2}
    assert "Stalemate" in await world.say(world.ann, "empyrean contest", **options)


# Brand has Might 3 and throws 4 dice; the target has 2 dice to defend and 2 to soak.
@pytest.mark.parametrize(
    ("rule", "weapon", "faces", "shown"),
    [
        ("capped", "0", (10, 10, 10, 2, 2, 2, 7, 2), "**3** health levels, leaving Thug crippled"),
        ("capped", "1", (10, 10, 10, 2, 2, 2, 7, 2), "**4** health levels, leaving Thug out"),
        ("capped", "0", (10, 6, 2, 2, 2, 2, 7, 2), "**2** health levels"),
        ("capped", "0", (10, 2, 2, 2, 2, 2, 1, 1), "**2** health levels"),
        ("capped", "0", (6, 2, 2, 2, 2, 2, 12, 2), "no harm done"),
        ("capped", "0", (6, 2, 2, 2, 7, 2), "Stalemate"),
        ("capped", "0", (6, 2, 2, 2, 12, 2), "Miss"),
        ("lethal", "1", (10, 6, 2, 2, 2, 2, 7, 2), "**6** health levels"),
    ],
)
async def test_damage(table, rule, weapon, faces, shown):
    await table.run(table.admin, "setup rule", name="empyrean.damage", value=rule)
    table.dice.load(*faces)
    options = {"target": "Thug", "their_values": "2", "weapon": weapon}
    assert shown in await table.say(table.bob, "empyrean attack", **options)


async def test_a_shot_is_dodged_and_soaked_with_the_gear_on_both_sheets(table):
    await table.run(table.ann, "item", name="Bow", properties="damage 1, bonus 1, ranged")
    await table.run(table.ann, "item", name="Axe", properties="damage 5, stowed")
    await table.run(table.bob, "item", name="Mail", properties="armour 1")
    await table.run(table.ann, "empyrean attack", target="Brand")
    assert [user.id for user in table.last().mentions] == [table.bob.id]
    assert labels(table.last()) == ["Dodge", "Cancel"]
    table.dice.load(10, 10, 6, 2, 2, 8, 2, 6, 2, 2, 2)
    await table.click(table.bob, "Dodge")
    assert "margin 4 − soak 1, at most 1 at range + weapon 1" in text(table.last())
    assert "Only the owner" in text(await table.click(table.ann, "Apply", table.last()))
    await table.click(table.bob, "Apply", table.last())
    assert "Health **2/4**" in await table.card(table.bob)
    await table.click(table.bob, "Undo", table.last())
    assert "Health **4/4**" in await table.card(table.bob)


async def test_finesse_and_resolve_need_level_four_and_cost_a_die(table):
    refused = await table.say(table.ann, "empyrean attack", target="Brand", style="Resolve")
    assert "Resolve takes Fortitude 4 or 5" in refused
    await table.run(table.ann, "empyrean attack", target="Brand", style="Finesse")
    assert labels(table.last()) == ["Force", "Resolve", "Cancel"]
    table.dice.load(2, 2, 2, 6, 6)
    await table.click(table.bob, "Resolve")
    assert "3d12 s6 c10" in text(table.last())
    assert "2d12 s6 c11" in text(table.last())

    await table.run(table.admin, "setup rule", name="empyrean.defence", value="dodge")
    await table.run(table.ann, "empyrean attack", target="Brand")
    assert "Dodge" in labels(table.last())
    await table.click(table.ann, "Cancel")
    assert not labels(table.last())


async def test_a_defender_buys_inspiration_only_when_they_roll(table):
    await add_drives(table, table.bob, "Honour", "Home")
    await table.run(table.ann, "empyrean attack", target="Brand")
    await table.pick(table.bob, "Inspiration", "−1 die")
    assert "Willpower" not in text(table.last())
    table.dice.load(2, 2, 2, 6, 6, 6, 6, 6)
    await table.click(table.bob, "Force")
    assert "Brand: Willpower 3 → **2/3**" in text(table.last())


async def test_willpowers_four_uses_cost_one_each_until_it_is_gone(table):
    async def spend(use, **options):
        return await table.say(table.ann, "empyrean willpower", use=use, **options)

    assert "has none" in await spend("inspiration", aspect="Force")
    await add_drives(table, table.ann, "Justice", "Mercy")
    assert "5d12 s7 c12" in await spend("inspiration", aspect="Force")
    assert "Willpower 3 → **2/4**" in await spend("overcome")
    assert "moves up to **5**" in await spend("move")
    reaction = await spend("react", aspect="Insight")
    assert "2d12 s8 c12" in reaction
    assert "**0/4**" in reaction
    refused = await spend("react", aspect="Insight")
    assert "has 0 Willpower" in refused
    assert "d12" not in refused


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"target": "Seraphel"}, "takes two"),
        ({"target": "Brand", "weapon": "Spoon"}, "no item"),
        ({"target": "Thug", "their_values": "Force 3"}, "needs the Fortitude of Thug"),
        ({"target": "Thug", "their_values": "9"}, "1 to 5"),
        ({"target": "Brand", "values": "3", "inspire": True}, "add the Inspiration to `dice`"),
    ],
)
async def test_a_slip_is_refused(table, options, advice):
    refused = await table.run(table.ann, "empyrean attack", **options)
    assert refused.ephemeral
    assert advice in text(refused)


async def test_two_hidden_npcs_with_different_sheets_look_the_same(table):
    await table.make_npc("Wolf", "empyrean", "Level 5")
    await table.make_npc("Bear", "empyrean", "Force 1")
    await add_drives(table, table.gm, "Hunger", character="Wolf")
    seen = []
    for name in ("Wolf", "Bear"):
        await table.run(table.ann, "empyrean attack", target=name)
        message = table.last()
        offered = [(each.get("label"), each.get("options")) for each in controls(message)]
        refusals = [
            text(await table.click(table.ann, "Finesse", message)),
            text(await table.pick(table.ann, "Inspiration", message=message)),
            await table.say(table.ann, "empyrean test", aspect="Force", character=name),
            await table.suggest(table.ann, "empyrean attack", "weapon", character=name),
        ]
        seen.append(json.dumps([text(message), offered, refusals]).replace(name, "It"))
    assert seen[0] == seen[1]


async def test_a_hidden_npc_shows_only_totals_and_a_word(table):
    await table.make_npc("Wolf", "empyrean", "Level 5")
    await table.run(table.gm, "item", name="Fangs", properties="damage 7", character="Wolf")
    await add_drives(table, table.gm, "Hunger", character="Wolf")
    as_wolf = {"character": "Wolf", "inspire": True}
    await table.run(table.gm, "empyrean attack", target="Brand", style="Finesse", **as_wolf)
    table.dice.load(11, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3)
    await table.click(table.bob, "Force")
    assert "Might 3 + weapon 7" in text(await table.click(table.gm, "GM's view"))
    await table.run(table.ann, "empyrean attack", target="Wolf")
    await table.pick(table.gm, "Inspiration")
    assert "default" not in json.dumps(controls(table.last())).replace('"default": false', "")
    table.dice.load(12, 3, 3, 2, 2, 2, 2, 2, 2, 2, 2)
    await table.click(table.gm, "Resolve")
    await table.click(table.gm, "Apply")
    table.dice.fair()
    await table.run(table.gm, "empyrean test", aspect="Spirit", **as_wolf)
    await table.run(table.gm, "empyrean willpower", use="move", character="Wolf")
    await table.run(table.ann, "history")

    everything = "\n".join(text(each) for each in table.channel.history(viewer=table.ann))
    everything = everything[everything.index("attacks") :]
    assert "Wolf: applied" in everything
    secrets = (
        "Fangs",
        "Finesse",
        "Might 3",
        "inspired",
        "Willpower",
        "[2, 2",
        "[11",
        "/5",
        "up to",
    )
    assert [secret for secret in secrets if secret in everything] == []


async def test_rules_give_the_table_of_levels(world):
    shown = await world.say(world.ann, "rules", topic="Aspect levels (Empyrean)")
    assert "Level 4: 3 dice, success 6+, critical 11+" in shown


async def test_a_name_in_use_is_refused_before_any_ranking(table):
    refused = await table.run(table.ann, "empyrean create", name=" seraphel")
    assert "already a character called" in text(refused)
    assert not controls(refused.response)


async def test_a_weapon_with_ranged_0_is_for_melee(table):
    await table.run(table.ann, "item", name="Spear", properties="damage 1, ranged 0")
    assert "attacks **Brand**" in await table.say(table.ann, "empyrean attack", target="Brand")


async def test_the_willpower_of_a_cancelled_attack_can_be_taken_back(table):
    await add_drives(table, table.ann, "Justice")
    await table.run(table.ann, "empyrean attack", target="Brand", inspire=True)
    await table.click(table.ann, "Cancel")
    assert "**Undo** gives the Willpower back" in text(table.last())
    await table.click(table.ann, "Undo")
    assert "Willpower **4/4**" in await table.card(table.ann)


async def test_someone_without_a_sheet_may_be_called_by_an_emoji(table):
    options = {"aspect": "Force", "opponent": "🐺", "their_level": 2}
    assert "against **Someone**" in await table.say(table.ann, "empyrean contest", **options)


async def test_a_use_of_willpower_that_is_a_roll_asks_for_its_aspect(table):
    await table.run(table.ann, "empyrean willpower", use="react", dice=1)
    asked = table.last(table.ann)
    assert "Willpower **4/4**" in await table.card(table.ann)
    await table.click(table.ann, "Insight", asked)
    assert "3d12 s8 c12" in text(table.last())
    assert "Willpower 4 → **3/4**" in text(table.last())


async def test_the_one_line_character_of_help_can_do_everything(world):
    await world.run(world.admin, "setup game", game="empyrean")
    shown = await world.help(world.ann, "Empyrean")
    await world.make(world.ann, *re.search(r"name:(.*) game:(.*) values:(.*)`", shown).groups())
    uses = [("test", {"aspect": each}) for each in ASPECTS]
    uses += [
        ("contest", {"aspect": "Spirit", "opponent": "Guard", "their_level": 2}),
        ("attack", {"target": "Guard", "their_values": "2"}),
        ("attack", {"target": "Guard", "their_values": "2", "style": "Ranged"}),
        ("willpower", {"use": "move"}),
    ]
    for name, options in uses:
        assert not (await world.run(world.ann, f"empyrean {name}", **options)).ephemeral
