"""The words of `/start`, and of the guide to making a character."""

from collections.abc import Sequence
from itertools import islice

from bot.core.markup import shorten
from bot.core.message import Message, key_text, msg
from bot.play.context import Context
from bot.render.text.admin.setup import NPC_MODES, gms_named
from bot.render.text.cards import track_lines
from bot.render.text.panel import listed
from bot.render.wording import tr, word
from bot.rules.creation import is_unbuilt
from bot.rules.procedures.lines import Option
from bot.sheets.character import Character
from bot.sheets.sheet import FIELD, ITEM, VALUE

_MOST_TRACKS = 4
_MOST_VALUES = 30
_MOST_NOTES = 4
_A_LIST = 200


def game_options(context: Context) -> list[Option]:
    """The server's own games first, then those with actions, then the rest."""
    games = sorted(context.games, key=lambda game: (game.is_ours, game.is_written))
    any_game = msg("Any game: your own names and dice")
    return [
        Option(game.key, key_text(game.title), any_game if game is context.games.freeform else "")
        for game in games
    ]


def _so_far(who: Character) -> list[str]:
    lines = []
    values = [each for each in who.sheet.all(VALUE) if not who.is_track(each.name)]
    if row := [
        msg("{name}\u00a0**{n}**", name=shorten(each.name, 20), n=shorten(each.text, 12))
        for each in values[:_MOST_VALUES]
    ]:
        lines.append(tr("{row:dots}", row=[*row, *["…"] * (len(values) > _MOST_VALUES)]))
    lines += islice(track_lines(who), 0 if is_unbuilt(who) else _MOST_TRACKS)
    kinds = (FIELD, *who.listed_kinds)
    for entries in ([it for it in who.sheet.entries if it.kind in kinds], who.sheet.all(ITEM)):
        lines += [listed(entries, _A_LIST)] * bool(entries)
    return lines


def guide_text(
    who: Character, step: Message, notes: Sequence[Message], *, is_reported: bool = False
) -> str:
    """`is_reported` leaves the sheet out, since the next message lists it."""
    lines = [tr("**{who}** · {game}", who=who, game=key_text(who.game.title))]
    lines += [] if is_reported else _so_far(who)
    kept = [msg("Each step is saved. `/start` brings you back here.")] * is_unbuilt(who)
    small = [f"-# {word(each)}" for each in [*notes[:_MOST_NOTES], *kept]]
    return "\n".join([*lines, "", word(step), *small])


def _step(is_done: bool, line: Message) -> str:
    return tr("✅ {line}" if is_done else "⬜ {line}", line=line)


def start_text(context: Context, who: Character | None, step: Message) -> str:
    """What is set up here so far, and what to do next."""
    game, mode = context.game, context.here.get("npcs")
    title = key_text(game.title) if game else msg("not chosen")
    lines = [
        tr("**Welcome to Astragal.** I roll dice and keep sheets."),
        _step(bool(game), msg("**Game:** {game}", game=title)),
    ]
    if not context.alone:
        lines.append(_step(bool(context.gms), msg("**GMs:** {gms}", gms=gms_named(context.gms))))
    if context.is_gm or context.caller.manages_server:
        lines.append(_step(bool(mode), msg("**NPCs:** {how}", how=NPC_MODES[mode or "ask"])))
    name = who.name if who else msg("none yet")
    is_made = bool(who and not is_unbuilt(who))
    lines.append(_step(is_made, msg("**Your character:** {who}", who=name)))
    return "\n".join([*lines, "", word(step)])
