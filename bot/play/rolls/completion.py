"""Suggestions for a roll. Each one extends what was typed, and the first is what was typed."""

import re

from bot.core.names import name_key
from bot.dice.notation.spelling import spell_name
from bot.play.context import Context
from bot.play.rolls import rolling
from bot.play.tables.finding import Available
from bot.sheets.character import Character
from bot.store import rolls

_LAST_TERM = re.compile(
    r"(?:.*(?:[-+*/(,;{]|\b(?:vs\.?|versus|stress|calm|\d+x) )|) *(.*)", re.I | re.S
)
_AFTER_VS = re.compile(r"\b(vs\.?|versus) +$", re.IGNORECASE)
_RECENT = 5


async def complete(context: Context, character: Character | None, typed: str) -> list[str]:
    """Suggest recent rolls and names that go on from what was typed.

    The first suggestion is the typed text itself, since a phone picks that one on Enter.
    """
    scope = await rolling.scope_for(context, character)
    texts = dict.fromkeys(
        await rolls.latest_texts(context.reader, context.caller.user, 4 * _RECENT)
    )
    recent = [text for text in texts if text.lower().startswith(typed.lower())][:_RECENT]

    last = _LAST_TERM.fullmatch(typed)
    assert last is not None
    before, key = typed[: last.start(1)], name_key(last[1])
    names = [macro.name for macro in scope.all_macros().values()]
    if character:
        known = dict.fromkeys(character.vocabulary.names.values())
        names += sorted(known, key=lambda name: not character.is_set(name))
    if _AFTER_VS.search(before):
        names = context.games.target_names + names
    if "#" in typed or (last[1] and not key):
        names = []
    completed = [before + spell_name(name) for name in names if name_key(name).startswith(key)]
    if key and not before and key.partition(" ")[0] in ("tab", "tabl", "table"):
        calls = (
            f"table {each.name}" for each in (await Available.to(context, character)).known.values()
        )
        completed += [call for call in calls if name_key(call).startswith(key)]
    if typed.strip():
        return [typed, *recent, *completed]
    game = context.game or context.games[character.game.key if character else ""]
    return [*recent, *completed] or [each.type for each in game.declared.examples]
