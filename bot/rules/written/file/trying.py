"""Trying a game out before it is taken in, so that its mistakes are its writer's to see."""

import re

from bot.core.markup import one_line
from bot.core.refusal import Refusal
from bot.dice.notation.parser import parse
from bot.dice.notation.syntax import Name
from bot.dice.rolling.faces import FairFaces
from bot.dice.rolling.roller import Roller
from bot.rules.catalogue import Catalogue
from bot.rules.planning.planner import plan, plan_one
from bot.rules.planning.scope import Scope
from bot.rules.sheetless import stand_in
from bot.rules.tables.rolling import survey
from bot.rules.written.file.faults import at
from bot.rules.written.game import WrittenGame
from bot.rules.written.rolls.pools import dice_of
from bot.sheets.as_typed.belongings import rounds_in
from bot.sheets.changing.validation import check_name
from bot.sheets.character import Character
from bot.sheets.sheet import Sheet

_KEY = re.compile(r"[a-z][a-z0-9]{1,19}")
_TAKEN = ("table", "secret", "blind", "roll", "default", "party")
_SECTIONS = {"stat": "stats", "skill": "skills", "value": "formulas"}


def try_out(game: WrittenGame, others: Catalogue) -> None:
    with at("key"):
        check_key(game.key, others)
    with at("title"):
        check_name(one_line(game.file.title))
    with at("rest"):
        rounds_in(game.file.rest)
    _try_sheet(game, game.character(Sheet(game.title, game.key, id=-1)))
    for name, roll in game.rolls.items():
        for pool, holes in (pool for each in roll.variants.values() for pool in each.pools):
            with at("rolls", name, "dice" if roll.file.dice else "roll"):
                if not holes:
                    dice_of(pool, ())
    tables = game.tables
    for table in tables.values():
        with at("tables", table.name):
            survey([table.name], tables)
    with at("sample", "values"):
        sample = stand_in(game, *game.declared.sample)
    scope = Scope(games=others.with_games(game), game=game, character=sample)
    for name, roll in game.rolls.items():
        with at("rolls", name, *["roll"] * bool(roll.file.roll and not roll.file.dice)):
            _try_roll(f"{game.key} {name}", scope, is_die=roll.file.value_is == "die")
    for place, example in enumerate(game.file.examples):
        with at("examples", place):
            plan(example.type, scope)
    if game.file.order:
        with at("order"):
            plan_one(game.file.order, scope)


def check_key(key: str, others: Catalogue) -> None:
    try:
        is_name = bool(_KEY.fullmatch(key)) and parse(f"{key}+1")[0].left.chain[0].atom == Name(key)
    except (Refusal, IndexError):
        is_name = False
    if not is_name or key in _TAKEN:
        raise Refusal(
            "`key` is the word that starts this game's rolls: 2 to 20 letters and digits, which do "
            "not read as dice or notation. Try `mygame`."
        )
    if key in others.by_key and not others[key].is_written:
        raise Refusal("{key:code} is built in and cannot be replaced. Choose another key.", key=key)


def _try_sheet(game: WrittenGame, blank: Character) -> None:
    for rule, group in game.rules.values.values():
        section = "counters" if blank.is_track(rule.name) else _SECTIONS[group.role]
        with at("sheet", section, rule.name):
            blank.named(rule.name)


def _try_roll(command: str, scope: Scope, *, is_die: bool) -> None:
    """Make a roll with some ordinary values. One must work, or the first's refusal is raised."""
    refusals = []
    roll = scope.games[command.split()[0]].rolls[command.split()[1]]
    first = next((f" {each.name} 2" for each in roll.options.values() if not each.is_switch), "")
    values = ("d8",) if is_die else ("3", "6", "50", "2d6", "3" + first)
    for value in values if roll.takes_value else ("", first):
        try:
            Roller(FairFaces()).roll(plan_one(f"{command} {value}", scope))
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            return
    raise refusals[0]
