"""Each game's slash commands and suggestions, made from the actions that it declares."""

import inspect
from collections.abc import Iterator
from typing import Any

from discord import app_commands

from bot.chat.commands.procedures.counter_ledger import ledger_command
from bot.chat.commands.procedures.messages import answer_with
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.suggesting import (
    Autocomplete,
    character_names,
    containing,
    continuing,
    suggester,
)
from bot.core.message import ENGLISH, word
from bot.games.shipped import SHIPPED
from bot.play.context import Context
from bot.play.procedures import actions
from bot.rules.actions import Action, Numeric, Option, Who, Words
from bot.rules.game import Game

Command = app_commands.Command[Any, ..., None]


def _annotation(option: Option) -> Any:
    kind, ranged = option.kind, app_commands.Range.__class_getitem__  # type: ignore[attr-defined]
    if isinstance(kind, Numeric):
        return ranged((option.type, kind.least, kind.most))
    return (
        ranged((str, 1, kind.longest)) if isinstance(kind, Words) and kind.longest else option.type
    )


def _suggestions(game: Game, option: Option) -> Autocomplete | None:
    kind = option.kind
    if isinstance(kind, Who):
        return character_names(kind.need, game, several=option.several, words=kind.words)
    if not (isinstance(kind, Words) and kind.suggest):
        return None

    async def suggest(context: Context, interaction: Interaction, typed: str) -> list[str]:
        names = await actions.suggested(context, game, kind, vars(interaction.namespace))
        return continuing(typed, names) if kind.several else containing(typed, names)

    return suggester(suggest)


def command_for(game: Game, action: Action) -> Command:
    async def callback(interaction: Interaction, **chosen: Any) -> None:
        context = await context_of(interaction)
        await answer_with(
            interaction, context, await actions.perform(context, game, action, chosen)
        )

    # discord.py reads a command's options from its callback's signature.
    callback.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [inspect.Parameter("interaction", inspect.Parameter.POSITIONAL_OR_KEYWORD)]
        + [
            inspect.Parameter(
                each.name,
                inspect.Parameter.KEYWORD_ONLY,
                default=inspect.Parameter.empty if each.required else None,
                annotation=_annotation(each),
            )
            for each in action.options
        ]
    )
    command: Command = app_commands.Command(
        name=action.name.split()[-1], description=action.description, callback=callback
    )
    app_commands.describe(**{each.name: each.kind.description for each in action.options})(command)
    for option in action.options:
        if choices := [
            app_commands.Choice(name=word(label, ENGLISH, plain=True), value=value)
            for value, label in option.choices.items()
        ]:
            app_commands.choices(**{option.name: choices})(command)
        if suggest := _suggestions(game, option):
            command.autocomplete(option.name)(suggest)
    return command


def _commands(game: Game) -> Iterator[tuple[str, Command]]:
    for action in game.actions:
        yield action.name, command_for(game, action)
    if ledger := game.declared.ledger:
        yield ledger.command, ledger_command(game, ledger)


def group_for(game: Game) -> app_commands.Group:
    described = game.declared.commands
    group = app_commands.Group(name=game.key, description=described[game.key])
    parents = {"": group}
    for name, command in _commands(game):
        path = name.rpartition(" ")[0]
        if path not in parents:
            parents[path] = app_commands.Group(name=path, description=described[path], parent=group)
        parents[path].add_command(command)
    return group


COMMANDS = [group_for(game) for game in SHIPPED if game.actions]
