"""Who may undo or redo a gift, which changes the sheets of more than one person."""

import time
from collections.abc import Mapping

from bot.core.refusal import Refusal
from bot.play.characters import rights
from bot.play.context import Context
from bot.rules.orders import Exchange
from bot.sheets.character import Character
from bot.store.journal import Deed

GIVERS_HOURS = 24
"""How long a gift can be taken back without its receiver's say."""


async def require_right(
    context: Context,
    deed: Deed,
    orders: Mapping[int, Exchange],
    found: Mapping[int, Character],
    *,
    redo: bool,
) -> None:
    """It is for whoever controls all who would lose by it. For a while, its giver may undo it."""
    if any(order.sides != len(found) for order in orders.values()):
        raise Refusal("Someone in that gift is gone for good, so it has to stand as it is.")
    controlled = {id for id, who in found.items() if await rights.controls(context, who.sheet)}
    givers = {id for id, order in orders.items() if order.lots[0].amount < 0}
    is_givers = deed.user == context.caller.user and (
        givers <= controlled if givers else context.is_gm
    )
    if redo:
        if not (givers <= controlled if givers else is_givers or len(controlled) == len(found)):
            raise Refusal("Only whoever gave that, or their GM, can give it again.")
    elif not found.keys() - givers <= controlled:
        if not is_givers:
            raise Refusal("Only whoever gave that, whoever has all of it, or the GM can undo it.")
        # Whether it can go back would tell what the NPC has done with it.
        if not all(context.may_see(who.sheet) for id, who in found.items() if id not in givers):
            raise Refusal("Only the GM can undo a gift to a hidden NPC.")
        if time.time() > deed.at + GIVERS_HOURS * 3600:
            raise Refusal(
                "A gift can be taken back for {hours} hours. Ask whoever has it, or the GM.",
                hours=GIVERS_HOURS,
            )
