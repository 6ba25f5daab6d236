"""The words of `/help`: a first screen, then a page for each topic and game, and every command."""

from collections.abc import Iterable, Mapping

from bot.core.markup import code
from bot.core.message import Message, Text, declared, key_text, msg, term
from bot.render.text.admin.manual import body_of
from bot.render.text.admin.setup import with_warning
from bot.render.text.changes import paged
from bot.render.wording import plain, tr, word
from bot.rules.catalogue import Catalogue
from bot.rules.declaration import Example, Topic, load
from bot.rules.game import Game

TOPICS = load("bot.render.text.admin", "help.toml", dict[str, list[Topic]])["pages"]
FIRST, COMMANDS = term("Start here"), term("All commands")
A_SCREEN = 1_000
"""The characters on one page of a list."""
_FIRST_EXAMPLES = 3


def titles(games: Catalogue, game: Game | None) -> dict[str, Text]:
    """By each page's key. The game that is played here comes first."""
    here = {game.key: key_text(game.title)} if game else {}
    others = {each.key: key_text(each.title) for each in games.coded if each.actions}
    topics = {name: key_text(name) for name in (*(each.title for each in TOPICS), COMMANDS)}
    return {FIRST: key_text(FIRST), **here, **topics, **others}


def _examples(examples: Iterable[Example]) -> list[str]:
    return [tr("- {it:code} – {does}", it=each.type, does=declared(each.does)) for each in examples]


def first_screen(games: Catalogue, game: Game | None, limitation: Message | None) -> str:
    """`limitation` says why rolls in chat messages go unseen here, if they do."""
    lines = [
        tr("**Astragal** · {game}", game=key_text(game.title)) if game else tr("**Astragal**"),
        tr("**Start** sets up a table or makes a character. **My panel** plays by tapping."),
        "",
        tr("Or use `/roll`:" if limitation else "Or use `/roll`, or put `[[…]]` in any message:"),
        *_examples((game or games.freeform).declared.examples[:_FIRST_EXAMPLES]),
    ]
    return with_warning("\n".join(lines), limitation)


def _command_lines(commands: Mapping[str, str]) -> list[str]:
    return [f"`/{name}` {word(declared(does))}" for name, does in sorted(commands.items())]


def _game_lines(game: Game, commands: Mapping[str, str]) -> list[str]:
    name, values = game.declared.sample
    new_sheet = msg(
        "/sheet new name:{name} game:{game} values:{values}",
        name=name,
        game=game.key,
        values=values,
    )
    credit = word(declared(game.declared.credit))
    return [
        tr("A character, in one line:"),
        code(plain(new_sheet), 600),
        tr("Then, with `/roll`:"),
        *_examples(game.declared.examples),
        "",
        *_command_lines({it: does for it, does in commands.items() if it.split()[0] == game.key}),
        *[f"-# {credit}"] * bool(credit),
    ]


def pages_of(key: str, games: Catalogue, commands: Mapping[str, str]) -> list[str]:
    """Those of a topic, a game or `COMMANDS`; none for another key.

    `commands` has what each of the bot's commands does, by its full name.
    """
    if game := games.by_key.get(key):
        title, lines = game.title, _game_lines(game, commands if game.actions else {})
    elif key == COMMANDS:
        of_games = {each.key for each in games.coded}
        general = {it: does for it, does in commands.items() if it.split()[0] not in of_games}
        title, lines = key, _command_lines(general)
    else:
        return [body_of(each) for each in TOPICS if each.title == key]
    return [f"**{word(key_text(title))}**\n{page}" for page in paged(lines, A_SCREEN)]
