"""Writing a game file for a GM who has given only a name, a roll and perhaps a sheet."""

import re
import tomllib
from typing import Any

import tomli_w

from bot.core.markup import tidy_name
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.notation.arguments import wanted
from bot.rules.catalogue import Catalogue
from bot.rules.written.file.faults import Fault
from bot.rules.written.file.reading import checked_game
from bot.rules.written.file.trying import check_key
from bot.rules.written.game import WrittenGame
from bot.sheets.changing.carrying import carried
from bot.sheets.character import WHOLE, Character
from bot.sheets.sheet import FIELD, VALUE

_LONGEST_KEY = 20


def draft_game(
    name: str, roll: str, outcomes: str, like: Character | None, others: Catalogue
) -> WrittenGame:
    title = tidy_name(name)
    if not (wanted(roll) or re.search(r"\bvalue\b", roll, re.IGNORECASE)):
        raise Refusal(
            "Put `$1` where a stat or a bonus goes, as in `d20+$1`, `d100 <= $1` or `($1)d6>=5`."
        )
    file: dict[str, Any] = {"key": _key(title, others), "title": title}
    file |= {"sheet": _sheet(like, others)} if like else {}
    file["rolls"] = {"check": {"roll": roll.strip()} | ({"outcomes": outcomes} if outcomes else {})}
    try:
        return checked_game(tomli_w.dumps(file), others)
    except Fault as fault:
        option = {"title": "name", "sheet": "like"}.get(str(next(iter(fault.path), "")), "roll")
        option = "outcomes" if "outcomes" in fault.path else option
        raise Refusal("In {option:code}: {why}", option=option, why=fault.message) from None


def _key(title: str, others: Catalogue) -> str:
    """The word that starts its rolls: as many whole words of the title as fit."""
    words = re.findall("[a-z0-9]+", name_key(title))
    keys = ["".join(words[:count]) for count in range(len(words), 0, -1)]
    key = next((each for each in keys if len(each) <= _LONGEST_KEY), "".join(words)[:_LONGEST_KEY])
    try:
        check_key(key, others)
    except Refusal:
        raise Refusal(
            "A game's name becomes the word that starts its rolls, and {name:code} cannot. Begin "
            "it with two letters from A to Z, and make it unlike dice or a built-in game.",
            name=title,
        ) from None
    return key


def _sheet(like: Character, others: Catalogue) -> dict[str, Any]:
    """A character's names and formulas, without its numbers. A game file's sheet is copied."""
    if isinstance(like.game, WrittenGame):
        return dict(tomllib.loads(like.game.text).get("sheet", {}))
    who = carried(like.unaffected, others.freeform)
    parts: dict[str, dict[str, Any]] = {"stats": {}, "skills": {}, "formulas": {}, "counters": {}}
    for entry in who.sheet.all(VALUE):
        role, is_number = like.role(entry.name), WHOLE.fullmatch(entry.text)
        if who.is_track(entry.name):
            continue
        # A freeform sheet does not say which values are rolled, so all are but those with dice.
        is_rolled = role == "stat" or not (like.rules.values or who.named(entry.name)[1].dice)
        part = "skills" if role == "skill" else "stats" if is_rolled else "formulas"
        parts[part][entry.name] = 0 if is_number else entry.text
    for name in who.gauges:
        formula = who.formula(name)
        counter = {"max": formula} if formula and not WHOLE.fullmatch(formula) else {}
        parts["counters"][name] = counter | ({"refills": "rest"} if who.rests(name) else {})
    texts = {
        "fields": [entry.name for entry in who.sheet.all(FIELD)],
        "lists": [*who.lists.values()],
    }
    return {key: part for key, part in (texts | parts).items() if part}
