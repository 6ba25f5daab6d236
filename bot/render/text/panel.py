"""The words of the panel's screens."""

from collections.abc import Sequence
from itertools import islice

from bot.core.markup import shorten
from bot.core.message import Message, Text, key_text, msg
from bot.dice.notation.spelling import reading
from bot.odds.chance import chance_of
from bot.play.panel.fields import Field
from bot.play.panel.forms import Filled, Form
from bot.render.text.cards import track_lines
from bot.render.text.changes import entry_text
from bot.render.wording import plain, tr, tr_plural, word
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, ITEM, Entry
from bot.store.panels import Picks

_MOST_TRACKS = 6
_A_LIST = 700


def caption(name: str) -> str:
    """The name of an action, a roll or an option, as a label."""
    text = plain(key_text(name.removeprefix("with ").replace("_", " ")))
    return text[:1].upper() + text[1:]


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


def picked_labels(field: Field, picks: Picks) -> list[Text]:
    labels = {each.key: each.label for each in field.options}
    return [labels.get(pick, pick) for pick in picks.get(field.key, ())]


def again_label(form: Form, fields: Sequence[Field], picks: Picks) -> Message:
    """What **Again** would do: the form, and whatever was picked in it."""
    picked = [plain(label) for field in fields for label in picked_labels(field, picks)]
    return msg("↻ {what}", what=shorten(" · ".join([caption(form.name), *picked]), 60))


def form_text(who: Character, form: Form, filled: Filled) -> str:
    lines = [tr("**{who}** · **{what}**", who=who, what=caption(form.name))]
    if about := word(form.about):
        lines.append(f"-# {about}")
    for field in filled.fields:
        if labels := picked_labels(field, filled.picks):
            shown = shorten(", ".join(map(plain, labels)), 100)
            lines.append(tr("{option}: **{picked}**", option=caption(field.key), picked=shown))
    if filled.problem:
        lines.append(f"⚠ {shorten(word(filled.problem), 400)}")
    elif check := filled.check:
        chance = chance_of(check)
        if chance is None:
            lines.append(tr("🎲 {roll:code}", roll=reading(check)))
        else:
            lines.append(
                tr(
                    "🎲 {roll:code} · {chance:%} to win"
                    if check.contest
                    else "🎲 {roll:code} · {chance:%} to succeed",
                    roll=reading(check),
                    chance=chance,
                )
            )
    return "\n".join(lines)
