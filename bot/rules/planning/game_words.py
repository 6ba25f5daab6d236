"""Finding a written game's words in a roll: the game, its roll and their options."""

import re
from collections.abc import Callable, Iterator

from bot.core.names import name_key
from bot.dice.notation.syntax import Invocation, Known
from bot.rules.catalogue import Catalogue
from bot.rules.game import Game

_SIDE = re.compile(r"(?:^|;|(?P<versus>\b(?:vs\b\.?|versus\b))) *(?:[0-9]+ *[x#] *)?")
_REMARK = re.compile(r"(?<![0-9])#| outcomes:")
_FIRST_WORD = re.compile(r" *([^\W\d_][^\W_]*)(?![\w.])")
_WORD = re.compile(r"(?<![\w.])[^\W\d_]+")
_DICE_FIRST = re.compile(r"[-+( ]*[0-9]*d[0-9%f{]")
_BEFORE_NUMBER = re.compile(r"( *[:=])? *(?=[-+]? *[0-9(])")
_BEFORE_OTHERS_VALUE = re.compile(r" +[^\W\d_]\w*(?: [0-9]+)?\.[^\W\d_]")
_SHORTEST_START = 3

_LEAD_IN = re.compile(r"(?:, *|\bwith +(?:an? +)?)$")
_DIE = re.compile(r"(?: +di(?:c?e)\b)?")

EndOfName = Callable[[str, int], int | None]
RollOfMacro = Callable[[str, int], Invocation | None]


class WordFinder:
    """`claimed` says where a name of the sheet's or a macro ends, since those come first.

    `of_macro` gives the roll that a macro at some place makes, whose options may follow it.
    """

    def __init__(
        self,
        plain: str,
        games: Catalogue,
        home: Game | None,
        claimed: EndOfName,
        of_macro: RollOfMacro | None = None,
    ) -> None:
        remark = _REMARK.search(plain)
        self._plain = plain[: remark.start()] if remark else plain
        self._games, self._home, self._claimed = games, home, claimed
        self._of_macro = of_macro

    def known(self) -> Iterator[Known]:
        sides = [*_SIDE.finditer(self._plain)]
        ends = [each.start() for each in sides[1:]] + [len(self._plain)]
        invocation = None
        for side, end in zip(sides, ends, strict=True):
            start = side.end()
            if named := self._invoked(start, is_target=bool(side["versus"])):
                yield named
                invocation, start = named.of, named.end
            elif not side["versus"]:
                invocation = self._unnamed(start)
            if invocation:
                yield from self._options(invocation, start, end)

    def _word_at(self, start: int, *, outranks: bool = False) -> re.Match[str] | None:
        """The word there, unless a name of the player's takes it or, if it `outranks`, more."""
        word = _FIRST_WORD.match(self._plain, start)
        claimed = word and self._claimed(self._plain, word.start(1))
        return word if word and (claimed or 0) < word.end() + outranks else None

    def _invoked(self, start: int, *, is_target: bool) -> Known | None:
        word = self._word_at(start)
        if word is None:
            return None
        if game := self._games.written.get(word[1]):
            roll = self._word_at(word.end(), outranks=True)
            if roll and roll[1] in game.rolls:
                return Known(start, roll.end(), "GAME_ROLL", Invocation(game.key, roll[1]))
            return Known(start, word.end(), "GAME_ROLL", _default(game))
        if self._home and not is_target and word[1] in self._home.rolls:
            return Known(start, word.end(), "GAME_ROLL", Invocation(self._home.key, word[1]))
        return None

    def _unnamed(self, start: int) -> Invocation | None:
        """The roll whose options a side may use without naming it. Typed dice have none."""
        if self._of_macro and (invocation := self._of_macro(self._plain, start)):
            return invocation
        if self._home is None or _DICE_FIRST.match(self._plain, start):
            return None
        return _default(self._home)

    def _options(self, invocation: Invocation, start: int, end: int) -> Iterator[Known]:
        options = self._games[invocation.game].rolls[invocation.roll].options
        plain, reached, awaits_value = self._plain, start, False
        for word in _WORD.finditer(plain, start, end) if options else ():
            if word.start() < reached:
                continue
            before = plain[reached : word.start()].strip()
            is_first = not before and reached == start
            is_operand = before[-1:] in ("+", "-", "*", "/", "(", "[") or (
                awaits_value and not before
            )
            claimed = self._claimed(plain, word.start()) or 0
            number = _BEFORE_NUMBER.match(plain, word.end())
            if claimed and is_first and not plain[word.end() : end].lstrip(" :=")[:1].isdigit():
                is_operand = True
            lead_in = None if is_first else _LEAD_IN.search(plain, start, word.start())
            first = lead_in.start() if lead_in else word.start()
            reached, awaits_value = max(claimed, word.end()), False
            key = name_key(word[0])
            begun = [
                name for name in options if name.startswith(key) and len(key) >= _SHORTEST_START
            ]
            name = (
                key
                if key in options
                else begun[0]
                if len(begun) == 1 and number and not claimed
                else None
            )
            if name is None or is_operand or claimed > word.end():
                continue
            if not options[name].is_switch and (number or self._is_name_after(word.end())):
                reached, awaits_value = (
                    word.end() + len(number[1] or "") if number else word.end(),
                    True,
                )
                yield Known(first, reached, "OPTION", invocation, name)
            elif name == key and (options[name].is_switch or options[name].alone):
                die = _DIE.match(plain, word.end())
                yield Known(first, (die or word).end(), "SWITCH", invocation, name)

    def _is_name_after(self, end: int) -> bool:
        """`Ghoul.dodge` is one even if no Ghoul is in sight, so that it is refused, not skipped."""
        plain = self._plain
        return bool(self._claimed(plain, end + 1) or _BEFORE_OTHERS_VALUE.match(plain, end))


def _default(game: Game) -> Invocation:
    return Invocation(game.key, next(iter(game.rolls)))
