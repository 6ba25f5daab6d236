"""Every sentence in the source is a whole literal template, which Babel can extract."""

import ast
import re
from pathlib import Path
from string import Formatter

import pytest

from bot.render.locales.extraction import PLURALS, TEMPLATE_FIRST, called

SOURCE = Path(__file__).parents[2] / "bot"
FILES = sorted(SOURCE.rglob("*.py"))
# What only the host reads stays in English.
FOR_THE_HOST = re.compile(
    r"^(cli/|settings|render/locales/update|chat/(serving|chores|playground)|store/(engine|upkeep))"
)
DECLARATIONS = {"action", "Parameter", "Words", "Numeric", "Pick", "Who", "term"}
NOT_VALUES = {"about", "otherwise", "gm_only"}
# Calls whose strings are no sentences, or are extracted by other means.
NO_SENTENCES = {"compile", "fullmatch", "sub", "search", "split", "describe", "command", "Group"}
NO_SENTENCES |= {"debug", "info", "warning", "error", "exception", "RuntimeError", "ValueError"}
SENTENCE = re.compile(r"\b[A-Za-z]+ [a-z]{2,} [a-z]+\b")
SQL = re.compile(r"\b(SELECT|INSERT|UPDATE|DELETE|WHERE|FROM|AND|ORDER BY)\b")

each_file = pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(SOURCE)))


def is_for_the_host(path):
    return FOR_THE_HOST.match(path.relative_to(SOURCE).as_posix())


def forms(node):
    return forms(node.body) + forms(node.orelse) if isinstance(node, ast.IfExp) else [node]


def templates_of(call):
    count = 2 if called(call) in PLURALS else called(call) in TEMPLATE_FIRST
    return [form for argument in call.args[:count] for form in forms(argument)]


def is_glued(node):
    is_method = isinstance(node, ast.Call) and called(node) in ("format", "join")
    return is_method or isinstance(node, ast.JoinedStr | ast.BinOp)


def faults_in(call):
    given = {each.arg for each in call.keywords} - NOT_VALUES
    given |= {"count"} if called(call) in PLURALS else set()
    for template in templates_of(call):
        if is_glued(template):
            yield "is glued together"
        elif isinstance(template, ast.Constant) and called(call) not in DECLARATIONS:
            if not given:
                wanted = set(re.findall(r"\{(\w*)(?::[\w+% ]+)?\}", str(template.value)))
            else:
                wanted = {name for _, name, _, _ in Formatter().parse(template.value)} - {None}
            if None not in given and not wanted <= given:
                yield f"lacks {sorted(wanted - given)}"
    if called(call) == "Message":
        yield "makes a message that cannot be extracted"


@each_file
def test_templates_are_whole_and_have_their_values(path):
    calls = [node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Call)]
    if is_for_the_host(path) or path.name in ("message.py", "lines.py"):
        calls = []
    assert not [f"line {call.lineno} {fault}" for call in calls for fault in faults_in(call)]


def loose_sentences(node):
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        if SENTENCE.search(node.value) and not SQL.search(node.value):
            yield f"line {node.lineno}: {node.value[:50]}"
        return
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    is_call = isinstance(node, ast.Call)
    if is_docstring or isinstance(node, ast.Assert) or (is_call and called(node) in NO_SENTENCES):
        return
    extracted = (
        node.args[: 2 if called(node) in PLURALS else called(node) in TEMPLATE_FIRST]
        if is_call
        else []
    )
    for child in ast.iter_child_nodes(node):
        if child not in extracted:
            yield from loose_sentences(child)


@each_file
def test_no_sentence_stands_outside_a_template(path):
    assert is_for_the_host(path) or not list(loose_sentences(ast.parse(path.read_text())))
