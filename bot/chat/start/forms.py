"""The boxes of each of the guide's forms."""

from collections.abc import Iterable, Iterator

from bot.chat.runtime.messages.replies import Field
from bot.chat.start import controls
from bot.core.message import Text, declared, key_text, msg
from bot.core.refusal import Refusal
from bot.play.panel.fields import SWITCH
from bot.render.text.panel import caption
from bot.rules import actions
from bot.rules.creation import (
    A_FORM,
    Asked,
    lists_to_ask,
    options_to_ask,
    own_creation,
    questions,
)
from bot.rules.game import Game
from bot.rules.procedures.lines import Option
from bot.sheets.character import Character
from bot.sheets.limits import MAX_NOTE
from bot.sheets.sheet import FIELD

_LONGEST_WEAPON = 40
_A_LINE = 200


def fields_of(game: Game, who: Character, key: str) -> list[Field]:
    asked, places = questions(game), [int(at) for at in key[1:].split(",") if at]
    fields: Iterable[Field] = ()
    match key[:1]:
        case controls.CREATE if own := own_creation(game):
            fields = map(_for_option, options_to_ask(own))
        case controls.NUMBERS if places[0] < len(asked.forms):
            fields = (_for_number(who, each, each.suggested) for each in asked.forms[places[0]])
        case controls.PICKED if max(places) < len(asked.skills):
            fields = (_for_number(who, asked.skills[at], "") for at in places)
        case controls.VALUES:
            example = msg("Stealth 2, Mana 5/5")
            fields = [Field("values", msg("Values, one to a line"), MAX_NOTE, example)]
        case controls.ARMS:
            fields = _for_weapon(game)
        case controls.DETAILS:
            fields = _for_details(game, who)
    if found := [*{each.key: each for each in fields}.values()][:A_FORM]:
        return found
    raise Refusal("That choice is no longer on offer.")


def _for_number(who: Character, asked: Asked, otherwise: str) -> Field:
    label: Text = asked.name
    if asked.usual:
        least, most = asked.usual
        label = msg("{name} ({least} to {most})", name=asked.name, least=least, most=most)
    text = who.formula(asked.name) if who.is_set(asked.name) else otherwise
    return Field(asked.name, label, _A_LINE, who.formula(asked.name), text)


def _for_option(option: actions.Option) -> Field:
    choices = tuple(Option(value, label) for value, label in option.choices.items())
    return Field(
        option.name,
        caption(option.name),
        MAX_NOTE if option.type is str else 12,
        text=str(option.default or ""),
        about=declared(option.kind.description),
        options=SWITCH if option.type is bool else choices,
    )


def _for_weapon(game: Game) -> Iterator[Field]:
    yield Field("name", msg("The weapon"), _LONGEST_WEAPON, msg("Sword"), required=True)
    if weapons := game.declared.creation.weapons:
        example = next(iter(weapons.values()))
        yield Field("properties", msg("Its numbers"), _A_LINE, text=example)
    else:
        yield Field("damage", msg("Its damage roll, if it has one"), _A_LINE, "1d8+2")


def _for_details(game: Game, who: Character) -> Iterator[Field]:
    for name in game.rules.fields:
        entry = who.sheet.entry(FIELD, name)
        yield Field(name, name, 500, text=entry.text[:500] if entry else "")
    for each in lists_to_ask(game):
        yield Field(each.title, key_text(each.title), 500, msg("Any to add, with commas between"))
