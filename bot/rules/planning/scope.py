"""All that a roll may draw on: its names, and the games that it may belong to."""

from bot.core.names import name_end
from bot.dice.notation.as_typed.plain import shadow
from bot.dice.notation.syntax import Invocation, Known, Name, RollSyntax
from bot.dice.tree import Number
from bot.rules.catalogue import Catalogue
from bot.rules.game import Game
from bot.rules.planning.game_words import WordFinder
from bot.rules.planning.names import Names


class Scope(Names, frozen=True, kw_only=True):
    games: Catalogue
    game: Game | None = None
    """The channel's."""

    @property
    def home(self) -> Game | None:
        """The written game whose word may be left out: the sheet's, or else the channel's."""
        own = self.games.written.get(self.character.game.key) if self.character else None
        return own or (self.game if self.game and self.game.is_written else None)

    @property
    def is_sheet_alone(self) -> bool:
        """Whether it has nothing but a place and a character: no other names, and no mode."""
        return self == Scope(
            games=self.games, game=self.game, house=self.house, character=self.character
        )

    def bears_on(self, roll: RollSyntax) -> bool:
        """Whether the names here, or the sheet's written game, could change what a roll means."""
        left, right = roll.left, roll.right
        if left.names or roll.words or left.style or left.has_bare_label or left.invocation:
            return True
        if right and (right.names or right.has_bare_label or right.invocation):
            return True
        is_written = self.character is not None and self.character.game.key in self.games.written
        return is_written and (right is not None or type(left.chain[0].atom) is Number)

    def known_in(self, plain: str) -> tuple[Known, ...]:
        """Where a shadow text has the arguments of macros, and the words of written games."""
        if not (self.character or self.macros or self.game or self.games.game_word.search(plain)):
            return ()
        arguments, home = super().known_in(plain), self.home
        of_macro = self._roll_of_macro if self.has_macros and " " in plain else None
        if not (home or of_macro or self.games.game_word.search(plain)):
            return arguments
        words = WordFinder(plain, self.games, home, self._claimed, of_macro).known()
        taken = [range(each.start, each.end) for each in arguments]
        return (*arguments, *(w for w in words if not any(w.start in each for each in taken)))

    def _roll_of_macro(self, plain: str, start: int) -> Invocation | None:
        end = name_end(plain, start, self._macro_name) if start < len(plain) else None
        entry = self.macro_entry(Name(plain[start:end])) if end else None
        if entry is None:
            return None
        words = WordFinder(shadow(entry.text), self.games, self.home, self._claimed).known()
        return next((each.of for each in words), None)
