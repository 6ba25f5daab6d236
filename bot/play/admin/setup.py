"""Setting a server or a channel up: its game, its GMs, inline rolls and house rules."""

from typing import Literal, TypeAlias

from msgspec.structs import replace

from bot.core.message import msg
from bot.core.names import name_key, near_misses, suggestion
from bot.core.refusal import Refusal
from bot.play.admin import setting_edits
from bot.play.context import Context
from bot.store import settings
from bot.store.journal import SettingEdit
from bot.store.settings import OF_CHANNEL_ALONE, SERVER, Gm

Reach: TypeAlias = Literal["server", "channel"]
DEFAULT = "default"
MAX_RULE_TEXT = 4_000


def place_of(context: Context, reach: Reach, key: str = "") -> int:
    """Where a setting is kept. A channel's is its campaign's, if they share that one."""
    if reach == "server":
        return SERVER
    return context.caller.parent if key in OF_CHANNEL_ALONE else context.campaign


def _edit(context: Context, reach: Reach, key: str, value: str | None) -> SettingEdit:
    return SettingEdit("setting", place_of(context, reach, key), key, None, value)


async def choose(
    context: Context,
    reach: Reach,
    key: Literal["game", "inline", "language", "npcs", "pings", "dice"],
    value: str,
) -> None:
    edit = _edit(context, reach, key, None if value == DEFAULT else value)
    await setting_edits.make(context, "Set-up", edit)


async def name_gm(context: Context, reach: Reach, gm: Gm, named: bool) -> tuple[Gm, ...]:
    """Returns that place's own GMs as they now stand."""
    if context.alone:
        raise Refusal("Outside a server you are your own GM.")
    edit = _edit(context, reach, str(gm.who), setting_edits.NAMED if named else None)
    async with context.transaction() as inside:
        await setting_edits.make(inside, "Set-up", replace(edit, of="role" if gm.is_role else "gm"))
        return (await settings.load(inside.reader)).gms.get(edit.place, ())


def rule_called(context: Context, typed: str) -> str:
    """The game's name may be left off."""
    keys = {name_key(key): key for key in context.games.house_rules}
    found = [
        key
        for key, (_, rule) in context.games.house_rules.items()
        if name_key(typed) == name_key(rule.key)
    ]
    found = [key for key in found if context.games.house_rules[key][0] is context.game] or found
    if name_key(typed) in keys or len(found) == 1:
        return keys.get(name_key(typed)) or found[0]
    hint = suggestion(found or [keys[key] for key in near_misses(name_key(typed), keys)])
    refusal = Refusal("{typed:code} is not one house rule.", typed=typed)
    raise refusal.plus(hint or msg("`/setup show` lists them."))


async def set_rule(context: Context, reach: Reach, key: str, typed: str) -> str | None:
    """Returns the value, or None where the rule went back to its default."""
    setting_edits.require_right(context, _edit(context, reach, key, None))
    game, rule = context.games.house_rules[key]
    value: str | None = typed.strip()
    if name_key(typed) == DEFAULT:
        value = None
    elif rule.choices:
        spelled = typed.strip().removeprefix("+").casefold()
        value = next((choice for choice in rule.choices if choice.casefold() == spelled), None)
        if value is None:
            choices = [*rule.choices, DEFAULT]
            raise Refusal("{rule:code} is {choices:code or}.", rule=key, choices=choices)
    elif len(typed) > MAX_RULE_TEXT:
        raise Refusal("A house rule may have up to {most:,} characters.", most=MAX_RULE_TEXT)
    else:
        game.check_rule(rule.key, typed.strip())
    await setting_edits.make(context, "Set-up", _edit(context, reach, key, value))
    return value
