"""`/rules`."""

import re

from discord import app_commands

from bot.chat.runtime.answering import respond
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.controls import menu
from bot.chat.runtime.messages.replies import Reply, chosen
from bot.chat.runtime.registry import Control
from bot.chat.runtime.suggesting import MOST, Suggestion, containing, suggester
from bot.core.message import ENGLISH, Message, msg
from bot.core.names import name_key, near_misses, suggestion
from bot.core.refusal import Refusal
from bot.play.characters import finding
from bot.play.context import Context
from bot.render.text.admin.manual import (
    body_of,
    title_of,
    topic_text,
    topics,
)
from bot.render.wording import language, plain, tr, tr_term
from bot.rules.declaration import Topic
from bot.rules.game import Game
from bot.rules.procedures.lines import Option

RULES = Control[()]("rules")


async def games_here(context: Context) -> list[Game]:
    """The channel's game and then that of the user's character, where they have one."""
    character = await finding.active(context)
    games = context.game, character and context.games[character.game.key]
    return list(dict.fromkeys(game for game in games if game))


def _label(context: Context, name: str) -> Message:
    game, topic = topics(context.games)[name]
    return msg("{topic} ({game})", topic=title_of(topic), game=game.title)


def _shown_as(context: Context) -> dict[str, str]:
    """What the reader's language calls each topic."""
    known, is_english = topics(context.games), language() is ENGLISH
    return {name: name if is_english else plain(_label(context, name)) for name in known}


def _called(typed: str, shown: dict[str, str]) -> list[str]:
    """The topics with such a word in their name, in the reader's language or in English."""
    names = {name: name for name in shown} | {label: name for name, label in shown.items()}
    return [*dict.fromkeys(names[each] for each in containing(typed, names))]


@suggester
async def topic_names(context: Context, interaction: Interaction, typed: str) -> list[Suggestion]:
    known, shown = topics(context.games), _shown_as(context)
    rank = {game: at for at, game in enumerate(await games_here(context))}
    found = sorted(_called(typed, shown), key=lambda name: rank.get(known[name][0], len(rank)))
    return [(shown[name], name) for name in found]


def _is_titled(topic: Topic, key: str) -> bool:
    """With or without its brackets, so that `Dispel Magic (Torata)` ties with `Dispel Magic`."""
    titles = {topic.title, tr_term(topic.title)}
    return any(key in (name_key(each), name_key(each.partition("(")[0])) for each in titles)


def _topics_for(context: Context, typed: str, ours: list[Game]) -> list[str]:
    """The best matches: by whole title, else by part of a title, else by words of the body.

    Any match in one of our games, taken in order, comes before those in the rest.
    """
    key, known, shown = name_key(typed), topics(context.games), _shown_as(context)
    if labelled := [name for name in known if key in (name_key(name), name_key(shown[name]))]:
        return labelled
    starts_a_word = re.compile(rf"(?<!\w){re.escape(typed)}", re.IGNORECASE)
    ranks = (
        [name for name, (_, topic) in known.items() if _is_titled(topic, key)],
        _called(typed, shown),
        [name for name, (_, topic) in known.items() if starts_a_word.search(body_of(topic))],
    )
    for games in (*([each] for each in ours), list(context.games)):
        for names in ranks:
            if found := [name for name in names if known[name][0] in games]:
                return found
    titles = {name_key(topic.title): name for name, (_, topic) in known.items()}
    hint = suggestion(titles[title] for title in near_misses(key, titles))
    refusal = Refusal("I have nothing on {typed:code}.", typed=typed)
    raise refusal.plus(hint or msg("`/rules` alone lists topics."))


async def _rules(context: Context, typed: str) -> Reply:
    first, *others = _topics_for(context, typed, await games_here(context))
    if others:
        options = [Option(name, _label(context, name)) for name in (first, *others)[:MOST]]
        text = tr(
            "Which one?"
            if len(others) < MOST
            else "Which one? Type part of a name to find the rest."
        )
        return Reply(text, [menu(msg("Topics…"), options, RULES)], private=True)
    return Reply(topic_text(*topics(context.games)[first], context.here), private=True)


@app_commands.command(description="Look up a table, spell, procedure or house rule")
@app_commands.describe(topic="Its name, or part of it")
@app_commands.autocomplete(topic=topic_names)
async def rules(interaction: Interaction, topic: str = "") -> None:
    await respond(interaction, await _rules(await context_of(interaction), topic.strip()))


@RULES.handler
async def rules_menu(interaction: Interaction) -> None:
    await respond(interaction, await _rules(await context_of(interaction), chosen(interaction)[0]))
