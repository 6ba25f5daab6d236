"""Cards and trackers at their largest. The simulated Discord refuses one that is over a limit."""

import re

from bench.filling import names
from tests.world import components, labels, text


def tracker(world):
    return next(each for each in reversed(world.channel.history()) if "Join" in labels(each))


async def test_every_entry_of_a_full_sheet_is_on_one_short_page(world):
    skills = names("Skill of note Q", 480)
    lines = ["Name: Tome", "Game: freeform", *(f"{each}: 7" for each in skills)]
    await world.run(world.ann, "sheet import", file=("tome.txt", "\n".join(lines).encode()))
    await world.run(world.ann, "sheet show")
    pages = int(re.search(r"page 1 of (\d+)", text(world.last(world.ann)))[1])
    shown = []
    for number in range(1, pages + 1):
        if number > 1:
            await world.click(world.ann, "Next ▶")
        shown.append(text(world.last(world.ann)))
        assert shown[-1].startswith(f"## Tome\n-# Freeform · page {number} of {pages}\n")
        assert len(shown[-1]) < 1_500
    assert re.findall(r"(Skill of note \w+) \*\*7\*\*", "\n".join(shown)) == list(skills)


async def test_a_card_shows_the_file_that_comes_with_it(world):
    odd = [f"{each} = nothing{at} + 1" for at, each in enumerate(names("Formula number ", 60))]
    lines = ["Name: Tome", "Game: freeform", *odd]
    result = await world.run(world.ann, "sheet import", file=("t.txt", "\n".join(lines).encode()))
    assert "The rest is in the attached file" in text(result)
    assert "## Tome" in text(result)
    assert [each["name"] for each in components(result.response) if "file" in each] == [
        "in-full.md"
    ]


async def test_sixty_fighters_keep_their_health_and_the_turn_is_by_the_buttons(table):
    await table.run(table.gm, "fight start")
    for name in ("Hobgoblin", "Skeleton", "Cultist"):
        await table.make_npc(name, "2d6", "BOD 1", count=20)
        await table.run(table.gm, "npc reveal", character=name)
        await table.run(table.gm, "fight join", characters=name, order="5")
        await table.run(table.gm, "damage", amount="7", character=name)
    await table.run(table.gm, "damage", amount="99", character="Cultist 20")
    shown = text(tracker(table))
    assert len(re.findall(r"· HP \d+/\d+ · ", shown)) == 60
    assert re.findall(r"^-# .*?(\w+ \d+) · ", shown, re.MULTILINE) == ["Cultist 20"]
    assert shown.endswith("**" + re.search(r"▶️ \*\*(.*?)\*\*", shown)[1] + "**'s turn")


async def test_sixty_of_the_longest_names_fit(table):
    name = "*_" * 27 + "x"
    await table.run(table.gm, "fight start")
    for letter in "abc":
        await table.make_npc(letter + name, "2d6", "BOD 1", count=20)
        await table.run(table.gm, "fight join", characters=letter + name, order="5")
    assert text(tracker(table)).count("unhurt") == 60


async def test_a_refused_click_does_not_edit_a_tracker_that_is_up_to_date(table, monkeypatch):
    """An edit shows as one, and could tell that a hidden sheet was touched."""
    await table.make_npc("Ogre", "2d6", "BOD 1")
    await table.run(table.gm, "fight start", characters="Ogre")
    monkeypatch.setattr("bot.chat.runtime.messages.live._shown", {})
    assert (await table.click(table.bob, "Next", tracker(table))).ephemeral
    assert tracker(table).edited_at is None


async def test_a_name_stays_text_and_pings_nobody(table):
    name = f"<@{table.bob.id}> @everyone # *a*"
    await table.make(table.ann, name, "2d6", "AGI 1")
    await table.click(table.ann, "Show everyone")
    card = table.last()
    await table.run(table.ann, "fight start")
    await table.click(table.ann, "Join", tracker(table))
    for message in (card, tracker(table)):
        assert rf"\<@{chr(0x200B)}{table.bob.id}\> @{chr(0x200B)}everyone \# \*a\*" in text(message)
        assert not table.pinged_by(message)
