"""One side of a roll: which game it belongs to, and what its roller's state does to it."""

from msgspec.structs import replace

from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.dice.notation.syntax import SideSyntax
from bot.dice.tree import Side
from bot.rules.checks import Trial, influenced
from bot.rules.game import Game, Lowered
from bot.rules.helplessness import bar
from bot.rules.planning.binding import Binding, Purpose, owner_of
from bot.rules.planning.scope import Scope

_TENS_FROM_ZERO = msg("d10 reads 0–9")


def lower_side(
    syntax: SideSyntax,
    scope: Scope,
    claimed_by: Game | None,
    purpose: Purpose,
    using: str = "",
    has_target: bool = False,
) -> tuple[Lowered, Game, Binding]:
    """Choose the side's game, and have it lower the side.

    A game's own notation chooses the game; failing that the sheet does, and then the channel.
    """
    setting = [scope.game] if scope.game else []
    for name in syntax.names[::-1]:
        if character := owner_of(scope, name):
            setting.insert(0, scope.games[character.game.key])
    owners = [scope.games.by_notation[mark] for mark in syntax.marks] if syntax.marks else []
    if invocation := syntax.invocation:
        owners.append(scope.games[invocation.game])
    elif scope.character and not syntax.names and (home := scope.home):
        setting.insert(0, home)
    for owner in owners:
        if claimed_by and claimed_by is not owner:
            raise Refusal(
                "That mixes the notation of {one} and {other} in one roll.",
                one=claimed_by.title,
                other=owner.title,
            )
        claimed_by = owner
    if claimed_by:
        if not owners and syntax.names and setting and setting[0].is_written:
            raise Refusal(
                "That is a difficulty of {other}. In {game}, give the target as a number.",
                other=claimed_by.title,
                game=setting[0].title,
            )
        setting.insert(0, claimed_by)
    game = setting[0] if setting else scope.games.freeform
    if game is scope.games.freeform and scope.game:
        game = scope.game

    tens_from_zero = bool(setting) and any(each.rules.tens_from_zero for each in setting)
    binding = Binding(scope, tens_from_zero, purpose)
    binding.has_target = has_target
    lowered = game.lower(syntax, binding)
    if lowered.abilities:
        lowered = replace(lowered, side=_as_they_stand(lowered, game, binding, using))
    if binding.tens_from_zero and any(dice.low == 0 for dice in binding.dice):
        binding.notes.append(_TENS_FROM_ZERO)
    if binding.read_from or binding.notes:
        notes = tuple(dict.fromkeys([*binding.notes, *lowered.side.notes]))
        side = replace(lowered.side, notes=notes, sheets=tuple(binding.read_from))
        lowered = replace(lowered, side=side)
    return lowered, game, binding


def _as_they_stand(lowered: Lowered, game: Game, binding: Binding, using: str) -> Side:
    """The side with what its roller's state does to it. Every route to a check comes here."""
    who = lowered.abilities[0][0]
    abilities = tuple(name for whose, name in lowered.abilities if whose is who)
    if who.game is not game:
        return lowered.side
    trial = Trial(who, abilities, frozenset(binding.named), using, binding.scope.house)
    influence = game.influence(trial)
    if not binding.scope.involuntary:
        defends = influence.barred and (binding.purpose == "target" or binding.scope.defending)
        if defends and game.is_helpless(who) and (left := game.defenceless(who, lowered.side)):
            return left
        bar(who, influence.barred)
    return influenced(lowered.side, influence)
