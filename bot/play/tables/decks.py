"""Making a deck, drawing from it, shuffling it, and seeing which cards are out."""

from msgspec.structs import replace

from bot.core import workload
from bot.core.frozen import Frozen
from bot.core.markup import tidy_name
from bot.core.message import Text, msg, plural
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.rolling.faces import unshared
from bot.play import audience
from bot.play.characters import finding as characters
from bot.play.context import Context
from bot.play.rolls import rolling
from bot.play.tables import finding, keeping
from bot.play.tables.finding import Available
from bot.play.tables.keeping import Kept
from bot.rules.tables import decks
from bot.rules.tables.brackets import check_table_name
from bot.rules.tables.decks import Deck, Pack
from bot.rules.tables.rolling import TableRoller
from bot.rules.tables.table import Draw, Drawn, Table
from bot.store import rolls, tables
from bot.store.records import Record, To
from bot.store.tables import Heading, Out

_MOST_DRAWS_SHOWN = 100


class DeckView(Frozen, frozen=True):
    """A deck as one user may see it. Which cards are left is never told."""

    name: str
    size: int
    left: int
    face_up: tuple[Text, ...]
    in_secret: tuple[Text, ...]
    """Those drawn here in secret that this user may see."""

    @property
    def unseen(self) -> int:
        return self.size - self.left - len(self.face_up) - len(self.in_secret)


async def new(
    context: Context, name: str, pack: Pack | None, table: str | None
) -> tuple[Kept, int]:
    """Make a full deck, and return it with its number of cards."""
    if pack and table:
        raise Refusal("Choose either a `kind` or a `table`.")
    name = tidy_name(name)
    check_table_name(name)
    async with context.transaction() as inside:
        if table:
            deck = decks.deck_from(name, await (await keeping.available(inside)).read(table))
        else:
            deck = decks.pack_of(name, pack or "standard")
        done, replaced = await keeping.save(inside, deck)
    return Kept(done, name, replaced), len(deck.cards)


async def listed(context: Context) -> list[Heading]:
    return list((await tables.in_use(context.reader, "deck")).values())


async def _load(context: Context, name: str) -> tuple[Heading, Deck, Out]:
    heading = await finding.deck_called(context, name)
    if found := await tables.deck(context.reader, heading.id):
        return heading, *found
    raise Refusal("There is no deck called {name:code} here.", name=name)


def _too_few(deck: Deck, left: int) -> Refusal:
    none = msg("{name:code} has no cards left.", name=deck.name)
    some = plural(
        "{name:code} has only {count} card left.",
        "{name:code} has only {count} cards left.",
        left,
        name=deck.name,
    )
    return Refusal(some if left else none).plus(msg("`/deck shuffle` puts them all back."))


async def draw(context: Context, name: str, count: int, to: To) -> Record:
    """Take cards out and log them in one transaction, so that none can come twice or be lost."""
    if to in ("gm", "blind"):
        context.require_gms(msg("A draw for the GM"))
    async with context.transaction() as inside:
        roller = await characters.active(inside)
        heading, deck, out = await _load(inside, name)
        left = len(deck.cards) - len(out)
        if count > left:
            raise _too_few(deck, left)
        reached = await _tables_of(inside, heading, await Available.to(inside, roller))
        heavy = bool(deck.most_throws) and finding.is_heavy(
            count * deck.most_throws, reached.values()
        )

        def job() -> tuple[list[int], tuple[Drawn, ...]]:
            faces = unshared(context.services.faces) if heavy else context.services.faces
            places, filling = decks.pick(deck, out, count, faces), TableRoller(reached, faces)
            cards = (deck.cards[place] for place in places)
            return places, tuple(filling.fill(c) if isinstance(c, str) else Drawn(c) for c in cards)

        places, drawn = await workload.off_loop(job, when=heavy)
        record = replace(
            rolling.record_of(context, (), roller),
            draws=(Draw(deck.name, drawn, cards_left=left - count),),
            to=to,
            gms=context.gms if to in ("gm", "blind") else (),
        )
        await tables.set_out(inside.writer, heading.id, out | dict.fromkeys(places, record.id))
        await rolls.put(inside.writer, record)
    return record


async def _tables_of(context: Context, deck: Heading, here: Available) -> dict[str, Table]:
    """The tables that a deck's cards roll."""
    for name in deck.calls:
        if name_key(name) not in here.known:
            if finding.controls(context, deck):
                raise here.no_such(name)
            raise Refusal("A card in that deck rolls a table that does not exist. Tell the GM.")
    return await here.reached_from(deck.calls, private=True)


async def again(context: Context, id: int) -> Record:
    """Draw as many cards as a logged draw did, for the same audience."""
    record = await rolling.logged(context, id)
    if record.user != context.caller.user and record.to != "everyone":
        raise Refusal("Only whoever made that draw can repeat it. Make your own with `/deck draw`.")
    (earlier,) = record.draws
    return await draw(context, earlier.name, len(earlier.drawn), record.to)


async def shuffle(context: Context, name: str) -> Deck:
    async with context.transaction() as inside:
        heading, deck, _ = await _load(inside, name)
        finding.require_control(inside, heading)
        await tables.set_out(inside.writer, heading.id, {})
    return deck


async def view(context: Context, name: str) -> DeckView:
    """The cards that are out are read from this channel's log, under the rules of `/history`."""
    _, deck, out = await _load(context, name)
    ids = list(dict.fromkeys(out.values()))
    records = await rolls.among(context.reader, context.caller.channel, ids, _MOST_DRAWS_SHOWN)
    seen = [each for each in reversed(records) if audience.may_view(context, each)]

    def cards(*, secret: bool) -> tuple[Text, ...]:
        draws = (draw for each in seen if each.secret == secret for draw in each.draws)
        return tuple(card.text for draw in draws for card in draw.drawn)

    size = len(deck.cards)
    return DeckView(deck.name, size, size - len(out), cards(secret=False), cards(secret=True))
