"""Refusing someone who cannot act, until a GM allows it."""

from bot.core.message import Message, msg, term
from bot.core.refusal import Offer, Refusal
from bot.sheets.changing.changes import Put
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Entry

ALLOWED = term("Allowed to act")
ALLOW_CONTROL = "allow"


class Unable(Refusal):
    """What was tried is sound, but the character cannot do it as they now are."""


def is_allowed(who: Character) -> bool:
    return who.sheet.entry(EFFECT, ALLOWED) is not None


def allowance(who: Character) -> Put:
    """A GM's leave to act for a round. As an effect, it shows on the card and can be undone."""
    return Put(who.id, Entry(EFFECT, ALLOWED, 1))


def bar(who: Character, why: Message | None) -> None:
    """Refuse for this reason, if there is one and no GM has waived it."""
    if why and not is_allowed(who):
        offers = [Offer(msg("Allow it"), ALLOW_CONTROL, (who.id,))] * (who.id > 0)
        raise Unable(why).offering(*offers)
