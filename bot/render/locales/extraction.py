"""Babel's extractors for the words that users read. `babel.cfg` says which files each one reads."""

import ast
import re
import tomllib
from collections.abc import Iterator
from typing import IO, Any, TypeAlias

Found: TypeAlias = Iterator[tuple[int, str | None, str | tuple[str, str], list[str]]]

TEMPLATE_FIRST = frozenset(
    "msg tr term Refusal Missing UnknownName Unable Outdated line say announce title subtitle "
    "action Parameter Words Numeric Pick Who".split()
)
"""Functions and methods whose first argument is a template."""
PLURALS = frozenset(["plural", "tr_plural"])
_WORD_KEYS = re.compile(r"^# words: (.+)$", re.MULTILINE)
_PLACEHOLDER = re.compile(r"\{[^{}]*\}")


def called(call: ast.Call) -> str:
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


def _literals(*nodes: ast.expr) -> list[str]:
    """Those that are strings, looking into both sides of an `a if test else b`."""
    found = []
    for node in nodes:
        if isinstance(node, ast.IfExp):
            found += _literals(node.body, node.orelse)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            found.append(node.value)
    return found


def has_words(template: str) -> bool:
    """A colon counts, since French puts a space before it."""
    bare = _PLACEHOLDER.sub("", template)
    return ": " in bare or any(map(str.isalpha, bare))


def _names_in_action(function: ast.FunctionDef) -> Iterator[str]:
    """An action's own name and its options', which the panel shows as labels."""
    for call in function.decorator_list:
        if isinstance(call, ast.Call) and called(call) == "action":
            given = _literals(*(each.value for each in call.keywords if each.arg == "name"))
            yield from given or [function.name]
            yield from (each.arg for each in (*function.args.args[1:], *function.args.kwonlyargs))


def python(file: IO[bytes], *_: Any, **__: Any) -> Found:
    """Templates, the descriptions of commands and their options, and the names in actions."""
    nodes = [*ast.walk(ast.parse(file.read()))]
    for function in (node for node in nodes if isinstance(node, ast.FunctionDef)):
        for name in _names_in_action(function):
            yield function.lineno, None, name.replace("_", " "), []
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        name, keywords = called(call), {each.arg: each.value for each in call.keywords}
        if name in PLURALS and len(forms := _literals(*call.args[:2])) == 2:
            yield call.lineno, "ngettext", (forms[0], forms[1]), []
        texts = _literals(*call.args[:1]) if name in TEMPLATE_FIRST else []
        if name == "describe":
            texts = _literals(*keywords.values())
        elif name in ("command", "Group") and "description" in keywords:
            texts = _literals(keywords["description"])
        elif name == "context_menu":
            texts = _literals(keywords["name"])
        for text in filter(has_words, texts):
            yield call.lineno, None, text, []


def toml(file: IO[bytes], *_: Any, **__: Any) -> Found:
    """The strings under the keys that a `# words: title, body` comment names, or all for `*`."""
    source = file.read().decode()
    keys = {key.strip() for line in _WORD_KEYS.findall(source) for key in line.split(",")}
    for text in filter(has_words, _strings(tomllib.loads(source), keys, "*" in keys)):
        line = source.count("\n", 0, max(0, source.find(text[:40]))) + 1
        yield line, None, text, []


def _strings(value: object, keys: set[str], wanted: bool) -> Iterator[str]:
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _strings(each, keys, wanted or key in keys)
    elif isinstance(value, list):
        for each in value:
            yield from _strings(each, keys, wanted)
    elif wanted and isinstance(value, str):
        yield value


def markdown(file: IO[bytes], *_: Any, **__: Any) -> Found:
    """A whole page as one message."""
    yield 1, None, file.read().decode(), []
