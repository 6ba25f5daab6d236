"""The screen that leads from a bare name to a playable character. It is drawn from the sheet."""

from collections.abc import Iterator, Sequence

from bot.chat.panel import controls as panel
from bot.chat.panel.menus import in_rows, windowed
from bot.chat.runtime.messages.controls import ROWS, Button, Item, Menu, button, menu
from bot.chat.runtime.messages.replies import Reply
from bot.chat.start import controls
from bot.core.markup import shorten_name
from bot.core.message import Message, Text, declared, key_text, msg
from bot.play.context import Context
from bot.render.text.admin.start import guide_text
from bot.rules.creation import (
    A_FORM,
    Asked,
    forms_left,
    is_ready,
    is_unbuilt,
    lists_to_ask,
    own_creation,
    questions,
)
from bot.rules.game import Game
from bot.rules.procedures.lines import Option
from bot.sheets.character import Character
from bot.sheets.sheet import ITEM


def guide(
    context: Context,
    who: Character,
    notes: Sequence[Message] = (),
    more: Sequence[Button] = (),
    window: int = 0,
    *,
    is_reported: bool = False,
) -> Reply:
    """The next step's button is highlighted, and the text says what it is."""
    game = context.games[who.game.key]
    own, forms = own_creation(game), questions(game).forms
    sample = [button(msg("Use the sample"), controls.SAMPLE, who.id)]
    sample *= is_unbuilt(who) and bool(game.declared.sample[1])
    if own and is_unbuilt(who):
        first = _form(msg("Choose the numbers"), who, controls.CREATE, primary=True)
        step = msg("**Next:** {how}.", how=declared(own.description))
        rows = in_rows([first, *sample, *more], most=ROWS)
        return Reply(guide_text(who, step, notes), rows, private=True)

    forms = () if own else forms
    lacking = forms_left(game, who)
    needs_values = is_unbuilt(who) and not lacking
    is_armed = bool(who.sheet.all(ITEM))
    numbers = (
        _form(_label(form), who, f"{controls.NUMBERS}{at}", primary=lacking[:1] == [at])
        for at, form in enumerate(forms)
    )
    items: list[Item] = [*in_rows([*numbers], most=2), *([] if own else _skills(game, who, window))]
    weapons = _weapons(game, who, is_armed, is_next=not (lacking or needs_values or is_armed))
    extras = [*_extras(game, who, has_own=bool(own))]
    play = button(msg("Play ▶"), panel.SCREEN, who.id, 0, panel.HOME, primary=is_ready(game, who))
    if lacking:
        step = msg("**Next:** tap the blue button, and fill in the numbers.")
    elif needs_values and questions(game).skills:
        step = msg("**Next:** pick your best skills from the menu.")
    elif needs_values:
        step = msg("**Next:** give your numbers in **Other values**.")
    elif not is_armed:
        step = msg("**Next:** take a weapon.")
        stand_ins = msg("The rules list no weapons, so these have stand-in numbers.")
        notes = [*notes, *[stand_ins] * bool(game.declared.creation.weapons)]
    else:
        step = msg("**Ready.** Tap **Play**, or add more first.")
    groups = ([*weapons], extras) if own else ([*weapons, *extras],)
    items += in_rows(*groups, [play, *sample, *more], most=ROWS - len(items))
    return Reply(guide_text(who, step, notes, is_reported=is_reported), items, private=True)


def _form(label: Text, who: Character, key: str, *, primary: bool = False) -> Button:
    return button(label, controls.FORM, who.id, key, primary=primary)


def _label(form: Sequence[Asked]) -> str:
    names = [each.name for each in form]
    whole = " ".join(names)
    ends = dict.fromkeys(shorten_name(name, 12) for name in (names[0], names[-1]))
    return whole if len(whole) <= 20 else " … ".join(ends)


def _skills(game: Game, who: Character, window: int) -> Iterator[Menu]:
    options = [
        Option(str(at), each.name, who.formula(each.name) if who.is_set(each.name) else "")
        for at, each in enumerate(questions(game).skills)
    ]
    if options:
        title = msg("Skills: pick up to {most} at a time…", most=A_FORM)
        yield menu(title, windowed(options, window), controls.SKILLS, who.id, window, most=A_FORM)


def _weapons(game: Game, who: Character, is_armed: bool, *, is_next: bool) -> Iterator[Button]:
    offered = [] if is_armed else game.declared.creation.weapons
    for name in offered:
        yield button(name, controls.WEAPON, who.id, name, primary=is_next)
    label = msg("Other…" if offered else "Weapon…")
    yield _form(label, who, controls.ARMS, primary=is_next and not offered)


def _extras(game: Game, who: Character, *, has_own: bool) -> Iterator[Button]:
    if titles := [*game.rules.fields, *(each.title for each in lists_to_ask(game))]:
        first = key_text(titles[0])
        label = msg("{what}…", what=first) if len(titles) == 1 else msg("Details…")
        yield _form(label, who, controls.DETAILS)
    if not has_own:
        yield _form(msg("Other values…"), who, controls.VALUES)
    for each in game.declared.creation.then:
        yield button(key_text(each.title), panel.SCREEN, who.id, 0, f"do {each.action}")
