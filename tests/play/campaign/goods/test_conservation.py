"""Nothing is made or lost by any run of gifts, spending, undos and redos."""

import json
import random
from collections import Counter

import pytest

from tests.hosting.stored import query

THINGS = ("Gold", "Torch", "Sword")
STEPS = 90


def held(entry):
    return int(entry["text"]) if entry["kind"] == "value" else entry.get("amount", 0)


def totals(world):
    """Of each thing over every sheet, read from the file. No pile may be below 0."""
    found = Counter()
    for (entries,) in query(world.database, "SELECT entries FROM sheets"):
        for entry in json.loads(entries):
            if (name := entry["name"].split(" (")[0]) in THINGS:
                assert held(entry) >= 0
                found[name, entry.get("data", {}).get("damage")] += held(entry)
    return found


def last_deed(world):
    return query(world.database, "SELECT max(id) FROM deeds")[0][0]


@pytest.mark.parametrize("seed", range(4))
async def test_only_loot_and_spending_change_the_totals(table, seed):
    await table.make(table.admin, "Wren", "freeform")
    await table.run(table.admin, "item", name="Sword", properties="damage 1")
    chance, outcomes = random.Random(seed), Counter()
    owners = {"Raven": table.ann, "Brand": table.bob, "Wren": table.admin, "stash": table.bob}
    gold, torch = ("Gold", None), ("Torch", None)
    switches = []
    """Each deed or undo that can be reversed, with what reversing it must do to the totals."""

    for _ in range(STEPS):
        before, latest = totals(table), last_deed(table)
        source, amount = chance.choice([*owners]), chance.randint(1, 9)
        to = chance.choice([*owners, "party"])
        kind = chance.choice(["give"] * 4 + ["switch"] * 4 + ["spend", "loot", "drop"])
        expected = {}
        if kind == "give":
            what = chance.choice([f"{amount} gold", "torch", "sword", "all gold", "2 gold, torch"])
            shown = await table.say(owners[source], "give", what=what, to=to, character=source)
        elif kind == "loot":
            expected = {gold: amount}
            shown = await table.say(table.gm, "give", what=f"{amount} gold", to=to)
        elif kind == "spend":
            expected = {gold: -amount}
            options = {"name": "Gold", "change": f"-{amount}", "character": source}
            shown = await table.say(owners[source], "track", **options)
        elif kind == "drop":
            # It destroys however many there are, and is never undone here.
            shown = await table.say(table.gm, "item", name="Torch", count="0", character=source)
            expected = {torch: totals(table)[torch] - before[torch]}
        elif switches:
            deed, expected = chance.choice(switches[-6:])
            shown = await table.say(table.gm, "undo", change=f"#{deed}")
        else:
            continue
        happened = last_deed(table) != latest
        outcomes[kind, happened] += 1
        outcomes["named"] += "in the way" in shown
        outcomes["redone"] += "Done again" in shown
        before.update(expected if happened else {})
        assert +totals(table) == +before, shown
        if happened and kind != "drop":
            switches.append((last_deed(table), {key: -by for key, by in expected.items()}))
    assert all(outcomes[each] for each in (("give", True), ("switch", True), "named", "redone"))
