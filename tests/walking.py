"""Trying every command, autocomplete, button and menu that the bot has, as one member."""

import json
import sqlite3
from contextlib import closing

import discord
from discord import AppCommandOptionType as Kind
from discord import app_commands

from tests.world import controls, text

# What to type where there is no suggestion to take.
TYPED = {"name": "Thing", "values": "Pluck 1", "expression": "2d6", "change": "+1"}
ROLLS = ("expression", "amount", "roll", "compare", "against", "target")
FILE = ("party.txt", b"Name: Newcomer\nGame: freeform\nPluck: 1")
CLICKS_A_COMMAND = 8


def everything_stored(database, guild, tables):
    with closing(sqlite3.connect(database)) as connection:
        query = "SELECT * FROM {} WHERE guild = ?"
        return {each: connection.execute(query.format(each), [guild]).fetchall() for each in tables}


class Walker:
    """`own` is the actor's character; `aims` are names to try wherever one is asked for."""

    def __init__(self, world, actor, channel, own, aims, victim):
        self.world, self.actor, self.channel = world, actor, channel
        self.own, self.aims, self.victim = own, aims, victim
        self.seen = []
        self.ran = set()
        self._tried = set()
        self._recent = []

    async def walk(self, groups, skip=()):
        """Every command but those of the games that are not in `groups`."""
        for command in self.world.bot.tree.walk_commands():
            name = command.qualified_name
            if isinstance(command, app_commands.Command) and name not in skip and groups(name):
                for options in await self._invocations(command):
                    self._recent = []
                    await self._take(await self.actor.slash(self.channel, name, **options))
                    await self._click_around(CLICKS_A_COMMAND)
                self.ran.add(name)
        await self._take(await self.actor.context_menu(self.channel, "Characters", self.victim))
        for message in self.channel.history(viewer=self.actor)[:5]:
            await self._take(await self.actor.context_menu(self.channel, "Roll this", message))
        for message in self.channel.history(viewer=self.actor):
            await self._read(message)

    async def _invocations(self, command):
        required, variants = {}, []
        for option in command.parameters:
            offered = await self._suggestions(command, option, required)
            if option.required:
                required[option.display_name] = self._sample(option, offered)
            if option.type is Kind.user:
                variants.append({option.display_name: self.victim})
            elif self.own in offered:
                variants += [{option.display_name: aim} for aim in self.aims]
            elif option.display_name in ROLLS and option.type is Kind.string and not option.choices:
                variants.append({option.display_name: f"d6+{self.aims[0]}.hp"})
        return [required | variant for variant in variants] + [required]

    async def _suggestions(self, command, option, filled):
        if not option.autocomplete:
            return []
        names = {each.display_name for each in command.parameters} - {option.display_name}
        others = dict.fromkeys(names & {"character", "target"}, self.aims[0])
        offered = []
        for typed, more in (("", {}), (self.aims[0][:2], {}), ("", others)):
            choices = await self.actor.autocomplete(
                self.channel, command.qualified_name, option.display_name, typed, **filled | more
            )
            assert len(choices) <= 25
            self.seen.append(json.dumps(choices, ensure_ascii=False))
            offered += [choice["value"] for choice in choices]
        return offered

    def _sample(self, option, offered):
        if option.choices:
            return option.choices[0].value
        match option.type:
            case Kind.string:
                return offered[0] if offered else TYPED.get(option.display_name, "1")
            case Kind.integer | Kind.number:
                return option.min_value or 1
            case Kind.boolean:
                return True
            case Kind.attachment:
                return FILE
        return self.victim

    async def click_everything_so_far(self):
        self._recent = self.channel.history(viewer=self.actor)
        await self._click_around(100)

    async def _click_around(self, most):
        for _ in range(most):
            untried = (
                (message, control)
                for message in self._recent
                for control in controls(message)
                if not control.get("disabled") and self._is_new(control)
            )
            message, control = next(untried, (None, None))
            if message is None:
                return
            await self._read(message)
            if "options" in control:
                values = [o["value"] for o in control["options"][: control.get("min_values") or 1]]
                await self._take(
                    await self.actor.select(message, values, custom_id=control["custom_id"])
                )
            elif control["type"] != discord.ComponentType.button.value:
                await self._take(
                    await self.actor.select(message, [self.victim], custom_id=control["custom_id"])
                )
            else:
                await self._take(await self.actor.click(message, custom_id=control["custom_id"]))

    def _is_new(self, control):
        # Rolling again makes a new button each time, and would never end.
        key = control["custom_id"]
        key = key.partition(":")[0] if self.ran and key.startswith(("again", "adjust")) else key
        return key not in self._tried and not self._tried.add(key)

    async def _take(self, result):
        assert result.acknowledged
        self.seen.append(json.dumps(result.modal))
        for message in filter(None, (result.response, *result.followups)):
            self._recent.append(message)
            await self._read(message)

    async def _read(self, message):
        self.seen += [text(message), json.dumps(controls(message), ensure_ascii=False)]
        for attachment in message.attachments:
            if not attachment.filename.endswith(".png"):
                with self.world.env.time_context():
                    self.seen.append(
                        (await discord.Attachment.read(attachment)).decode(errors="replace")
                    )
