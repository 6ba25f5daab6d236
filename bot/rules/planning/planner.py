"""From text to checks: parse, write out macros, choose the game, bind names, lower."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from weakref import ref

from msgspec.structs import replace

from bot.core import spoken
from bot.core.message import msg
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice import limits
from bot.dice.memo import BYTES_A_LETTER, by_check
from bot.dice.notation.as_typed.comments import not_a_comment, vet_comment
from bot.dice.notation.as_typed.habits import with_plain_sign
from bot.dice.notation.as_typed.plain import shadow
from bot.dice.notation.macros import Expansion, Macro
from bot.dice.notation.parser import checked, parse
from bot.dice.notation.syntax import Link, Name, RollSyntax, SideSyntax
from bot.dice.tree import Check, Comparison, Number, Rounding, Side
from bot.rules.catalogue import Catalogue
from bot.rules.game import Game, Lowered
from bot.rules.planning.binding import UnknownName
from bot.rules.planning.comments import (
    mistaken_name,
    refuse_exertion,
    with_difficulty_read,
)
from bot.rules.planning.names import HouseRules
from bot.rules.planning.options import (
    require_total,
    split_options,
    with_options,
    with_outcomes,
    with_own_options,
)
from bot.rules.planning.scope import Scope
from bot.rules.planning.sides import lower_side
from bot.rules.planning.written_habits import mistaken_option, no_target, vet_plain_dice, vet_target
from bot.sheets.sheet import Entry

# How a fractional target rounds so that whole totals compare as they would with the fraction.
_TARGET_ROUNDING: dict[Comparison, Rounding] = {">=": "up", "<": "up"}


def plan(text: str, scope: Scope) -> tuple[Check, ...]:
    """The checks that a text asks for, a repeated one as many times."""
    if not (scope.character and scope.is_sheet_alone):
        return _planned(text, scope)
    # A changed sheet is a new character. The key holds it weakly, since it is not weighed.
    key = text, scope.game, scope.house, ref(scope.character)
    if checks := scope.games.plans.get(key):
        return checks
    checks = _planned(text, scope)
    # A name may stand for a long formula, so the checks are weighed too.
    size = (
        BYTES_A_LETTER * len(text)
        + 8 * len(checks)
        + sum(by_check(each)[0] for each in set(checks))
    )
    return scope.games.plans.keep(key, checks, size)


def _planned(text: str, scope: Scope) -> tuple[Check, ...]:
    if scope.has_names:
        rolls = scope.parse(text)
        if any(map(scope.bears_on, rolls)):
            return _checks(_written_out(rolls, scope), scope)
    return plan_plain(text, scope.games, scope.game, scope.house)


def plan_plain(
    text: str, games: Catalogue, game: Game | None = None, house: HouseRules = ()
) -> tuple[Check, ...]:
    """Plan a text with no sheet or macros."""
    key = text, game, house
    if checks := games.plans.get(key):
        return checks
    scope, typed = Scope(games=games, game=game, house=house), checked(text)
    plain = shadow(typed)
    if spoken.may_be_in(plain):
        typed, plain = scope.in_our_words(typed, plain)
    checks = _checks(parse(typed, (), scope.known_in(plain), plain), scope)
    return games.plans.keep(key, checks, BYTES_A_LETTER * len(text) + 8 * len(checks))


def plan_one(text: str, scope: Scope, target: str = "") -> Check:
    """Plan exactly one roll. `target` is what would follow `vs`, if it is given apart."""
    check, *more = plan(text, scope)
    if more:
        raise Refusal("{text:code} is several rolls, and one is needed here.", text=text)
    if not target:
        return check
    if check.right and not check.implied:
        raise Refusal("{text:code} has a target already. Give only one.", text=text)
    roll = _written_out(scope.parse(text), scope)[0]
    aim, *more_aims = _written_out(scope.parse(f"d1 vs {target}"), scope)
    if more_aims:
        raise Refusal("{text:code} is several rolls, and one is needed here.", text=target)
    return _check(replace(roll, right=aim.right, comparison=aim.comparison, words=aim.words), scope)


def plan_syntax(roll: RollSyntax, scope: Scope, using: str = "") -> Check:
    """Plan a roll that an action has built. Its names are the sheet's own, never macros."""
    return _check(roll, scope, using)


def plan_amount(text: str, scope: Scope) -> Check:
    """Plan a quantity, such as damage: names are only their values, and nothing is judged."""
    roll, *more = _written_out(scope.parse(text), scope)
    if more or roll.right or roll.repeat != 1 or roll.outcomes:
        raise Refusal(
            "{text:code} is not an amount. Give a number or one roll, such as `2d6+1`.", text=text
        )
    side = lower_side(roll.left, scope, None, "amount")[0].side
    side = replace(side, mishap=None, levels=())
    side = side if side.scheme else with_options(side, roll.left.options, ">=")
    return Check(side, comment=_comment(roll, side, scope))


def made_by(check: Check, sheet: int) -> Check:
    """Count the roll as that sheet's, by putting it first among those that were read."""
    read = check.left.sheets
    if read[:1] == (sheet,):
        return check
    return replace(check, left=replace(check.left, sheets=tuple(dict.fromkeys([sheet, *read]))))


def opposed(left: Side, right: Side, comment: str = "") -> Check:
    if left.pool != right.pool:
        raise Refusal("A pool can be set against another pool or a number, not against other dice.")
    if left.is_scored != right.is_scored:
        scored = left if left.is_scored else right
        raise Refusal(
            "{roll:code} can only be set against another roll of its game.", roll=scored.reading
        )
    return Check(left, right, contest=True, comment=comment)


def _written_out(rolls: Sequence[RollSyntax], scope: Scope) -> Sequence[RollSyntax]:
    if not scope.has_macros:
        return rolls
    sides = [side for roll in rolls for side in (roll.left, roll.right) if side]
    if not any(scope.macro_entry(name) for side in sides for name in side.names):
        return rolls
    rolled = {name for roll in rolls for name in roll.left.names}

    def macro(name: Name) -> Macro | None:
        is_target = (
            scope.dictated and name not in rolled and name_key(name.text) not in scope.macros
        )
        if is_target and any(game.knows_target(name) for game in scope.games.coded):
            return None
        return scope.macro(name)

    expansion = Expansion(macro)
    return [each for roll in rolls for each in expansion.rolls(roll)]


def macros_used(texts: Iterable[str], scope: Scope) -> dict[str, Entry]:
    """The writer's macros that the texts draw on, by the key typed, to be kept with the texts."""
    scope = replace(scope, character=None)
    used: dict[str, Entry] = {}
    unread = list(texts) if scope.macros else []
    while unread:
        with suppress(Refusal):  # Planning will say what is wrong, if anything is with a sheet.
            for roll in scope.parse(unread.pop()):
                for name in roll.left.names + (roll.right.names if roll.right else ()):
                    key = name_key(name.text)
                    if key not in used and (entry := scope.macro_entry(name)):
                        used[key] = entry
                        unread.append(scope.text_of(entry, name))
    return used


def _checks(rolls: Sequence[RollSyntax], scope: Scope) -> tuple[Check, ...]:
    checks: tuple[Check, ...] = ()
    dice = 0
    for roll in rolls:
        if len(checks) + roll.repeat > limits.MAX_ROLLS:
            raise limits.too_many_rolls()
        check = _check(roll, scope)
        if roll.repeat != 1 and not (roll.repeat and check.left.dice):
            raise Refusal("`x` repeats a roll of dice, as in `3x d20`. To multiply, use `*`.")
        for side in (check.left, check.right):
            if side and side.dice:
                # A second chance counts now, or only the rolls that failed would be refused.
                again = 2 if side.second_chance and check.right else 1
                dice += side.dice * roll.repeat * again * (2 if side.twice else 1)
        if dice > limits.MAX_DICE:
            raise limits.too_many_dice()
        checks += (check,) * roll.repeat
    return checks


def _check(roll: RollSyntax, scope: Scope, using: str = "") -> Check:
    if roll.outcomes:
        return with_outcomes(_check(replace(roll, outcomes=""), scope, using), roll.outcomes)
    if roll.right and (roll.right.settings or roll.right.options):
        roll = with_own_options(roll)
    if roll.doubt:
        raise Refusal(roll.doubt.question).retyped(roll.doubt.typed, *roll.doubt.readings)
    if roll.words:
        roll = with_difficulty_read(roll, scope)
    difficulty = _difficulty(roll.right, scope) if roll.right and roll.right.names else None
    lowered, game, binding = lower_side(
        roll.left, scope, difficulty[0] if difficulty else None, "check", using, bool(roll.right)
    )
    left, options = lowered.side, roll.left.options
    if lowered.roll:
        return _written_check(roll, lowered, game, scope)
    if game.is_written:
        vet_plain_dice(roll, left, game)
    if left.reading.startswith("-d"):
        left = replace(left, reading=with_plain_sign(left.reading))
    if len(binding.dice) == 1 and left.dice == 2:
        owner = scope.games.by_omen_dice.get(f"2{binding.dice[0].suffix}")
        if owner and owner.declared.omens and (roll.right or owner is game):
            left = replace(left, omens=owner.declared.omens.omens)
    if roll.words and lowered.abilities:
        refuse_exertion(roll.words, game, lowered.abilities[0][0])
    comment = _comment(roll, left, scope) if roll.words else roll.remark
    if roll.words and left.sheets and not left.dice and not roll.left.marks:
        raise not_a_comment(roll.words, msg("{roll:code} alone rolls no dice.", roll=left.reading))
    comparison = roll.comparison or ">="

    if roll.right is None:
        left = with_options(left, options, comparison) if options else left
        if lowered.usual_target is None:
            return Check(left, comment=comment)
        return Check(left, _fixed(lowered.usual_target), implied=True, comment=comment)

    require_total(left)
    if comparison[0] != ">":
        left = replace(left, mishap=None, levels=())
    if difficulty:
        target = game.named_target(difficulty[1], left, binding)
        left = with_options(left, options + roll.right.options, comparison)
        right = replace(_fixed(target.value), reading=target.reading)
        return Check(left, right, comparison, difficulty=target.difficulty, comment=comment)

    right = _target(roll.right, scope)
    if roll.comparison and right.pools and not roll.right.invocation:
        # `d100 <= spot hidden` is against the skill's number, not against a roll of it.
        right = lower_side(roll.right, scope, None, "amount")[0].side
    if left.sheets and not (left.dice or right.dice) and game is scope.games.freeform:
        raise Refusal(
            "{roll:code} is a number, so nothing would be rolled. Add dice, as in {example:code}, "
            "or have the GM say once how this game rolls with `/game new`.",
            roll=left.reading,
            example=f"d20+{left.reading}",
        )
    if options or roll.right.options:
        theirs, mine = split_options(options, () if right.scheme else roll.right.options, right)
        left, right = with_options(left, mine, comparison), with_options(right, theirs, ">=")
    if (right.dice or right.pool) and roll.comparison is None:
        return opposed(left, right, comment)
    if not right.dice and game.rounding == "down":
        right = replace(right, rounding=_TARGET_ROUNDING.get(comparison, "down"))
    return Check(left, right, comparison, comment=comment)


def _written_check(roll: RollSyntax, lowered: Lowered, game: Game, scope: Scope) -> Check:
    """Set a written game's roll against its target or opponent."""
    left, written = lowered.side, lowered.roll
    assert written
    if roll.words and (advice := mistaken_option(roll.words, game, written)):
        raise not_a_comment(roll.words, advice)
    comment = _comment(roll, left, scope) if roll.words else roll.remark
    comparison = written.comparison
    if roll.right is None:
        target = None if lowered.usual_target is None else _fixed(lowered.usual_target)
        return Check(left, target, comparison, implied=target is not None, comment=comment)
    try:
        right = _as_target(roll.right, scope)
    except UnknownName as unknown:
        raise unknown if written.takes_target else no_target(left, written) from None
    if right.dice and roll.comparison is None:
        right = right if right.scheme else with_options(right, roll.right.options, ">=")
        return opposed(left, right, comment)
    if not written.takes_target:
        raise no_target(left, written)
    if right.dice or roll.comparison not in (None, comparison):
        raise Refusal(
            "{roll:code} has its own way of meeting a target. Write `vs` and a number.",
            roll=left.reading,
        )
    vet_target(right, written)
    right = replace(right, rounding=_TARGET_ROUNDING.get(comparison, "down"))
    return Check(left, right, comparison, comment=comment)


def _target(syntax: SideSyntax, scope: Scope) -> Side:
    """Lower what follows `vs`. The refusal of a lone unknown word lists the difficulties."""
    try:
        return _as_target(syntax, scope)
    except UnknownName as unknown:
        if len(syntax.chain) == 1 and (names := list(scope.games.target_names)):
            unknown.plus(msg("A difficulty is {names:code or}.", names=names))
        raise


def _as_target(syntax: SideSyntax, scope: Scope) -> Side:
    """A lone whole number, which most targets are, is the same in every game."""
    number = syntax.chain[0].atom if syntax.chain else None
    if type(number) is Number and syntax == SideSyntax((Link("+", Number(number.numerator)),)):
        return _fixed(number.numerator)
    return lower_side(syntax, scope, None, "target")[0].side


def _fixed(target: int) -> Side:
    return Side(Number(target), str(target))


def _difficulty(right: SideSyntax, scope: Scope) -> tuple[Game, Name] | None:
    name = right.chain[0].atom if right.chain else None
    if not isinstance(name, Name) or name.character or right.style:
        return None
    own = None if scope.dictated else scope.character
    if name.column is None and own and own.vocabulary.exact(name.text):
        return None
    for game in scope.games.coded:
        if game.knows_target(name):
            if len(right.chain) > 1 or right.chain[0].operator != "+":
                raise Refusal(
                    "Nothing can be added to {difficulty:code}. Put modifiers before `vs`, and `#` "
                    "before a comment.",
                    difficulty=name.text,
                )
            return game, name
    return None


def _comment(roll: RollSyntax, left: Side, scope: Scope) -> str:
    words = roll.words.lstrip(":,. ")
    if roll.words:
        vet_comment(roll.words)
        unbracketed = words.lstrip("(")
        for game in scope.games.coded:
            if advice := game.mistaken_comment(unbracketed, left):
                raise not_a_comment(roll.words, advice)
        if advice := mistaken_name(roll, scope):
            raise not_a_comment(roll.words, advice)
    return f"{words} {roll.remark}".strip()
