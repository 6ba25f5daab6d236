"""Nothing that a game file says is run, formatted, linked or allowed to ping, wherever it shows."""

import csv
import io
import re

import tomli_w

from tests.play.games.support import bring
from tests.play.tables.support import file_of
from tests.shipped import GAMES
from tests.walking import Walker
from tests.world import controls, labels, text

TRAP = "=__x__ <@&1> {a} ://e.co $^$ `"
# Outside a code span, any of these shows that a part of the trap was not escaped.
SPRUNG = re.compile(r"(?<!\\)__x|(?<!\\)<@&1|(?<!\\)://e|e\.co")
LAST = ("sheet delete", "sheet give", "sheet move", "game remove", "undo", "setup", "privacy")


def trap(what):
    return f"{TRAP}{what}"


FILE = {
    "key": "trap",
    "title": trap("title"),
    "credit": trap("credit"),
    "order": f"trap 1 # {TRAP}",
    "sample": {"name": trap("who"), "values": f'Grit 2, "Hail {TRAP}" 1'},
    "examples": [{"type": f"trap 1 # {TRAP}", "does": trap("does")}],
    "sheet": {
        "stats": {trap("stat"): 1, "Grit": 1},
        "skills": {trap("skill"): 1},
        "formulas": {trap("formula"): "Grit+1"},
        "fields": [trap("field")],
        "lists": [trap("list")],
        "items": {trap("item"): "whole"},
        "health": trap("hp"),
        "counters": {trap("hp"): {"max": 9, "refills": "rest"}},
    },
    "symbols": {"sign": "__x<@&1"},
    "dice": {"odd": ["1 sign", "1 __x__ <@&1>", "1 sign"]},
    "rolls": {
        "test": {
            "about": trap("about"),
            "value": 0,
            "dice": {trap("pool"): "3d{odd}", "more": "d6"},
            "total": f'dice + value + "{trap("formula")}"',
            "target": 1,
            "degrees": [
                {"failure": trap("lose"), "when": "total > 8"},
                {"success": trap("win"), "times": 2},
            ],
            "flags": [{"flag": trap("flag"), "times": 2}],
            "follow_ups": {
                "again": {"label": trap("label"), "reroll": ["more"], "cost": {trap("hp"): 1}}
            },
        }
    },
    "tables": {"e.co {a} __x__": [trap("row")]},
    "pages": {trap("page"): f"{TRAP}\n# {TRAP}"},
}


def sprung(message):
    shown = re.sub(r"(?<!\\)`[^`\n]*`", "", text(message))
    return [line for line in shown.splitlines() if SPRUNG.search(line)]


class WaryWalker(Walker):
    async def _read(self, message):
        self.seen.append(text(message))
        assert not sprung(message)


async def test_a_files_words_stay_words(world):
    await world.name_gm()
    await bring(world, tomli_w.dumps(FILE), world.gm)
    await world.run(world.admin, "setup game", game="trap")
    await world.make(world.gm, "Ida", "trap", "Grit 2")
    await world.make(world.ann, "Raven", "trap", "Grit 1")
    await world.make_npc("Ogre", "trap", "Grit 3")
    (kind,) = set(await world.suggest(world.gm, "sheet entry", "kind")) - {"spell"}
    for command, options in (
        ("sheet entry", {"kind": kind, "name": "Vow"}),
        ("roll", {"expression": "grit"}),
        ("roll", {"expression": "3x grit vs 4"}),
        ("roll", {"expression": f'"{trap("stat")}" vs trap 2'}),
        ("roll", {"expression": "grit", "character": "Ogre"}),
        ("odds", {"expression": "grit"}),
        ("odds", {"expression": "grit", "compare": "trap 3"}),
        ("ask", {"roll": "grit"}),
        ("contest", {"roll": "grit", "opponent": "Ogre"}),
        ("fight start", {"characters": "Ida, Ogre"}),
        ("damage", {"amount": "2"}),
        ("rules", {"topic": "page"}),
        ("table roll", {"name": "e.co {a} __x__"}),
        ("sheet new", {"name": "Led"}),
    ):
        said = await world.run(world.gm, command, **options)
        assert not sprung(said), command
    await world.gm.send(world.channel, "[[grit]]")

    walker = WaryWalker(world, world.gm, world.channel, "Ida", ["Ogre"], world.ann)
    for label in ("Roll", trap("label")):
        message = next(it for it in world.channel.history() if label in labels(it))
        await world.click(world.gm, label, message)
    await walker.walk(lambda name: name.split()[0] not in GAMES and not name.startswith(LAST))
    seen = "\n".join(walker.seen)
    for what in ("title", "credit", "does", "stat", "hp", "win", "flag", "page", "row"):
        assert f"\\`{what}" in seen.lower(), what

    history = (await world.run(world.gm, "history")).response
    export = next(it for it in controls(history) if it["custom_id"].startswith("history_export"))
    for result in (
        await world.gm.click(history, custom_id=export["custom_id"]),
        await world.run(world.gm, "sheet export", format="csv", character="Ida"),
    ):
        rows = csv.reader(io.StringIO((await file_of(result)).decode("utf-8-sig")))
        assert not [cell for row in rows for cell in row if cell.startswith("=")]
