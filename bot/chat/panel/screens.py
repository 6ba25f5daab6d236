"""The panel's screens. Each is drawn from what is stored, for a user who controls the sheet."""

from collections.abc import Iterator

from bot.chat.panel import controls
from bot.chat.panel.campaign import party_screen
from bot.chat.panel.controls import (
    COUNTERS,
    GIVING,
    HOME,
    OTHERS,
    PARTY,
    STASH,
    TABLE,
    THINGS,
    back,
    to,
)
from bot.chat.panel.form import form_screen
from bot.chat.panel.goods import goods_screen
from bot.chat.panel.home import home_screen, others_screen
from bot.chat.panel.menus import in_rows
from bot.chat.panel.table import table_screen
from bot.chat.runtime.messages.controls import Button, Item, Row, button, menu, page_of
from bot.chat.runtime.messages.replies import Reply
from bot.core.frozen import Frozen
from bot.core.markup import shorten_name, with_sign
from bot.core.message import msg
from bot.play.characters import finding
from bot.play.context import Context
from bot.play.panel import forms
from bot.render.text.changes import gauge_text
from bot.render.text.panel import things_text
from bot.render.wording import tr
from bot.rules.procedures.lines import MOST_OPTIONS, Option
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, ITEM, STOWED

_ROWS = 4
"""Of a screen's own, above its row of buttons."""


class Screen(Frozen, frozen=True):
    sheet: int
    name: str = HOME
    page: int = 0
    window: tuple[str, int] = ("", 0)
    """A long menu's key, and which stretch of it is shown."""


async def drawn(context: Context, screen: Screen) -> Reply:
    if screen.name == TABLE or not screen.sheet:
        return await table_screen(context, screen.sheet, screen.window)
    who = await finding.load(context, screen.sheet, "change")
    if screen.name == COUNTERS:
        return _counters(who, screen.page)
    if screen.name == PARTY:
        return await party_screen(context, who, screen.page)
    if screen.name in (GIVING, STASH):
        return await goods_screen(context, who, screen.name, screen.page, screen.window)
    if screen.name == THINGS:
        return _things(who)
    memory, known = await forms.remembered(context, who), forms.forms_of(context, who)
    if form := known.get(screen.name):
        return await form_screen(context, who, form, memory, screen.page, screen.window)
    if screen.name == OTHERS:
        return others_screen(context, who, known, screen.page)
    return await home_screen(context, who, known, memory, screen.window)


def _steppers(who: Character, page: int, names: list[str]) -> Iterator[Row]:
    for name in names:

        def step(by: int, name: str = name) -> Button:
            return button(with_sign(by), controls.STEP, who.id, page, by, name)

        label = f"{shorten_name(name, 12)} {gauge_text(who.gauges[name])}"
        typed = button(label, controls.STEP, who.id, page, 0, name, primary=True)
        is_small = (who.gauges[name].maximum or 6) <= 5
        yield Row(
            (step(-1), typed, step(1))
            if is_small
            else (step(-5), step(-1), typed, step(1), step(5))
        )


def _counters(who: Character, page: int) -> Reply:
    names, page, pages = page_of([*who.gauges], page, _ROWS)
    buttons = [button(msg("Rest"), controls.CHORE, who.id, "rest"), back(who.id)]
    if pages > 1:
        more = msg("More {page}/{pages} ▶", page=page + 1, pages=pages)
        buttons.insert(0, to(more, who.id, COUNTERS, (page + 1) % pages))
    text = tr(
        "**{who}** · tap a counter to type an amount." if names else "**{who}** has no counters.",
        who=who,
    )
    return Reply(text, [*_steppers(who, page, names), Row(tuple(buttons))], private=True)


def _things(who: Character) -> Reply:
    effects = [Option(each.name, each.name) for each in who.sheet.all(EFFECT)][:MOST_OPTIONS]
    items: list[Item] = [menu(msg("End an effect…"), effects, controls.END_EFFECT, who.id)] * bool(
        effects
    )
    stowed = [Option(it.name, it.name) for it in who.sheet.all(ITEM) if it.flag(STOWED)]
    if stowed:  # The newest are the likeliest to be wanted.
        items.append(menu(msg("Ready an item…"), stowed[-MOST_OPTIONS:], controls.READY, who.id))
    chores = [
        (msg("Add an item"), "item"),
        (msg("Add an effect"), "effect"),
        (msg("Sheet"), "card"),
    ]
    chores += [
        (msg("Save to bestiary"), "save"),
        (msg("Remove this NPC"), "remove"),
    ] * who.sheet.npc
    buttons = [button(label, controls.CHORE, who.id, chore) for label, chore in chores]
    rows = in_rows([*buttons, to(msg("Give"), who.id, GIVING), back(who.id)], most=_ROWS - 1)
    return Reply(things_text(who), [*items, *rows], private=True)
