"""The words of the panel's screens."""

from collections.abc import Collection, Sequence
from itertools import islice

from bot.core.markup import escape, shorten, shorten_name
from bot.core.message import Message, Text, key_text, msg
from bot.dice.notation.spelling import reading
from bot.dice.tree import Check
from bot.odds.chance import chance_of
from bot.play.panel.action_form import ActionForm
from bot.play.panel.fields import SWITCH, YES, Field
from bot.play.panel.forms import Filled, Form
from bot.render.text.cards import track_lines
from bot.render.text.changes import entry_text
from bot.render.wording import plain, tr, tr_plural, word
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, ITEM, Entry
from bot.store.panels import Picks

_MOST_TRACKS = _MOST_NPCS = 6
_A_LIST = 700
_A_PROMPT = 34
"""What a phone shows of a menu's prompt."""
_ABBREVIATIONS = {"ac", "dc", "ep", "hp", "mp", "xp"}


def caption(name: str) -> str:
    """The name of an action, a roll or an option, as a label."""
    text = plain(key_text(name.removeprefix("with ").replace("_", " ")))
    text = " ".join(each.upper() if each in _ABBREVIATIONS else each for each in text.split())
    return text[:1].upper() + text[1:]


def field_prompt(field: Field) -> Message:
    """A field's name, with its meaning if that would not be cut short."""
    name = caption(field.key)
    whole = msg("{option}: {meaning}", option=name, meaning=field.about)
    return (
        whole if field.about and len(plain(whole)) <= _A_PROMPT else msg("{option}…", option=name)
    )


def _is_unexplained(field: Field) -> bool:
    """Whether its meaning is neither in its prompt, nor under **Type it…** or **Yes**."""
    is_told = field.longest or field.options == SWITCH or not field.about
    return not (is_told or plain(field.about) in plain(field_prompt(field)))


def listed(entries: Sequence[Entry], room: int) -> str:
    """As many as fit, and how many do not."""
    parts: list[str] = []
    for entry in entries:
        if sum(map(len, parts)) + len(text := entry_text(entry, brief=True)) > room:
            left = len(entries) - len(parts)
            return ", ".join([*parts, tr_plural("and {count} more", "and {count} more", left)])
        parts.append(text)
    return ", ".join(parts)


def home_text(who: Character, has_turn: bool) -> str:
    lines = [tr("**{who}** · ▶️ your turn" if has_turn else "**{who}**", who=who)]
    lines += islice(track_lines(who), _MOST_TRACKS)
    if effects := who.sheet.all(EFFECT):
        lines.append("-# " + listed(effects, _A_LIST // 2))
    return "\n".join(lines)


def things_text(who: Character) -> str:
    none = tr("none")
    return "\n".join(
        [
            tr("**{who}**", who=who),
            tr("**Effects:** {list:raw}", list=listed(who.sheet.all(EFFECT), _A_LIST) or none),
            tr("**Gear:** {list:raw}", list=listed(who.sheet.all(ITEM), _A_LIST) or none),
        ]
    )


def table_text(npcs: Sequence[str]) -> str:
    """The GM's screen, with the first few of the NPCs at hand."""
    if not npcs:
        return tr("**The table** · add an NPC to begin.")
    names = [escape(shorten_name(name, 30)) for name in npcs[:_MOST_NPCS]]
    if left := len(npcs) - len(names):
        names.append(tr_plural("and {count} more", "and {count} more", left))
    return tr("**The table**\n-# NPCs: {names:raw}", names=", ".join(names))


def picked_labels(field: Field, picks: Picks) -> list[Text]:
    labels = {each.key: each.label for each in field.options}
    return [labels.get(pick, pick) for pick in picks.get(field.key, ())]


def again_label(form: Form, fields: Sequence[Field], picks: Picks) -> Message:
    """What **Again** would do: the form, and whatever was picked in it."""
    picked: list[str] = []
    for field in fields:
        if field.options != SWITCH:
            picked += map(plain, picked_labels(field, picks))
        elif YES in picks.get(field.key, ()):
            picked.append(caption(field.key))
    return msg("↻ {what}", what=shorten(" · ".join([caption(form.name), *picked]), 38))


def form_text(who: Character, form: Form, filled: Filled, in_sight: Collection[str]) -> str:
    """`in_sight` is the fields whose menus show what is picked. The others' picks are listed."""
    lines = [tr("**{who}** · **{what}**", who=who, what=caption(form.name))]
    if (about := word(form.about)) and about != caption(form.name):
        lines.append(f"-# {about}")
    for field in filled.fields:
        if field.key not in in_sight and (labels := picked_labels(field, filled.picks)):
            shown = shorten(", ".join(map(plain, labels)), 100)
            lines.append(tr("{option}: **{picked}**", option=caption(field.key), picked=shown))
        elif field.key in in_sight and _is_unexplained(field) and field.key not in filled.picks:
            lines.append(
                tr("-# {option}: {meaning}", option=caption(field.key), meaning=field.about)
            )
    missing = [each for each in filled.fields if each.required and each.key not in filled.picks]
    if missing and not missing[0].options:
        what = caption(missing[0].key)
        lines.append(tr("**{what}** has nothing to pick from yet, but you can type it.", what=what))
    elif filled.problem:
        lines.append("⚠ " * bool(filled.picks) + shorten(word(filled.problem), 400))
    elif check := filled.check:
        lines += _forecast(check, is_action=isinstance(form, ActionForm))
    return "\n".join(lines)


def _forecast(check: Check, *, is_action: bool) -> list[str]:
    """The chance and the roll. With no chance, an action's first roll alone would only puzzle."""
    roll, chance = reading(check), chance_of(check)
    if chance is None:
        return [] if is_action else [tr("🎲 {roll:code}", roll=roll)]
    return [
        tr(
            "🎲 **{chance:%} to win**" if check.contest else "🎲 **{chance:%} to succeed**",
            chance=chance,
        ),
        tr("-# {roll:code}", roll=roll),
    ]
