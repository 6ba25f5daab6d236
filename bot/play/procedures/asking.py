"""Who is meant by an ask or a contest, and the challenger's own roll."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.play.campaign import seating
from bot.play.characters import finding
from bot.play.context import Context
from bot.play.rolls import rolling
from bot.rules.planning.planner import made_by
from bot.rules.procedures.ask import MOST_ASKED, Ask
from bot.rules.procedures.contest import TWO_SIDES, Contest, side_of
from bot.rules.procedures.entrants import Entrant
from bot.sheets.character import Character

_EVERYONE = re.compile(r"@(everyone|here)\b")


def _require_company(context: Context) -> None:
    if context.alone:
        raise Refusal("Outside a server nobody else can answer. Use `/roll` with `vs` instead.")


async def _require_own_values(context: Context, *texts: str) -> None:
    used = await rolling.macros_to_keep(context, *texts)
    written = ";".join([*texts, *(macro.text for macro in used.values())])
    for other in (await rolling.mentioned(context, written)).values():
        raise Refusal(
            "Others roll from their own sheets. Give the value of {who} as a number.", who=other
        )


async def ask(
    context: Context, roll: str, target: str, secret: bool, who: str, known: Mapping[int, str]
) -> tuple[Ask, list[Character]]:
    """`who` holds mentions and characters' names; `known` is the mentioned users' names."""
    context.require_gm(msg("Asking for a roll"))
    _require_company(context)
    await _require_own_values(context, roll, target)
    if "<@&" in who:
        raise Refusal(
            "I can't see who holds a role. Mention the players, or leave `players` out to ask "
            "everyone who plays here."
        )
    everyone = not who.strip() or bool(_EVERYONE.search(who))
    users = [int(user) for user in finding.MENTION.findall(who)]
    if everyone:
        party = await seating.party(context)
        users += [each.owner for each in party if each.owner != context.caller.user]
    names = re.sub(
        r"(^|,) *(and|&) *(?=,|$)", ",", finding.MENTION.sub(",", _EVERYONE.sub(",", who))
    )
    cast = await finding.find_several(context, names, "target") if names.strip(" ,;") else []
    for each in cast:
        if each.sheet.hidden:
            raise Refusal("{who} is a hidden NPC. Roll for it with `/roll`.", who=each)
    asked = [Entrant(each.sheet.owner, each.name, each.id) for each in cast]
    named = {each.user for each in asked}
    users = [user for user in dict.fromkeys(users) if user not in named]
    asked += [
        Entrant(user, known.get(user) or msg("Player {number}", number=at))
        for at, user in enumerate(users, 1)
    ]
    if len(asked) > MOST_ASKED:
        raise Refusal(
            "Ask up to {most} players at a time, naming them in `players`.", most=MOST_ASKED
        )
    return Ask(roll.strip(), target.strip(), secret, tuple(asked), everyone), cast


async def contest(
    context: Context,
    roll: str,
    challenger: str | None,
    opponent: Entrant | None,
    against: str | None,
) -> tuple[Contest, list[Character]]:
    if not (opponent and opponent.sheet):
        _require_company(context)
    await _require_own_values(context, against or "")
    character = await rolling.roller_of(context, challenger)
    scope = await rolling.scope_for(context, character, [roll])
    check, *more = rolling.planned(roll, replace(scope, opposed=True))
    if more:
        raise Refusal("{roll:code} is several rolls, and a contest takes one.", roll=roll)
    if opponent and not opponent.sheet and opponent.user == context.caller.user:
        raise Refusal(TWO_SIDES)
    sheet = character.id if character else 0
    ids = {sheet, *check.left.sheets, opponent.sheet if opponent else 0} - {0}
    cast = [await finding.load(context, id, "target") for id in ids]
    is_secret = any(each.sheet.hidden and each.id in check.left.sheets for each in cast)
    tells = re.search(r"\d|\.", roll.partition("#")[0]) or await rolling.macros_to_keep(
        context, roll
    )
    if is_secret and not against and tells:
        raise Refusal("Give the other side's roll in `against`, since this one is hidden.")
    side = side_of(made_by(check, character.id) if character else check, roll)
    name = character.name if character else context.caller.name
    theirs = (against or roll.partition("#")[0]).strip()
    return Contest(name, side, theirs, opponent, check.comment, sheet=sheet), cast


async def opponent_called(context: Context, typed: str, known: Mapping[int, str]) -> Entrant:
    if mention := finding.MENTION.fullmatch(typed.strip()):
        return Entrant(int(mention[1]), known.get(int(mention[1])) or msg("The other side"))
    found = await finding.find(context, typed, "target")
    return Entrant(found.sheet.owner, found.name, found.id)
