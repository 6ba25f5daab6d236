"""What players of a written game type by habit, and which would otherwise be misread."""

import re

from bot.core.message import Message, msg, sentences
from bot.core.names import name_key, near_misses
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.comments import not_a_comment
from bot.dice.notation.as_typed.plain import shadow
from bot.dice.notation.syntax import DiceTerm, RollSyntax
from bot.dice.rolling.roller import constant
from bot.dice.tree import Side
from bot.rules.game import Game
from bot.rules.written.rolls.roll import Roll

_NAME_AND_NUMBER = re.compile(r"[^\W\d]+[ :=]*[-+]?[0-9]+")
_LETTERS = re.compile(r"[^\W\d_]+")
_SHORT_COMMENT = 3
_FILLERS = ("with", "a", "an", "die", "dice")


def mistaken_option(words: str, game: Game, roll: Roll) -> Message | None:
    """Give advice if the words after a written game's roll were probably meant to change it."""
    said = _LETTERS.findall(name_key(words))
    for word, instead in roll.file.instead.items():
        if name_key(word) in said:
            if not instead:
                return msg("I don't apply {rule:code}, so change the roll yourself.", rule=word)
            return msg("Write {instead:code} for that.", instead=instead)
    if len(said) == 1 and said[0] in game.rolls and said[0] != roll.name:
        return msg("Start with {roll:code}.", roll=f"{game.key} {said[0]}")
    if any(_is_like(word, roll, len(said)) for word in said):
        return _options_of(roll)
    if advice := _option_of_another(said, game):
        return advice
    if roll.options and _NAME_AND_NUMBER.fullmatch(shadow(words)):
        target = msg("A target follows `vs`.") if roll.takes_target else None
        return sentences(_options_of(roll), target)
    return None


def _is_like(word: str, roll: Roll, words: int) -> bool:
    """An option's name; or, in a short comment, a slip, a longer form or an initial (`bb`)."""
    if word in roll.options or words > _SHORT_COMMENT:
        return word in roll.options
    is_initial = words == 1 and any(set(word) == {name[0]} for name in roll.options)
    return is_initial or word.startswith((*roll.options,)) or bool(near_misses(word, roll.options))


def _options_of(roll: Roll) -> Message:
    options = [name if it.is_switch else f"{name} N" for name, it in roll.options.items()]
    return msg("Straight after its value, this roll takes {options:code and}.", options=options)


def _option_of_another(said: list[str], game: Game) -> Message | None:
    """`2d6 crit` and `d100 with a bonus die` name one, but `d4 damage bonus` does not."""
    said = [word for word in said if word not in _FILLERS]
    for at, word in enumerate(said if len(said) <= _SHORT_COMMENT else ()):
        rolls = [name for name, each in game.rolls.items() if word in each.options]
        if rolls and (not at or any(game.rolls[name].options[word].is_switch for name in rolls)):
            first = next(iter(game.rolls))
            typed = [game.key if name == first else f"{game.key} {name}" for name in rolls]
            return msg("{option:code} goes with {rolls:code or}.", option=word, rolls=typed)
    return None


def no_target(left: Side, roll: Roll) -> Refusal:
    refusal = Refusal("{roll:code} takes no target, only an opposing roll.", roll=left.reading)
    return refusal.plus(_options_of(roll) if roll.options else None)


def vet_target(target: Side, roll: Roll) -> None:
    if roll.file.target_range:
        least, most = roll.file.target_range
        if not least <= constant(target.node) <= most:
            refusal = Refusal("Here `vs` takes {least} to {most}.", least=least, most=most)
            raise refusal.plus(_options_of(roll) if roll.options else None)


def vet_plain_dice(roll: RollSyntax, left: Side, game: Game) -> None:
    """Refuse typed dice that lean on the written game's rules, since they get none of them."""
    if not left.dice:
        return
    if roll.words and (advice := _option_of_another(name_key(roll.words).split(), game)):
        raise not_a_comment(roll.words, advice)
    if roll.right and not roll.comparison and not left.counts:
        has_dice = any(isinstance(link.atom, DiceTerm) for link in roll.right.chain)
        if next(iter(game.rolls.values())).file.low_is_good and not has_dice:
            raise Refusal(
                "`vs` means that much or more, and {game} rolls under. Write `vs <=` or `vs >=`, "
                "or leave out the dice for the game's own roll.",
                game=game.title,
            ).retyped("vs", "vs <=", "vs >=")
