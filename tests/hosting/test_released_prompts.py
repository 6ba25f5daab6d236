"""Each release's commands keep their options, and its waiting prompts can still be answered.

`write_waiting.py` records them by running that release's own tests.
"""

import gzip
import json
from pathlib import Path

import pytest

from bot.core.refusal import Refusal
from bot.play.context import Caller
from bot.play.procedures import procedure_view, runner
from bot.render.text.procedures import play_text
from bot.rules.procedures.lines import Answer
from bot.rules.procedures.scene import restore_step
from tests.hosting.test_releases import assert_nothing_lost

RECORDED = [
    json.loads(gzip.decompress(path.read_bytes()))
    for path in sorted((Path(__file__).parent / "releases").glob("*.waiting.gz"))
]
WAITING = [(kind, each) for release in RECORDED for kind, each in release["waiting"].items()]


async def assert_still_offered(world, old, new, path):
    """Whatever could be typed still can, and what was suggested still is."""
    for key in ("type", "min_value", "max_value", "min_length", "max_length"):
        assert old.get(key) == new.get(key), (path, key)
    assert old.get("required") or not new.get("required"), path
    assert new.get("autocomplete") or not old.get("autocomplete"), path
    values = [{choice["value"] for choice in each.get("choices", ())} for each in (old, new)]
    if new.get("autocomplete"):
        command, _, option = path.rpartition(" ")
        for value in values[0]:
            values[1].update(await world.suggest(world.admin, command, option, value))
    assert values[0] <= values[1], path
    before, now = ({o["name"]: o for o in each.get("options", ())} for each in (old, new))
    assert not [name for name in now if name not in before and now[name].get("required")], path
    for name, option in before.items():
        assert name in now, (path, name)
        await assert_still_offered(world, option, now[name], f"{path} {name}")


async def test_every_released_command_keeps_its_options(world):
    tree = world.bot.tree
    now = {each.name: each.to_dict(tree) for each in tree.get_commands()}
    for release in RECORDED:
        for command in release["commands"]:
            await assert_still_offered(world, command, now[command["name"]], command["name"])


async def put_back(world, recorded):
    async with world.bot.services.database.write(world.guild.id) as writer:
        for table in ("sheets", "plays", "settings"):
            await writer.execute(f"DELETE FROM {table}")
        await writer.many(
            "INSERT INTO sheets (guild, home, id, owner, name, name_key, game, npc, hidden, "
            "deleted, entries) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [(world.guild.id, world.channel.id, *row) for row in recorded["sheets"]],
        )
        await writer.many(
            "INSERT OR REPLACE INTO settings VALUES (?, 0, ?, ?)",
            [(world.guild.id, *row) for row in recorded["settings"]],
        )
        sql = "INSERT INTO plays VALUES (1, :guild, 0, 0, :data)"
        await writer.execute(sql, data=json.dumps(recorded["play"]))


@pytest.mark.parametrize("recorded", [each for _, each in WAITING], ids=[k for k, _ in WAITING])
async def test_every_kind_of_waiting_prompt_can_be_answered(world, recorded):
    await world.name_gm()
    step, prompt = recorded["play"]["step"], recorded["play"]["prompt"]
    assert_nothing_lost(step, restore_step(step))
    answers = [Answer(each["key"]) for each in prompt.get("buttons", ())]
    answers += [
        Answer(menu["key"], tuple(each["key"] for each in menu["options"][: menu.get("least", 1)]))
        for menu in prompt.get("menus", ())
    ]
    place = world.guild.id, world.channel.id, world.channel.id
    taken = 0
    for answer in answers:
        await put_back(world, recorded)
        context = await world.bot.services.context_for(Caller(*place, world.gm.id, "gm", 1))
        try:
            played = await runner.answer(context, 1, recorded["play"].get("turn", 0), answer)
        except Refusal:
            continue
        taken += 1
        text, _ = play_text(await procedure_view.view(context, played.play, public=False))
        assert "{" not in text
    assert taken
