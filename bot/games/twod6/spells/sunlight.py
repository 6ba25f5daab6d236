"""Kesshō that is left in the sun, and gathers energy as time passes."""

from msgspec.structs import replace

from bot.core.message import Message, msg
from bot.games.twod6.spells.energy import stone
from bot.games.twod6.spells.tables import KESSHO
from bot.sheets.as_typed.belongings import ROUNDS_IN
from bot.sheets.changing.changes import Change, Put, Shift
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, TRACK

IN_THE_SUN = "Sunlit Kesshō"
_SPARE = "_sun_rounds"
_HOUR, _DAY = ROUNDS_IN["hour"], ROUNDS_IN["day"]
_DAYLIGHT = _DAY // 2


def _has_room(who: Character) -> bool:
    held = stone(who)
    return held is not None and held.current < (held.maximum or 0)


def gathered(who: Character, rounds: int) -> list[Change]:
    """1 EP for each hour of daylight, which is the first half of each day that passes."""
    track = who.sheet.entry(TRACK, KESSHO)
    if not (track and who.sheet.entry(EFFECT, IN_THE_SUN) and _has_room(who)):
        return []
    days, rest = divmod(rounds, _DAY)
    hours, spare = divmod(days * _DAYLIGHT + min(rest, _DAYLIGHT) + track.number(_SPARE), _HOUR)
    carried = Put(who.id, replace(track, data={**track.data, _SPARE: spare}))
    return [*[carried] * (spare != track.number(_SPARE)), Shift(who.id, KESSHO, hours)]


def reminders(who: Character, rounds: int) -> list[Message]:
    if rounds < _HOUR or who.sheet.entry(EFFECT, IN_THE_SUN) or not _has_room(who):
        return []
    return [msg("Kesshō charges only while it is left in the sun: `/2d6 sunlight`.")]
