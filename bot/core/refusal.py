"""The one error that people are meant to read."""

from typing import Self

from bot.core.frozen import Frozen
from bot.core.message import Message, Text, Value, as_message, msg, sentences


class Offer(Frozen, frozen=True):
    """A button under a refusal, for a way forward."""

    label: Text
    control: str
    """The name of the control that takes the click."""
    arguments: tuple[int | str, ...]


MAKE_A_CHARACTER = Offer(msg("Make a character"), "make", ())


class Retyping(Frozen, frozen=True):
    """What may have been meant by a part of a roll. Whoever has the whole roll offers it."""

    typed: str
    meant: str
    label: Text = ""
    """By default, what was meant."""
    control: str = "retry"


class Refusal(Exception):
    """A request that changed nothing, with its cause and a way forward.

    Give it a literal template with its values, as for `msg`, or a ready message.
    """

    offers: tuple[Offer, ...] = ()
    retypings: tuple[Retyping, ...] = ()

    def __init__(self, text: str | Message, /, **values: Value) -> None:
        self.message = as_message(text, **values)

    def __str__(self) -> str:
        return str(self.message)

    def plus(self, *more: Message | None) -> Self:
        """Add whole sentences, such as a hint."""
        if any(more):
            self.message = sentences(self.message, *more)
        return self

    def offering(self, *offers: Offer) -> Self:
        self.offers += offers
        return self

    def retyped(self, typed: str, *meant: str | Retyping) -> Self:
        """Note what a part of the roll may have been meant as."""
        self.retypings += tuple(Retyping(typed, it) if isinstance(it, str) else it for it in meant)
        return self
