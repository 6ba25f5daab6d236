"""What the bestiary's commands and the armoury's share: suggestions, lists and replies."""

from collections.abc import Iterable, Iterator

from bot.chat.commands.characters.undo import small_print, undo_button
from bot.chat.runtime.answering import update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.controls import page_buttons
from bot.chat.runtime.messages.replies import Reply, Upload, overflow
from bot.chat.runtime.registry import Control
from bot.chat.runtime.suggesting import MOST, Autocomplete, Suggestion, explained, suggester
from bot.core.markup import escape
from bot.core.message import Message, key_text
from bot.play.campaign.library import shelves
from bot.play.campaign.library.shelves import Kept
from bot.play.characters import finding
from bot.play.context import Context
from bot.render.text.changes import paged
from bot.render.text.rolls import MESSAGE_LIMIT
from bot.render.wording import tr, tr_plural, word
from bot.sheets.files.importing import Imported
from bot.sheets.sheet import Sheet
from bot.store.campaign import library
from bot.store.campaign.library import Shelf

SHELF = Control[bool, int]("shelf")
"""Whether it is the armoury, and the page."""
_A_PAGE = 8
_NAMES_SHOWN = 10


def saved_names(shelf: Shelf, *, numbered: bool = True) -> Autocomplete:
    """With `numbered`, namesakes are told apart by their ids."""

    async def suggest(context: Context, interaction: Interaction, typed: str) -> list[Suggestion]:
        found = await shelves.search(context, shelf, typed, limit=MOST)
        labels = finding.labels(found) if numbered else [each.name for each in found]
        games = (key_text(context.games[each.game].title) for each in found)
        return list(map(explained, labels, games))

    return suggester(suggest)


def numbers_of(saved: Sheet) -> str:
    """A saved item's properties, as they are typed."""
    return ", ".join(f"{key} {value}" for key, value in saved.entries[0].data.items())


def _line(context: Context, saved: Sheet) -> str:
    game = key_text(context.games[saved.game].title)
    if saved.entries and (numbers := numbers_of(saved)):
        return tr("**{name}** · {game} · {numbers:code100}", name=saved, game=game, numbers=numbers)
    return tr("**{who}** · {game}", who=saved, game=game)


async def listing(context: Context, shelf: Shelf, page: int) -> Reply:
    page, of_items = max(page, 0), shelf == "armoury"
    found = await shelves.search(context, shelf, limit=_A_PAGE + 1, skip=page * _A_PAGE)
    if page and not found:
        return await listing(context, shelf, 0)
    shown = await library.whole(context.reader, found[:_A_PAGE]) if of_items else found[:_A_PAGE]
    empty = tr(
        "The armoury is empty. The GM fills it with `/armoury save` or `import`."
        if of_items
        else "There is nothing in the bestiary that you can see. Begin with `/npc save`."
    )
    buttons = page_buttons(page, page + 1 + (len(found) > _A_PAGE), SHELF, of_items)
    return Reply("\n".join(_line(context, each) for each in shown) or empty, buttons, private=True)


@SHELF.handler
async def turn_page(interaction: Interaction, of_items: bool, page: int) -> None:
    context = await context_of(interaction)
    await update(interaction, await listing(context, "armoury" if of_items else "bestiary", page))


def remarks(imported: Imported) -> Iterator[str]:
    """What whoever imports a file should know of how it was read."""
    if imported.left_out:
        yield tr("**Not understood, and left out**")
        yield from (f"- {word(line)}" for line in imported.left_out)
    yield from small_print(imported.warnings)


def at_length(lines: list[str]) -> tuple[str, list[Upload]]:
    """As many lines as fit in a message, and a file of them all if some do not."""
    rest = "\n" + tr("-# The rest is in the attached file.")
    text, *more = paged(lines, MESSAGE_LIMIT - len(rest))
    whole = "\n".join(lines)
    return (text + rest, overflow(whole)) if more or len(text) < len(whole) else (text, [])


def kept_reply(
    kept: Kept,
    notes: Iterable[Message] = (),
    imported: Imported | None = None,
    *,
    of_items: bool = False,
) -> Reply:
    new, old = kept.new, kept.old
    if not new:
        lines = [tr("Removed **{name}**.", name=old[0])]
    elif len(new) > _NAMES_SHOWN:
        lines = [tr_plural("Saved {count} entry.", "Saved {count} entries.", len(new))]
    else:
        lines = [tr("Saved **{names:and}**.", names=list(new))]
        if of_items:
            lines += [
                f"-# {escape(f'{it.name}: {numbers_of(it)}')}" for it in new if numbers_of(it)
            ]
    if new and old:
        lines.append(
            tr_plural(
                "That replaces {count} saved before.",
                "That replaces {count} saved before.",
                len(old),
            )
        )
    text, uploads = at_length(
        [*lines, *small_print(notes), *(remarks(imported) if imported else ())]
    )
    return Reply(text, undo_button(kept.done), private=True, uploads=uploads)


def export_reply(about: Message, filename: str, data: bytes) -> Reply:
    return Reply(word(about), private=True, uploads=[Upload(filename, data)])
