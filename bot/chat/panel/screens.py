"""The panel's screens. Each is drawn from what is stored, for a user who controls the sheet."""

from collections.abc import Iterator

from msgspec.structs import replace

from bot.chat.panel import controls
from bot.chat.panel.campaign import party_screen
from bot.chat.panel.controls import COUNTERS, HOME, PARTY, TABLE, THINGS
from bot.chat.panel.menus import MORE, windowed
from bot.chat.panel.table import table_screen
from bot.chat.runtime.controls import Button, Item, Row, button, menu, page_of
from bot.chat.runtime.replies import Reply
from bot.core.frozen import Frozen
from bot.core.markup import shorten_name, with_sign
from bot.core.message import Text, msg
from bot.play.characters import finding
from bot.play.context import Context
from bot.play.fights import fighting
from bot.play.panel import forms
from bot.play.panel.action_form import ActionForm
from bot.play.panel.fields import Field
from bot.play.panel.forms import Form
from bot.render.text.changes import gauge_text
from bot.render.text.panel import again_label, caption, form_text, home_text, things_text
from bot.render.wording import tr
from bot.rules.procedures.lines import MOST_OPTIONS, Option
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT
from bot.store.panels import Memory

_ROWS = 4
"""Of a screen's own, above its row of buttons."""
_BACK = msg("◀ Back")


class Screen(Frozen, frozen=True):
    sheet: int
    name: str = HOME
    page: int = 0
    window: tuple[str, int] = ("", 0)
    """A long menu's key, and which stretch of it is shown."""


async def drawn(context: Context, screen: Screen) -> Reply:
    if screen.name == TABLE or not screen.sheet:
        return await table_screen(context, screen.sheet, screen.page)
    who = await finding.load(context, screen.sheet, "change")
    if screen.name == COUNTERS:
        return _counters(who, screen.page)
    if screen.name == PARTY:
        return await party_screen(context, who, screen.page)
    if screen.name == THINGS:
        return _things(who)
    memory, known = await forms.remembered(context, who), forms.forms_of(context, who)
    if form := known.get(screen.name):
        return await _form(context, who, form, memory, screen)
    return await _home(context, who, known, memory, screen.window[1])


def _to(label: Text, who: Character, name: str, page: int = 0, *, primary: bool = False) -> Button:
    return button(label, controls.SCREEN, who.id, page, name, primary=primary)


def featured(context: Context, who: Character, known: dict[str, Form]) -> list[Form]:
    """The forms that have buttons: the game's chosen actions, or a written game's first rolls."""
    names = context.games[who.game.key].declared.featured
    actions = {form.name: form for form in known.values() if isinstance(form, ActionForm)}
    return [actions[name] for name in names if name in actions] or [*known.values()][1:4]


async def aimed(context: Context, who: Character) -> tuple[Form, Field] | None:
    """The form that picking a target opens, and its field for that."""
    for form in featured(context, who, forms.forms_of(context, who))[:1]:
        for field in await form.fields():
            if field.names_characters and field.required:
                return form, field
    return None


async def _home(
    context: Context, who: Character, known: dict[str, Form], memory: Memory, window: int
) -> Reply:
    ordinary, chosen = next(iter(known.values())), featured(context, who, known)
    items: list[Item] = []
    if rolls := await _quick_options(context, who, memory):
        items.append(menu(msg("🎲 Roll…"), rolls, controls.QUICK, who.id, memory.turn))
    if aim := await aimed(context, who):
        others = [each for each in aim[1].options if each.key != f"#{who.id}"]
        title = msg("🎯 {what}…", what=caption(aim[0].name))
        items += [menu(title, windowed(others, window), controls.AIM, who.id, window)] * bool(
            others
        )
    buttons = [_to(caption(form.name), who, form.id, primary=True) for form in chosen]
    items.append(Row((*buttons, _to(msg("Roll with…"), who, ordinary.id))))
    rest = [form for form in known.values() if form is not ordinary and form not in chosen]
    if rest:
        options = [Option(form.id, caption(form.name), form.about) for form in rest]
        items.append(menu(msg("More…"), options[:MOST_OPTIONS], controls.GO_TO, who.id))
    last = [
        _to(msg("Counters"), who, COUNTERS),
        _to(msg("Gear"), who, THINGS),
        _to(msg("Party"), who, PARTY),
        _to(msg("Table"), who, TABLE),
    ]
    if form := known.get(memory.last_form):
        label = again_label(form, await form.fields(), memory.last_picks)
        last.insert(0, button(label, controls.GO, who.id, memory.turn, True, form.id))
    turn = await fighting.whose_turn(context)
    text = home_text(who, has_turn=turn is not None and turn.id == who.id)
    return Reply(text, [*items, Row(tuple(last))], private=True)


async def _quick_options(context: Context, who: Character, memory: Memory) -> list[Option]:
    options = [
        replace(
            each, description="" if chance is None else msg("{chance:%} to succeed", chance=chance)
        )
        for each, chance in await forms.quick_rolls(context, who, memory, MOST_OPTIONS + 1)
    ]
    if len(options) > MOST_OPTIONS:
        options[MOST_OPTIONS - 1 :] = [Option(MORE, msg("More…"))]
    return options


async def _form(
    context: Context, who: Character, form: Form, memory: Memory, screen: Screen
) -> Reply:
    filled = await forms.filled(context, form, memory)
    fields, page, pages = page_of(filled.fields, screen.page, _ROWS)
    items: list[Item] = []
    for field in fields:
        window = screen.window[1] if screen.window[0] == field.key else 0
        picked = filled.picks.get(field.key, ())
        # What is picked stays in sight, and so can be unpicked, wherever it is in a long list.
        typed = [
            Option(pick[:100], pick)
            for pick in picked
            if all(it.key != pick for it in field.options)
        ]
        options = sorted(
            [*typed, *field.options],
            key=lambda each: each.key not in picked and len(field.options) > MOST_OPTIONS - 2,
        )
        title = msg("{option}: {meaning}", option=caption(field.key), meaning=field.about)
        shown = windowed(options, window, picked, can_type=field.longest > 0)
        arguments = who.id, page, window, form.id, field.key
        items.append(menu(title, shown, controls.PICK, *arguments, least=0, most=field.most))
    go = button(
        caption(form.name),
        controls.GO,
        who.id,
        memory.turn,
        False,
        form.id,
        primary=True,
        disabled=not filled.is_complete,
    )
    more = msg("Options {page}/{pages} ▶", page=page + 1, pages=pages)
    buttons = (go, *[_to(more, who, form.id, (page + 1) % pages)] * (pages > 1)) if pages else (go,)
    return Reply(
        form_text(who, form, filled), [*items, Row((*buttons, _to(_BACK, who, HOME)))], private=True
    )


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
    buttons = [button(msg("Rest"), controls.CHORE, who.id, "rest"), _to(_BACK, who, HOME)]
    if pages > 1:
        more = msg("More {page}/{pages} ▶", page=page + 1, pages=pages)
        buttons.insert(0, _to(more, who, COUNTERS, (page + 1) % pages))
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
    chores = (
        (msg("Add an item"), "item"),
        (msg("Add an effect"), "effect"),
        (msg("Sheet"), "card"),
    )
    items += [button(label, controls.CHORE, who.id, chore) for label, chore in chores]
    return Reply(things_text(who), [*items, _to(_BACK, who, HOME)], private=True)
