"""Giving the names in one side of a roll their values."""

import re
from typing import Literal, TypeAlias

from msgspec.structs import replace

from bot.core.message import Text, msg
from bot.core.names import name_key, near_misses, suggestion
from bot.core.refusal import MAKE_A_CHARACTER, Refusal
from bot.dice.arithmetic import decimal
from bot.dice.notation.as_typed.habits import cautions
from bot.dice.notation.spelling import spell_name
from bot.dice.notation.syntax import Chain, DiceTerm, Function, Keyword, Link, Minus, Name
from bot.dice.tree import Dice, Named, Node, Number
from bot.rules.planning.names import Names
from bot.sheets.character import Character, SheetLowering
from bot.sheets.ruleset import split_subject

Purpose: TypeAlias = Literal["check", "target", "amount"]

_LOOKS_LIKE_DICE = re.compile(r"\d*d(ice|ie)?|[dwk]_?\d+\w*|d[oO]+", re.IGNORECASE)


class UnknownName(Refusal):
    """A name that is on no sheet and is no macro. The roll may be sound for someone else."""

    @staticmethod
    def of(scope: Names, name: Name) -> Refusal:
        return _unknown(scope, name, scope.character)


class Binding(SheetLowering):
    has_target = False

    def __init__(self, scope: Names, tens_from_zero: bool, purpose: Purpose) -> None:
        super().__init__(scope.character, tens_from_zero)
        self.scope = scope
        self.purpose = purpose
        self.read_from: dict[int, Character] = {}
        self.notes: list[Text] = []
        self.named: set[str] = set()
        self._located: dict[Name, tuple[Character, str]] = {}
        self.sources: dict[str, tuple[Character, str]] = {}
        """The sheet and proper name of each name that was typed, by its spelling."""
        self.keywords: dict[str, Node] = {}
        """What the game makes of its own words."""
        self.untrained: set[Name] = set()
        """Names that the roller's sheet lacks, which the game counts as skills of 0."""

    def check_label(self, link: Link) -> None:
        character = self.scope.character
        if link.bare_label:
            word = Name(link.bare_label)
            if meanings(character, word) or self.scope.macro_entry(word):
                super().check_label(link)
        if character and isinstance(link.atom, Name):
            stat = character.vocabulary.exact(link.label)
            if stat and character.role(stat) == "stat":
                raise Refusal(
                    "{label:code} is only a label here. To roll with that stat, write {sum:code}.",
                    label=f"[{link.label}]",
                    sum=f"{link.atom.text}+{stat}",
                )

    def check_modifiers(self, term: DiceTerm, dice: Dice) -> None:
        self.notes += cautions(term.modifiers, dice)

    def keyword(self, keyword: Keyword) -> Node:
        return self.keywords.get(keyword.word) or super().keyword(keyword)

    def name(self, name: Name) -> Named:
        if name in self.untrained and (own := self.scope.character):
            self.read_from[own.id], self._located[name] = own, (own, name.text)
            return Named(name.text, Number(0), spell_name(name.text), "skill", unset=True)
        located = self._located[name] = locate(self.scope, name)
        named = self.value_of(*located)
        self.sources[named.spelling] = located
        return named

    def value_of(self, character: Character, proper: str) -> Named:
        named = self.read(character, proper)
        self.read_from[character.id] = character
        self.named.add(proper)
        if boost := named.boost.value:
            amount = "+" * (boost > 0) + decimal(boost)
            self.notes.append(
                msg("{name} includes {amount} from effects", name=proper, amount=amount)
            )
        if character is self.scope.character:
            return named
        spelling = f"{spell_name(character.name)}.{named.spelling}"
        return replace(named, spelling=spelling)

    def rolled_names(self, chain: Chain) -> list[tuple[Character, str]]:
        """As `abilities`, but a stat or skill that is a die counts too."""
        names = [link.atom for link in chain if isinstance(link.atom, Name)]
        located = [self._located[name] for name in names if self.purpose != "amount"]
        return [(who, name) for who, name in located if who.role(name) in ("stat", "skill")]

    def is_own_roll(self, abilities: list[tuple[Character, str]]) -> bool:
        """Whether the side is made by a sheet, as against an opponent given by bare numbers."""
        return bool(abilities) or self.purpose == "check"

    def abilities(self, chain: Chain) -> list[tuple[Character, str]]:
        """The chain's stats and skills outside brackets. They make it a game's own check."""
        found = []
        for link in chain if self.purpose != "amount" else ():
            atom = link.atom.atom if isinstance(link.atom, Minus) else link.atom
            if isinstance(atom, Name):
                character, proper = self._located.get(atom) or locate(self.scope, atom)
                if atom in self.untrained or character.named(proper)[0].role in ("stat", "skill"):
                    found.append((character, proper))
            elif isinstance(atom, Function) and self.purpose == "check":
                for argument in atom.arguments:
                    found += self.abilities(argument)
        return found


def owner_of(scope: Names, name: Name) -> Character | None:
    """Whose sheet a name would be read from."""
    if not name.character:
        return scope.character
    own = scope.character
    if own and own.vocabulary.exact(f"{name.character}.{name.text}"):
        return own
    return scope.others.get(name_key(name.character))


def meanings(character: Character | None, name: Name) -> list[str]:
    """The names on the character's sheet that a typed name could stand for."""
    if character is None or name.column is not None:
        return []
    if name.character and (dotted := character.vocabulary.exact(f"{name.character}.{name.text}")):
        return [dotted]
    return character.vocabulary.meant(name.text, prefixes=not name.words_after)


def is_new_name(scope: Names, name: Name) -> bool:
    """Whether a name is not on the roller's sheet, and is no likely slip for anything either."""
    own, key = scope.character, name_key(name.text)
    if not own or name.character or name.column is not None or meanings(own, name):
        return False
    macros = set(near_misses(key, scope.all_macros())) - {key}
    return not (macros or own.vocabulary.like(name.text) or _LOOKS_LIKE_DICE.fullmatch(name.text))


def locate(scope: Names, name: Name) -> tuple[Character, str]:
    """Find the one sheet and value that a name stands for, or refuse it."""
    character = owner_of(scope, name)
    found = meanings(character, name)
    if character and len(found) == 1:
        skill, subject = split_subject(found[0])
        if subject and character.is_set(skill) and not character.is_set(found[0]):
            raise Refusal(
                "{who:code} has {skill:code}, but no {wanted:code}. Write {skill:code}, with `#` "
                "before any remark.",
                who=character,
                skill=skill,
                wanted=found[0],
            )
        return character, found[0]
    if found:
        raise Refusal(
            "{typed:code} could be {names:code or}.", typed=name.text, names=found[:6]
        ).retyped(name.text, *map(spell_name, found[:5]))
    raise _unknown(scope, name, character)


def _unknown(scope: Names, name: Name, character: Character | None) -> Refusal:
    if name.character and character is None:
        return Refusal(
            "There is no character called {name:code} that you can see.", name=name.character
        )
    typed = f"{name.text} {name.words_after}"
    if name.column is not None:
        return Refusal(
            "`@` names a difficulty's column, and {typed:code40} is not a difficulty.", typed=typed
        )
    if _LOOKS_LIKE_DICE.fullmatch(name.text):
        return Refusal(
            "I can't read {typed:code40}. Write dice as a count, `d` and the sides: `2d6`.",
            typed=typed,
        )
    if name.text.lower() in ("stress", "calm", "unstressed"):
        return Refusal(
            "{word:code} goes first, as in {example:code}.",
            word=name.text,
            example=name.text + " d10+7",
        )
    if name.text.lower() in ("adv", "advantage", "dis", "disadvantage"):
        return Refusal("Put `adv` or `dis` straight after the roll.")
    macros = scope.all_macros()
    like = [macros[key].name for key in near_misses(name_key(name.text), macros)]
    like += character.vocabulary.like(name.text) if character else []
    where = (
        msg("{who:code} has no such value or macro.", who=character)
        if character
        else msg("Names come from a character (`/sheet new`) or a macro.")
    )
    # On another's sheet, a name that could be read as notation needs its quotes.
    hint = suggestion(map(spell_name, like) if scope.dictated else like)
    unknown = UnknownName("I don't know {typed:code40}.", typed=typed)
    unknown.retyped(name.text, *map(spell_name, dict.fromkeys(like[:4])))
    if character is None:
        unknown.offering(MAKE_A_CHARACTER)
    return unknown.plus(where, hint or msg("Put `#` before a comment."))
