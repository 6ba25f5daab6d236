import pytest
from discord import app_commands

from bot.chat.runtime.syncing import sync_if_changed


def probe(least=None, suggests=False):
    @app_commands.command(description="Probe")
    async def probe(interaction, size: app_commands.Range[int, least, 9]):
        pass

    async def sizes(interaction, typed):
        return []

    if suggests:
        probe.autocomplete("size")(sizes)
    return probe


@pytest.mark.parametrize(("change", "syncs"), [({}, 0), ({"least": 0}, 1), ({"suggests": True}, 1)])
async def test_commands_are_synced_only_when_they_differ(world, caplog, change, syncs):
    tree = world.bot.tree
    tree.add_command(probe())
    await sync_if_changed(tree)
    caplog.clear()
    tree.add_command(probe(**change), override=True)
    with caplog.at_level("INFO", "bot.chat.runtime.syncing"):
        await sync_if_changed(tree)
        await sync_if_changed(tree)
    assert caplog.text.count("Synced") == syncs
