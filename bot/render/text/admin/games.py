"""The words of `/game`."""

from collections.abc import Iterable, Iterator

from bot.core.message import Message, declared, key_text, msg
from bot.play.games.keeping import Proposal
from bot.render.wording import tr, tr_plural, word
from bot.rules.catalogue import Catalogue
from bot.rules.game import Game
from bot.rules.written.rolls.roll import Roll

_MOST_NAMED = 12


def _game(game: Game) -> Message:
    return msg("- {key:code} {title:term}", key=game.key, title=game.title)


def listed_lines(games: Catalogue, stored: Iterable[str]) -> Iterator[str]:
    """`stored` has the keys of the server's own files."""
    if keys := [*stored]:
        yield tr("**This server's games**")
        for key in keys:
            if games[key].is_ours:
                yield tr("- {key:code} can no longer be read. Export it, and mend it.", key=key)
            else:
                yield word(_game(games[key]))
    yield tr("**Games that come with me**")
    yield from (word(_game(game)) for game in games if game.is_ours)
    yield tr("-# A GM can add one with `/game new` or `/game import`.")


def _some(names: Iterable[str]) -> list[str]:
    named = [*dict.fromkeys(names)]
    return named[:_MOST_NAMED] + ["…"] * (len(named) > _MOST_NAMED)


def _sheet_lines(game: Game) -> Iterator[Message]:
    rules = game.rules
    values = [each for each in rules.values.items() if each[0] not in rules.track_rules]
    for title in dict.fromkeys(group.title for _, (_, group) in values):
        names = (rule.name for _, (rule, group) in values if group.title == title)
        yield msg("{title:term}: {names}", title=title, names=_some(names))
    if rules.tracks:
        yield msg("Counters: {names}", names=_some(rule.name for rule in rules.tracks))
    if others := [*rules.fields, *(rule.title for rule in rules.lists)]:
        yield msg("Also: {names}", names=_some(others))


def _roll_lines(game: Game, roll: Roll, *, is_default: bool) -> Iterator[Message]:
    scheme, file = roll.variants[""].scheme, roll.file
    command = game.key if is_default else f"{game.key} {roll.name}"
    dice = file.roll or ", ".join(file.dice.values())
    parts = [key_text(file.about)] * bool(file.about)
    parts += [msg("{dice:code}", dice=dice)] * bool(dice)
    yield msg("- **{command}** · {parts:dots}", command=command, parts=parts)
    if roll.options:
        yield msg("  Options: {names:code}", names=roll.options)
    if scheme.degrees:
        yield msg("  Results: {names:term}", names=_some(each.name for each in scheme.degrees))
    if scheme.follow_ups:
        yield msg("  Then: {names:term}", names=[each.label for each in scheme.follow_ups])


def game_lines(game: Game) -> Iterator[str]:
    """What a game has, as it was understood."""
    yield tr("**{title:term}** · {key:code}", title=game.title, key=game.key)
    yield from map(word, _sheet_lines(game))
    for place, roll in enumerate(game.rolls.values()):
        yield from map(word, _roll_lines(game, roll, is_default=not place))
    yield ""
    if game.tables:
        yield tr("Tables: {names:term}", names=_some(each.name for each in game.tables.values()))
    if topics := game.declared.topics:
        yield tr("In `/rules`: {names:term}", names=_some(each.title for each in topics))
    yield tr("Try {rolls:code or}.", rolls=[each.type for each in game.declared.examples[:3]])
    if credit := word(declared(game.declared.credit)):
        yield f"-# {credit}"


def proposal_lines(proposal: Proposal) -> Iterator[str]:
    """What saving it would do."""
    game, old = proposal.game, proposal.replaces
    if old is None:
        yield tr("Nothing is saved yet. This would be a new game here.")
    else:
        yield tr(
            "Nothing is saved yet. In this server it would stand in for my own **{title:term}**."
            if old.is_ours
            else "Nothing is saved yet. It would replace **{title:term}**.",
            title=old.title,
        )
    if proposal.sheets:
        yield tr_plural(
            "{count} sheet would play by it, and keep its values.",
            "{count:,} sheets would play by it, and keep their values.",
            proposal.sheets,
        )
    if old and (gone := [v for k, v in old.rules.names.items() if k not in game.rules.names]):
        yield tr("No longer on a new sheet: {names}", names=_some(gone))
    if old and (gone := [name for name in old.rolls if name not in game.rolls]):
        yield tr("No longer rolled: {names:code}", names=_some(gone))
