"""Trailing words that name a difficulty or something on the sheet, and so may be no comment."""

import re

from msgspec.structs import replace

from bot.core.message import Message, msg
from bot.core.names import name_key
from bot.core.refusal import Refusal, Retyping
from bot.dice.notation.as_typed.plain import shadow
from bot.dice.notation.syntax import DiceTerm, Link, Name, RollSyntax, SideSyntax
from bot.rules.checks import EXERT_CONTROL
from bot.rules.game import Game
from bot.rules.planning.names import Names
from bot.rules.planning.scope import Scope
from bot.sheets.character import Character

_JOINED = re.compile(r"(\band|\bwith|\bplus|\bminus|\busing|\bvs\.?|\bversus|\bagainst|[-+*/&]) *$")
_LEAD_IN = re.compile(r"[ (:,]*((and|with|using) +)?")
_PROSE = re.compile(
    r" +(the|an?|my|his|her|their|its?|up|down|over|across|through|out|onto|into)\b"
)
_WORD = re.compile(r"(?<!\w)\w")


def with_difficulty_read(roll: RollSyntax, scope: Scope) -> RollSyntax:
    """Take `against Challenging` as a target. `against the wall` stays a comment."""
    first, _, rest = roll.words.lower().partition(" ")
    if first != "against" or roll.right or rest not in map(str.lower, scope.games.target_names):
        return roll
    name = Name(rest)
    return replace(roll, right=SideSyntax((Link("+", name),), names=(name,)), words="")


def mistaken_name(roll: RollSyntax, scope: Names) -> Message | None:
    """Give advice if the roll's trailing words name something that was meant to count."""
    if not scope.has_names:
        return None
    words = shadow(roll.words)
    used = {_proper(name.text, scope) for name in roll.left.names}
    lead_in = _LEAD_IN.match(words)
    only_dice = all(isinstance(link.atom, DiceTerm) for link in roll.left.chain) and not roll.right
    for word in _WORD.finditer(words):
        start = word.start()
        end = scope.end_of_name(words, start)
        if end is None or _proper(words[start:end], scope) in used:
            continue
        name = roll.words[start:end]
        opens = lead_in is not None and start == lead_in.end()
        joined = _JOINED.search(words, 0, start)
        if joined and joined[1].startswith(("v", "against")):
            return msg(
                "To roll against it, put {target:code} straight after the roll.",
                target="vs " + name,
            )
        # `2d6+3 climb the wall` is prose even on a sheet with Climb; `2d6 climb the wall` is not.
        prose = _PROSE.match(words, end) and not (opens and only_dice)
        added = opens or (joined and not joined[1].startswith(("and", "with", "using")))
        if added and not prose and _counts(name, scope):
            return msg("To add it, write {term:code}.", term="+" + name)
    return None


def _proper(typed: str, scope: Names) -> str:
    found = scope.character.vocabulary.candidates(typed, True) if scope.character else []
    return found[0] if found else name_key(typed)


def _counts(typed: str, scope: Names) -> bool:
    """Whether a name is one that a player might add to a roll.

    `2d6 damage` is a comment even where the game keeps a hidden tally of that name.
    """
    character = scope.character
    name = character.vocabulary.exact(typed) if character else None
    if character is None or name is None:
        return True
    return character.role(name) != "value" or (
        character.is_set(name) and not character.is_track(name)
    )


def refuse_exertion(words: str, game: Game, who: Character) -> None:
    """Offer what `force inspired` asks for. It has a cost, so it is never taken from a comment."""
    exertion = game.exertion(who) if who.game is game else None
    said = exertion and re.search(rf"(with |using |and )?\b({exertion.words})\b", shadow(words))
    if exertion and said:
        pay = Retyping(said[0], "", exertion.label, EXERT_CONTROL)
        hint = msg("If that word is only a comment, put `#` before it.")
        raise Refusal(exertion.price).plus(hint).retyped(said[0], *[pay] * bool(exertion.terms))
