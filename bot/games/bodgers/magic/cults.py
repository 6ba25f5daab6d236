"""A character's standing in a cult, and the holy days that bring divine magic back."""

from typing import Annotated, Literal

from msgspec.structs import replace

from bot.core.message import Message, msg
from bot.core.refusal import Refusal
from bot.games.bodgers.advancement.progress import BACKGROUND
from bot.games.bodgers.magic import spells
from bot.games.bodgers.magic.spells import HIGH, NEVER, RECHARGE, SEASONAL, SPENT, Named, Source
from bot.rules.actions import Pick, Who, action
from bot.rules.gear import is_called
from bot.rules.procedures.scene import Scene
from bot.sheets.changing.changes import Put
from bot.sheets.character import Character
from bot.sheets.sheet import FIELD, SPELL

_PRIESTS = ("priest", "priestess")
_DAYS = {"high": msg("A high holy day"), "seasonal": msg("A seasonal holy day")}


def _is_described_as(who: Character, words: tuple[str, ...]) -> bool:
    entries = who.sheet.all(BACKGROUND) + who.sheet.all(FIELD)
    return any(is_called(f"{entry.name} {entry.text}", words) for entry in entries)


def _standing_command(who: Character, standing: str) -> Message:
    return who.command("sheet entry", kind=BACKGROUND, name=standing)


def warn_of_layman(scene: Scene, who: Character, named: Named) -> bool:
    """Point out divine magic for a player's character who is in no cult. Returns whether it did."""
    is_lay = not (spells.knows_all(who) or _is_described_as(who, ("initiate", *_PRIESTS)))
    if is_lay and named.spell.school == "divine":
        scene.say(
            "-# {it} is divine magic, and {who} is no initiate. If they are, add that with {how}.",
            it=named,
            who=who,
            how=_standing_command(who, "Initiate"),
        )
        return True
    return False


def _own_day(who: Character) -> str:
    return SEASONAL if _is_described_as(who, _PRIESTS) else HIGH


def recharge_for_matrix(maker: Character, known: list[Source]) -> str:
    """When a divine matrix is recharged, which is whenever its maker's own spell would be."""
    return NEVER if known and all(each.is_one_use for each in known) else _own_day(maker)


def _comes_back(who: Character, source: Source, day: str) -> bool:
    entry = source.entry
    needs = _own_day(who) if entry.kind == SPELL else str(entry.data.get(RECHARGE, ""))
    return not source.is_one_use and (day == "high" or is_called(needs, [SEASONAL]))


@action("Regain spent divine magic, and recharge matrices", name="spell recharge")
def recharge(
    scene: Scene,
    *,
    day: Annotated[Literal["high", "seasonal"], Pick("The worship that you attend", _DAYS)],
    character: Annotated[list[Character], Who("One or several, if not just you", left_out="party")],
) -> None:
    waiting = []
    for who in character:
        spent = [each for each in spells.sources(who, stowed=True) if each.spent]
        regained = [each for each in spent if _comes_back(who, each, day)]
        for entry in (each.entry for each in regained):
            data = {key: value for key, value in entry.data.items() if key != SPENT}
            scene.charge(Put(who.id, replace(entry, data=data)))
        if regained:
            names = [each.named for each in regained]
            scene.say("{who} regains **{names:and}**.", who=who, names=names, about=who)
        if later := [each for each in spent if each not in regained and not each.is_one_use]:
            waiting.append(_waiting(who, later))
            scene.say("-# {it}", it=waiting[-1], about=who)
    if not scene.paid:
        raise Refusal("There is no spent divine magic that this day brings back.").plus(
            *waiting[:1]
        )
    scene.title("**{day}**", day=_DAYS[day])
    scene.confide(*character)


def _waiting(who: Character, spent: list[Source]) -> Message:
    """Say what a seasonal holy day leaves spent."""
    names = [each.entry for each in spent]
    if any(each.entry.kind == SPELL for each in spent):
        return msg(
            "{who} is no priest, so needs a high holy day for {names:and}. For a priest, add that "
            "with {how}.",
            who=who,
            names=names,
            how=_standing_command(who, "Priest"),
        )
    return msg("{who} needs a high holy day for {names:and}.", who=who, names=names)
