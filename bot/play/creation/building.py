"""The steps of making a character. Each is one change to its sheet, which `/undo` takes back."""

from collections.abc import Mapping

from bot.core.markup import one_line, tidy_name
from bot.core.message import Message, msg
from bot.core.refusal import Refusal
from bot.play.characters import editing, finding, ledger, macros
from bot.play.context import Context
from bot.play.creation import filling
from bot.play.panel.action_form import ActionForm
from bot.play.procedures.runner import Played
from bot.rules.actions import Action
from bot.rules.creation import is_unbuilt, lists_to_ask
from bot.rules.game import Game
from bot.rules.orders import Changes, SetItem
from bot.sheets.as_typed import belongings
from bot.sheets.changing.changes import Change, Put
from bot.sheets.character import Character
from bot.sheets.sheet import FIELD, VALUE, Entry, Sheet


async def begin(context: Context, game: Game, name: str) -> Character:
    """Store a sheet with nothing but its name, or go back to one that was left so."""
    found = await filling.begun(context, Sheet(name, game.key))
    return found or (await editing.new(context, game, name, ""))[0]


def _require_unbuilt(who: Character) -> None:
    if not is_unbuilt(who):
        raise Refusal("{who} has stats already. Change them with `/sheet edit`.", who=who)


async def take_sample(context: Context, who: Character) -> None:
    game = context.games[who.game.key]
    sample, _ = await editing.draft(game, who.name, game.declared.sample[1])

    def order(current: Character) -> Changes:
        _require_unbuilt(current)
        return Changes(tuple(filling.changes(current, sample)))

    await ledger.change(context, msg("Sample character"), [who.id], order)


async def create(
    context: Context, who: Character, action: Action, typed: Mapping[str, str]
) -> Played:
    """Run the game's own creation, which fills in its user's begun sheet of that name."""
    _require_unbuilt(who)
    if who.sheet.owner != context.caller.user or who.sheet.npc:
        raise Refusal("Only {who}'s player can do that.", who=who)
    picks = {key: tuple(filter(str.strip, text.splitlines())) for key, text in typed.items()}
    return await ActionForm(context, who, action).perform(picks | {"name": (who.name,)})


async def set_numbers(context: Context, who: Character, typed: Mapping[str, str]) -> list[Message]:
    """Set each name to what was typed for it, and return what to warn of. A blank is left alone."""
    lines = [
        f'"{name}" = {text}'
        for name, text in ((name, one_line(text)) for name, text in typed.items())
        if text and text != getattr(who.sheet.entry(VALUE, name), "text", "")
    ]
    return (await editing.set_values(context, who, "\n".join(lines)))[1] if lines else []


async def arm(
    context: Context, who: Character, weapon: str, properties: str = "", damage: str = ""
) -> list[Message]:
    """Add a weapon, with its numbers or with a macro that rolls its damage."""
    warnings: list[Message] = []
    async with context.transaction() as inside:
        order = SetItem(tidy_name(weapon), None, properties or None)
        await ledger.change(inside, msg("Item"), [who.id], lambda _: order)
        if damage.strip():
            whose = finding.exact_names([who.sheet])
            _, warnings = await macros.save(inside, f"{weapon} damage", damage, "character", whose)
    return warnings


async def describe(context: Context, who: Character, typed: Mapping[str, str]) -> None:
    """Set text fields, and add to lists what has commas between. Each is given by its title."""
    kinds = {each.title: each.kind for each in lists_to_ask(context.games[who.game.key])}

    def order(current: Character) -> Changes:
        changes: list[Change] = []
        for title, text in typed.items():
            if title in kinds:
                for name in filter(None, map(tidy_name, text.split(","))):
                    changes += belongings.listed(current, kinds[title], name, None, None)
            elif title in current.rules.fields and text.strip():
                changes.append(Put(current.id, Entry(FIELD, title, text=tidy_name(text))))
        return Changes(tuple(changes))

    if any(map(str.strip, typed.values())):
        await ledger.change(context, msg("Set"), [who.id], order)
