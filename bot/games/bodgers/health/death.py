"""Death: an effect that comes with the wound which takes HP too low, by the house rule `death`."""

from bot.core.message import Message, msg
from bot.core.refusal import Refusal
from bot.games.bodgers.tables import TABLES
from bot.sheets.changing.changes import Change, PutIfBelow
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Entry

DEAD = TABLES.effects["dead"]
RULE = "death"


def is_dead(who: Character) -> bool:
    return who.sheet.entry(EFFECT, DEAD) is not None


def least_alive(who: Character, rule: str) -> int | None:
    """The lowest HP that a wound can leave someone alive at. None if no wound kills them."""
    if who.health is None or who.health.maximum is None:
        return None
    return {"zero": 0, "full": min(0, 1 - who.health.maximum)}.get(rule)


def kills_outright(who: Character, amount: int, rule: str) -> bool:
    """Whether a blow would kill even from full HP."""
    least, full = least_alive(who, rule), who.health and who.health.maximum
    return least is not None and (full or 0) - amount < least


def if_fatal(who: Character, rule: str) -> list[Change]:
    """To follow a wound. It is judged when applied, since other wounds may be waiting too."""
    least = least_alive(who, rule)
    return [] if least is None else [PutIfBelow(who.id, Entry(EFFECT, DEAD), "HP", least)]


def past_healing(who: Character) -> Message:
    return msg("{who} is dead, and only Resurrect can bring them back.", who=who)


def require_living(who: Character) -> None:
    if is_dead(who):
        how = who.command("effect", name=DEAD, end="True")
        raise Refusal(past_healing(who)).plus(msg("To rule otherwise: {how}.", how=how))
