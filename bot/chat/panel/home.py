"""The panel's first screen: menus for a roll, a target and a spell, and the other screens."""

from msgspec.structs import replace

from bot.chat.panel import controls
from bot.chat.panel.controls import COUNTERS, OTHERS, PARTY, TABLE, THINGS, back, to
from bot.chat.panel.menus import MORE, in_rows, windowed
from bot.chat.panel.table import harming, passing
from bot.chat.runtime.messages.controls import ROWS, Item, button, menu
from bot.chat.runtime.messages.replies import Reply
from bot.core.message import msg
from bot.play.context import Context
from bot.play.fights import fighting
from bot.play.panel import forms
from bot.play.panel.action_form import SHEET, ActionForm
from bot.play.panel.fields import Field
from bot.play.panel.forms import Form
from bot.render.text.panel import again_label, caption, home_text
from bot.render.wording import tr
from bot.rules.procedures.lines import MOST_OPTIONS, Option
from bot.sheets.character import Character
from bot.sheets.sheet import SPELL
from bot.store import sheets
from bot.store.panels import Memory

_MOST_FEATURED = 4


def _featured(context: Context, who: Character, known: dict[str, Form]) -> list[Form]:
    """The game's chosen actions, or a written game's first rolls."""
    names = context.games[who.game.key].declared.featured[:_MOST_FEATURED]
    actions = {form.name: form for form in known.values() if isinstance(form, ActionForm)}
    return [actions[name] for name in names if name in actions] or [*known.values()][1:4]


def _others(context: Context, who: Character, known: dict[str, Form]) -> list[Form]:
    featured = _featured(context, who, known)
    return [form for form in [*known.values()][1:] if form not in featured]


async def _shortcut(form: Form, who: Character, *, is_first: bool) -> Field | None:
    """The field that opens a form from a menu: the first action's target, or a known spell."""
    if not isinstance(form, ActionForm):
        return None
    if not (is_first or (SPELL in form.required and who.sheet.all(SPELL))):
        return None
    for field in await form.fields_among(form.required):
        options = tuple(each for each in field.options if each.key != f"{SHEET}{who.id}")
        if options and (field.names_characters or field.key == SPELL):
            return replace(field, options=options)
    return None


async def home_screen(
    context: Context, who: Character, known: dict[str, Form], memory: Memory, at: tuple[str, int]
) -> Reply:
    ordinary, featured = next(iter(known.values())), _featured(context, who, known)
    menus: list[Item] = []
    if rolls := await _quick_options(context, who, memory):
        menus.append(menu(msg("🎲 Roll…"), rolls, controls.QUICK, who.id, memory.turn))
    opening = []
    for form in featured:
        if field := await _shortcut(form, who, is_first=form is featured[0]):
            title = msg(
                "🎯 {what}…" if field.names_characters else "✨ {what}…", what=caption(form.name)
            )
            window = at[1] if at[0] == form.id else 0
            shown = windowed(field.options, window)
            menus.append(menu(title, shown, controls.AIM, who.id, window, form.id, field.key))
        else:
            opening.append(to(caption(form.name), who.id, form.id, primary=True))
    if not any(isinstance(form, ActionForm) for form in featured):
        # No attack of this game works its damage out.
        fighters = await sheets.fighting_in(context.reader, context.caller.channel)
        menus += harming(fighters, who.id, controls.HOME, at)
    rest = [to(msg("Roll with…"), who.id, ordinary.id)]
    if _others(context, who, known):
        rest.append(to(msg("More…"), who.id, OTHERS))
    middle = [opening, rest] if len(opening) > 2 else [opening + rest]
    turn = await fighting.whose_turn(context)
    has_turn = turn is not None and turn.id == who.id
    first = await passing(context, who.id, has_turn=has_turn)
    # Learning a spell or spending XP is not something to repeat by a slip of the thumb.
    last = known.get(memory.last_form)
    if last and (last in featured or not isinstance(last, ActionForm)):
        label = again_label(last, await last.fields_among(memory.last_picks), memory.last_picks)
        first.insert(0, button(label, controls.GO, who.id, memory.turn, True, last.id))
    screens = [
        to(msg("Counters"), who.id, COUNTERS),
        to(msg("Gear"), who.id, THINGS),
        to(msg("Party"), who.id, PARTY),
        to(msg("Table"), who.id, TABLE),
    ]
    rows = in_rows(first, *middle, screens, most=ROWS - len(menus))
    return Reply(home_text(who, has_turn), [*menus, *rows], private=True)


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


def others_screen(context: Context, who: Character, known: dict[str, Form], window: int) -> Reply:
    others = sorted(_others(context, who, known), key=lambda form: caption(form.name))
    shown = windowed([Option(it.id, caption(it.name), it.about) for it in others], window)
    menus = [menu(msg("What to do…"), shown, controls.GO_TO, who.id, window)] if shown else []
    text = tr("**{who}** · everything else in this game", who=who)
    return Reply(text, [*menus, back(who.id)], private=True)
