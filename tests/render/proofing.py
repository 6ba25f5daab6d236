"""What a translation must keep of its English, and the room that Discord gives it."""

import ast
import re
from collections import Counter
from functools import cache

from bot.render.locales.extraction import called
from tests.render.extracting import SOURCE

PLACEHOLDER = re.compile(r"\{[^{}]*\}")
TYPED = re.compile(r"```.*?```|`[^`]*`", re.DOTALL)
MESSAGE = 2_000
ROOM = {"button": {0: 80}, "menu": {0: 150}, "Field": {1: 45, 3: 100}, "ask": {1: 45}}
"""By function, and the place of the argument."""


@cache
def rooms():
    """The limit of each label that is written out where it is used."""
    found = {}
    for path in (SOURCE / "chat").rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text())):
            limits = ROOM.get(called(call), {}) if isinstance(call, ast.Call) else {}
            for at in (at for at in limits if at < len(call.args)):
                for each in ast.walk(call.args[at]):
                    if isinstance(each, ast.Constant) and isinstance(each.value, str):
                        found[each.value] = min(limits[at], found.get(each.value, MESSAGE))
    return found


def faults(english, translated, room=None):
    """`english` is every form of the message, since a plural's forms may share their values."""
    own = english[0]
    wanted = {each for form in english for each in PLACEHOLDER.findall(form)}
    kept = set(PLACEHOLDER.findall(translated))
    if kept - wanted or set(PLACEHOLDER.findall(own)) - kept:
        yield f"its placeholders must be {sorted(wanted)}"
    if translated.count("{") != translated.count("}"):
        yield "a brace is not closed"
    if Counter(TYPED.findall(own)) != Counter(TYPED.findall(translated)):
        yield "what is in backticks is typed, and must stay as it is"
    if own.count("**") != translated.count("**"):
        yield "it must have as many ** as the English"
    if [*map(_edges, own.split("\n"))] != [*map(_edges, translated.split("\n"))]:
        yield "its lines must be as many as the English, and start and end alike"
    room = room or rooms().get(own) or max(MESSAGE, 2 * len(own) * (len(own) > MESSAGE))
    if len(translated) > room:
        yield f"it has {len(translated)} letters, and room for {room}"


def _edges(line):
    return re.match(r"(?:-# |- |#+ |> )?", line)[0], line.endswith(" ")
