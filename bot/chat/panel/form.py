"""The screen of one action or roll: a menu for each option, and the button that does it."""

from msgspec.structs import replace

from bot.chat.panel import controls
from bot.chat.panel.controls import back, to
from bot.chat.panel.menus import TYPE, windowed
from bot.chat.runtime.messages.controls import ROWS, Item, Row, button, menu, page_of
from bot.chat.runtime.messages.replies import Reply
from bot.core.message import msg
from bot.play.context import Context
from bot.play.panel import forms
from bot.play.panel.fields import YES, Field
from bot.play.panel.forms import Form
from bot.render.text.panel import caption, field_prompt, form_text
from bot.rules.procedures.lines import Option
from bot.sheets.character import Character
from bot.store.panels import Memory


def _lines(field: Field, picked: tuple[str, ...], window: int) -> list[Option]:
    """The menu's lines, with what has been typed among them."""
    offered = {each.key for each in field.options}
    options = [*(Option(it[:100], it) for it in picked if it not in offered), *field.options]
    lines = windowed(options, window, [it[:100] for it in picked], can_type=field.longest > 0)
    # A menu shows its pick in place of its prompt, and "+1" or "Yes" alone says nothing.
    first = next((each for each in lines if each.chosen), None)
    for at, each in enumerate(lines):
        if each.key in (TYPE, YES):
            lines[at] = replace(each, description=field.about)
        if each is first:
            label = msg("{option}: {picked}", option=caption(field.key), picked=each.label)
            lines[at] = replace(lines[at], label=label)
    return lines


async def form_screen(
    context: Context, who: Character, form: Form, memory: Memory, page: int, at: tuple[str, int]
) -> Reply:
    filled = await forms.filled(context, form, memory)
    fields, page, pages = page_of(filled.fields, page, ROWS - 1)
    items: list[Item] = []
    in_sight = []
    for field in fields:
        window = at[1] if at[0] == field.key else 0
        picked = filled.picks.get(field.key, ())
        lines = _lines(field, picked, window)
        in_sight += [field.key] * (sum(each.chosen for each in lines) == len(picked))
        arguments = who.id, page, window, form.id, field.key
        items.append(
            menu(field_prompt(field), lines, controls.PICK, *arguments, least=0, most=field.most)
        )
    go = who.id, memory.turn, False, form.id
    is_ready = filled.is_complete
    buttons = [button(caption(form.name), controls.GO, *go, primary=True, disabled=not is_ready)]
    if pages > 1:
        more = msg("Options {page}/{pages} ▶", page=page + 1, pages=pages)
        buttons.append(to(more, who.id, form.id, (page + 1) % pages))
    text = form_text(who, form, filled, in_sight)
    return Reply(text, [*items, Row((*buttons, back(who.id)))], private=True)
