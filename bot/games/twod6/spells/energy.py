"""Paying for spells: from the caster's EP, a circle's, and Kesshō."""

from collections.abc import Sequence

from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.games.twod6.spells.spellbook import castable_tiers, casts_freely, not_learned
from bot.games.twod6.spells.tables import EP_A_TIER, KESSHO, USES
from bot.sheets.changing.changes import Shift
from bot.sheets.character import Character
from bot.sheets.sheet import SPELL, Gauge


def energy(who: Character) -> int:
    return max(0, who.gauge("EP").current)


def stone(who: Character) -> Gauge | None:
    return who.gauge(KESSHO) if who.is_track(KESSHO) else None


def require_stone(who: Character) -> Gauge:
    if held := stone(who):
        return held
    raise Refusal("{who} has no Kesshō. Give its weight with `/2d6 kessho`.", who=who)


def shunt_limit(who: Character, *, required: bool = False) -> int:
    """The EP that can be drawn from Kesshō in a round. If it is `required`, 0 is refused."""
    limit = EP_A_TIER * max(castable_tiers(who, USES["Energy Shunt"][0]), default=0)
    if required and not limit:
        raise not_learned(who, msg("Energy Shunt, which draws on Kesshō"))
    return limit


def require_caster(who: Character) -> None:
    """Refuse someone who knows no spell a part in a circle or a ritual."""
    if not (casts_freely(who) or who.sheet.all(SPELL)):
        raise Refusal("That is for casters, and {who} knows no spell. See `/2d6 learn`.", who=who)


def _drawable(who: Character) -> int:
    return max(0, min(held.current, shunt_limit(who))) if (held := stone(who)) else 0


def at_hand(caster: Character, circle: Sequence[Character] = ()) -> int:
    """All the EP that a caster and any circle can put into one spell."""
    return sum(energy(each) for each in {caster, *circle}) + _drawable(caster)


def can_pay(who: Character, cost: int) -> bool:
    return at_hand(who) >= cost


def shares(cost: int, purses: Sequence[int]) -> list[int]:
    """Split a cost as evenly as the purses allow. What does not divide falls on the fullest."""
    paid = [0] * len(purses)
    poorest_first = sorted(range(len(purses)), key=lambda at: (purses[at], -at))
    for done, at in enumerate(poorest_first):
        paid[at] = min(purses[at], (cost - sum(paid)) // (len(purses) - done))
    return paid


def payment(
    caster: Character, cost: int, circle: Sequence[Character] = (), *, stone_first: bool = False
) -> list[Shift]:
    """What the caster and any circle pay, with the caster's Kesshō making up the rest."""
    if stone_first:
        require_stone(caster)
        shunt_limit(caster, required=True)
    if caster.id < 0 and not circle:
        return []
    members = [caster, *(each for each in circle if each.id != caster.id)]
    purses = [energy(each) for each in members]
    drawn = min(_drawable(caster), cost if stone_first else max(0, cost - sum(purses)))
    if sum(purses) + drawn < cost:
        raise Refusal(
            "That takes {cost} EP. {who} has {has} and can draw {drawn} from Kesshō."
            if drawn
            else "That takes {cost} EP. {who} has {has}.",
            cost=cost,
            who=msg("The circle") if circle else caster,
            has=sum(purses),
            drawn=drawn,
        )
    costs = [Shift(caster.id, KESSHO, -drawn, cost=True)]
    for member, share in zip(members, shares(cost - drawn, purses), strict=True):
        costs.append(Shift(member.id, "EP", -share, cost=True))
    return [each for each in costs if each.by]
