"""In a language that has no Latin letters, whatever English is left has bypassed a message."""

import json
import re
import sqlite3
import tomllib
from contextlib import closing
from gettext import NullTranslations
from importlib import import_module

import pytest
from discord import app_commands

from bot.chat.runtime.messages.replies import LABEL_MARK
from bot.render.text.changes import entry_text
from bot.render.wording import speaking
from bot.sheets.sheet import Entry
from tests.chat.test_every_command import plant
from tests.render.extracting import SOURCE, templates
from tests.sampling import use
from tests.shipped import GAMES
from tests.walking import TYPED, Walker
from tests.world import controls, text

KEPT = re.compile(r"(\{[^{}]*\}|```.*?```|`[^`]*`)", re.DOTALL)
NO_WORDS = re.compile(r"```.*?```|`[^`]*`|<[^<>]*>|https://discord\.com/[/\w@]+", re.DOTALL)
WORD = re.compile(r"[A-Za-z]{3,}")
NOTATION = {"avg", "min", "max", "https"}


class Pseudo(NullTranslations):
    """Translates only what Babel has extracted."""

    def gettext(self, message):
        if message not in templates():
            return message
        parts = KEPT.split(message)
        parts[::2] = [re.sub("[A-Za-z]", "ж", part) for part in parts[::2]]
        return "".join(parts)

    def ngettext(self, one, many, count):
        return self.gettext(one if count == 1 else many)


PSEUDO = Pseudo()


class Reader(Walker):
    """Keeps what a user reads, apart from files, and values that are offered to be typed."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.read = set()

    async def _read(self, message):
        self.read.add(text(message))
        for control in controls(message):
            for each in (control, *control.get("options", ())):
                self.read |= {
                    each.get(key) or "" for key in ("label", "placeholder", "description")
                }

    async def _take(self, result):
        await super()._take(result)
        shown = re.findall(
            r'"(?:label|placeholder)": "(.*?)"', json.dumps(result.modal, ensure_ascii=False)
        )
        self.read |= set(shown)

    def explanations(self):
        offered = (json.loads(each) for each in self.seen if each.startswith('[{"name"'))
        return {choice["name"].partition(LABEL_MARK)[2] for each in offered for choice in each}


def data_of(value):
    """The names in a game's data: its keys and strings, apart from its sentences."""
    if isinstance(value, dict):
        return [*value, *data_of(list(value.values()))]
    if isinstance(value, list):
        return [each for item in value for each in data_of(item)]
    is_name = isinstance(value, str) and (value not in templates() or len(value.split()) < 3)
    return [value] if is_name and len(value.split()) < 6 else []


def names_in_play(world, game, samples):
    """Words that are data: the games' own names, what is on the sheets, and what was typed."""
    names = [*world.users, "Brand Raven Newcomer", *TYPED.values(), str(samples)]
    names += [f"{each.key} {each.title} {' '.join(each.house_rules)}" for each in GAMES.values()]
    names += game.declared.sample
    for path in SOURCE.glob("games/**/*.toml"):
        names += data_of(tomllib.loads(path.read_text()))
    with closing(sqlite3.connect(world.database)) as database:
        rows = database.execute(
            "SELECT name || entries FROM sheets UNION SELECT data FROM revisions "
            "UNION SELECT value FROM tables_and_decks, json_tree(data) WHERE key = 'text'"
        )
        names += [re.sub(r'"(kind|is)":"\w+"|"(\w+)":(?=[{\[])', "", row) for (row,) in rows]
    return {word.lower() for name in names for word in WORD.findall(name)} | NOTATION


DRAWS = [
    use("table roll", name="Brand", count=9),
    use("deck draw", name="Brand", count=40),
    use("deck draw", name="Brand", count=38, to="gm"),
    use("deck show", name="Brand"),
    use("deck shuffle", name="Brand"),
]
FOLDERS = {"2d6": "twod6"}


def samples_of(game):
    return (
        import_module(f"tests.games.{FOLDERS.get(game.key, game.key)}.samples").SAMPLES
        if game.actions
        else []
    )


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
async def test_everything_that_a_user_reads_can_be_translated(world, game, monkeypatch):
    await plant(world, game)
    await world.make(world.gm, "Brand", game.key, game.declared.sample[1])
    monkeypatch.setattr("bot.chat.runtime.readers.translations", lambda _: PSEUDO)
    channel = world.guild.create_text_channel("in-another-language")
    await world.run(world.gm, "sheet use", character="Brand", channel=channel)
    reader = Reader(world, world.gm, channel, "Brand", ["Ogre", "Raven"], world.ann)
    await world.run(world.gm, "table add", name="Brand", rows="1 Ogre; 2 [[d6]] Raven")
    await world.run(world.gm, "deck new", name="Brand", kind="tarot")
    for command, options, _ in (*samples_of(game), *DRAWS):
        await reader._take(await world.run(world.gm, command, channel=channel, **options))
        await reader._click_around(4)
    await reader.walk(
        lambda name: name.split()[0] in {game.key} or name.split()[0] not in GAMES,
        skip=["privacy delete"],
    )

    known = names_in_play(world, game, samples_of(game))
    lines = {
        line
        for each in reader.read | reader.explanations()
        for line in NO_WORDS.sub("", each).splitlines()
    }
    assert sum("ж" in line for line in lines) > 100
    english = [line for line in lines if {w.lower() for w in WORD.findall(line)} - known]
    assert not english, "\n".join(sorted(english))


@pytest.mark.parametrize(
    ("entry", "left"),
    [
        (Entry("disease", "Shakes", data={"takes": "DEX", "form": "acute"}), ["Shakes", "DEX"]),
        (Entry("wound", "Wound 2", 7, data={"major": "", "at": "tail"}), ["tail"]),
        (Entry("injury", "Needs First Aid 1"), []),
        (Entry("item", "Wound 2", 1, data={"form": "acute"}), ["Wound", "form", "acute"]),
    ],
)
def test_what_a_game_writes_on_a_sheet_is_translated_and_what_a_user_writes_is_not(entry, left):
    with speaking(PSEUDO):
        assert re.findall("[A-Za-z]+", entry_text(entry)) == left


async def test_every_description_of_a_command_is_extracted(world):
    described = set()
    for command in world.bot.tree.walk_commands():
        described.add(command.description)
        if isinstance(command, app_commands.Command):
            described |= {each.description for each in command.parameters}
    assert len(described) > 200
    assert not described - templates()
