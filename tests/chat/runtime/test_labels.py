"""Discord's clients sometimes send a suggestion's label in place of its value."""

from discord import app_commands

from tests.shipped import GAMES

# The other options of the commands whose labels differ from their values.
OTHERS = {
    "setup rule": {"name": "2d6.magic", "value": "default"},
    "sheet import": {"file": ("a.txt", b"Zed\nSTR 1")},
    "npc add": {"name": "Rat"},
    "armoury save": {"name": "Axe"},
    "armoury import": {"file": ("a.txt", b"Spear (damage 2)")},
    "npc bestiary import": {"file": ("a.txt", b"Zed\nSTR 1")},
}


async def test_every_suggestions_label_does_what_its_value_does(world):
    await world.name_gm()
    for game in GAMES.values():
        await world.make(world.gm, f"Hero of {game.key}", game.key, game.declared.sample[1])
    await world.run(world.gm, "macro save", name="sneak", expression="d6")
    await world.run(world.gm, "fight start", characters="Hero of 2d6")

    differing = set()
    for command in world.bot.tree.walk_commands():
        if not isinstance(command, app_commands.Command):
            continue
        name = command.qualified_name
        for option in (each.display_name for each in command.parameters if each.autocomplete):
            others = {key: value for key, value in OTHERS.get(name, {}).items() if key != option}
            typed = {key: value for key, value in others.items() if key != "file"}
            offered = await world.gm.autocomplete(world.channel, name, option, "", **typed)
            for choice in (each for each in offered if each["name"] != each["value"]):
                differing.add((name, option))
                # The first may change what the next two find, as an undo does.
                _, by_label, by_value = [
                    await world.say(world.gm, name, **others, **{option: choice[key]})
                    for key in ("value", "name", "value")
                ]
                assert by_label == by_value, (name, option)
    assert differing >= {("setup rule", "name"), ("setup rule", "value"), ("undo", "change")}


async def test_a_label_in_one_option_serves_the_suggestions_of_the_next(world):
    (rule,) = await world.admin.autocomplete(world.channel, "setup rule", "name", "2d6.magic")
    by_label = await world.suggest(world.admin, "setup rule", "value", name=rule["name"])
    assert "default" in by_label
    assert by_label == await world.suggest(world.admin, "setup rule", "value", name=rule["value"])


async def test_an_option_without_suggestions_is_left_as_typed(world):
    await world.run(world.ann, "fight start")
    assert "Rats ▸ left" in await world.say(world.ann, "fight join", name="Rats ▸ left")
