"""Buttons under a refused roll, each of which rolls one thing that it may have meant."""

import re

from bot.core.refusal import Offer, Refusal
from bot.dice.notation.as_typed.plain import shadow, tidy
from bot.play.rolls import directions, effort
from bot.rules.planning.planner import plan
from bot.rules.planning.scope import Scope
from bot.store.records import To

_LONGEST = 80
"""A button's id must hold the whole roll."""


def with_offers(refusal: Refusal, text: str, scope: Scope, to: To) -> Refusal:
    """Offer each of the refusal's retypings with which the roll can be made, once and first."""
    text = tidy(text)
    sheet = scope.character.id if scope.character else 0
    retypings, others = refusal.retypings, refusal.offers
    refusal.retypings = refusal.offers = ()
    for each in retypings if len(text) <= _LONGEST else ():
        letters = map(re.escape, shadow(each.typed).replace(" ", ""))
        found = re.search(r"(?<![^\W\d])" + " *".join(letters), shadow(text))
        mended = found and (text[: found.start()] + each.meant + text[found.end() :]).strip()
        if mended and _can_be_rolled(mended, scope):
            refusal.offering(Offer(each.label or each.meant, each.control, (sheet, to, mended)))
    return refusal.offering(*others)


def _can_be_rolled(text: str, scope: Scope) -> bool:
    text = directions.secrecy(text, scope)[0]
    try:
        return not effort.is_heavy_to_plan([text], scope) and bool(plan(text, scope))
    except Refusal:
        return False
