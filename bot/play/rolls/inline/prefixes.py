"""Prefixes: a message that starts with one of its author's rolls as that character."""

import re

from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import make_plain
from bot.play.admin import setting_edits
from bot.play.characters import finding, rights
from bot.play.characters.ledger import Done
from bot.play.context import Context
from bot.sheets.character import Character
from bot.store import sheets
from bot.store.journal import SettingEdit
from bot.store.post import prefixes

LONGEST = 80
_PLACEHOLDER = re.compile(r"(?<![^\W_])text[\W_]*$")
"""Proxy bots are given `k:text` or `[text]`."""


def _key(text: str) -> str:
    """Phones capitalise a message's first letter, and curl its quotes."""
    # `make_plain` would drop these two.
    return make_plain(text.replace("`", "'").replace("\\", "/")).casefold().strip()


def _prefix_in(typed: str) -> str:
    prefix = _PLACEHOLDER.sub("", _key(typed)).strip()
    if not prefix or "[[" in prefix or len(prefix) > LONGEST:
        raise Refusal(
            "Give what your messages start with, such as `k:`. It can have {most} letters, and no "
            "`[[`.",
            most=LONGEST,
        )
    return prefix


async def _edit(context: Context, prefix: str, sheet: str | None) -> Done:
    edit = SettingEdit("prefix", context.caller.user, prefix, None, sheet)
    return await setting_edits.make(context, msg("Prefix"), edit)


async def give(context: Context, typed: str, who: Character) -> tuple[str, Done]:
    """The caller has checked that the user controls the character."""
    prefix = _prefix_in(typed)
    return prefix, await _edit(context, prefix, str(who.id))


async def remove(context: Context, typed: str) -> tuple[str, Done]:
    prefix, known = _prefix_in(typed), await prefixes.of(context.reader, context.caller.user)
    if prefix not in known:
        hint = msg("You have {prefixes:code}.", prefixes=[*known][:10]) if known else None
        raise Refusal("{text:code} is not one of your prefixes.", text=prefix).plus(hint)
    return prefix, await _edit(context, prefix, None)


async def listed(context: Context) -> dict[str, str]:
    """The user's prefixes, each with its character's name if they may still see it."""
    known = await prefixes.of(context.reader, context.caller.user)
    found = await sheets.at_least_headings(context.reader, set(known.values()))
    names = {id: each.name for id, each in found.items() if context.may_see(each)}
    return {prefix: names.get(id, "") for prefix, id in known.items()}


def _starts(text: str, prefix: str) -> bool:
    """One that ends in a letter must end a word, so that `w` does not claim "We wait"."""
    splits_a_word = prefix[-1].isalnum() and text[len(prefix) : len(prefix) + 1].isalnum()
    return text.startswith(prefix) and not splits_a_word


async def speaker(context: Context, content: str) -> Character | None:
    """The character of the longest prefix that comes before a message's first `[[`."""
    known = await prefixes.of(context.reader, context.caller.user) if "[[" in content else {}
    if not known:
        return None
    text = _key(content.partition("[[")[0][: 2 * LONGEST])
    prefix = max((each for each in known if _starts(text, each)), key=len, default=None)
    if prefix is None:
        return None
    who = await sheets.get(context.reader, known[prefix])
    if who is None or who.sheet.deleted or not await rights.controls(context, who.sheet):
        raise Refusal(
            "The character of the prefix {text:code} is deleted, or not yours to play here. "
            "Change that with `/sheet prefix`.",
            text=prefix,
        )
    return await finding.load(context, who.id)
