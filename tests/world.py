"""A simulated server around the real bot, and ways to read what it answers."""

import json

import discord

from bot.chat.runtime.client import Astragal
from bot.dice.rolling.faces import FAIR
from bot.render.text.campaign.waiting import BELL
from tests.loopback.payloads import walk


class LoadedDice:
    """Fair, until `load` is called; after that every face must have been loaded."""

    def __init__(self):
        self.waiting = []
        self.fixed = False

    def load(self, *faces):
        assert not self.waiting, f"faces left over: {self.waiting}"
        self.waiting, self.fixed = list(faces), True

    def fair(self):
        self.load()
        self.fixed = False

    def draw(self, low, high, count):
        if not self.fixed:
            return FAIR.draw(low, high, count)
        faces, self.waiting = self.waiting[:count], self.waiting[count:]
        assert len(faces) == count, "ran out of fixed faces"
        assert all(low <= face <= high for face in faces), f"{faces} on a die of {low} to {high}"
        return faces


class World:
    """`admin` has Manage Server; `gm` is named by `name_gm`; `ann` and `bob` are players."""

    def __init__(self, database):
        self.database = database
        self.dice = LoadedDice()
        self.expects_errors = False

    def new_bot(self):
        self.bot = Astragal(self.database, faces=self.dice, shard_count=1)
        return self.bot

    async def populate(self, env):
        self.env = env
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("table")
        self.other_channel = self.guild.create_text_channel("other-table")
        admins = self.guild.create_role(
            "Admins", permissions=discord.Permissions(manage_guild=True)
        )
        self.users = {name: env.create_user(name) for name in ("admin", "gm", "ann", "bob")}
        self.admin = self.guild.add_member(self.users["admin"], roles=[admins])
        self.gm, self.ann, self.bob = (
            self.guild.add_member(self.users[name]) for name in ("gm", "ann", "bob")
        )
        await env.settle()

    async def thread(self, *, private=False):
        """A new one in the first channel, with the GM in it."""
        kind = discord.ChannelType.private_thread if private else discord.ChannelType.public_thread
        name = f"thread {len(self.channel.threads)}"
        made = await self.bot.get_channel(self.channel.id).create_thread(name=name, type=kind)
        await made.add_user(discord.Object(self.gm.id))
        await self.env.settle()
        return self.channel.threads[-1]

    async def restart(self):
        await self.bot.close_services()
        await self.env.restart_bot(self.new_bot())

    async def run(self, actor, command, /, channel=None, **options):
        """A slash command, which must be answered."""
        result = await actor.slash(channel or self.channel, command, **options)
        assert result.acknowledged
        return result

    async def say(self, actor, command, /, **options):
        """The text of a slash command's answer."""
        return text(await self.run(actor, command, **options))

    async def name_gm(self):
        await self.run(self.admin, "setup gm", who=self.gm)

    async def make(self, actor, name, game, values=""):
        result = await self.run(actor, "sheet new", name=name, game=game, values=values or " ")
        assert result.response.flags.components_v2, text(result)

    async def make_npc(self, name, game, values, **options):
        result = await self.run(self.gm, "npc add", name=name, game=game, values=values, **options)
        assert "hidden" in text(result), text(result)

    async def card(self, actor, name=None):
        options = {"character": name} if name else {}
        return await self.say(actor, "sheet show", **options)

    async def help(self, actor, title):
        """The text of every page of one of `/help`'s topics."""
        await self.run(actor, "help")
        await self.pick(actor, title)
        pages = [text(self.last(actor))]
        while any(
            it.get("label") == "Next ▶" and not it["disabled"] for it in controls(self.last(actor))
        ):
            await self.click(actor, "Next ▶")
            pages.append(text(self.last(actor)))
        return "\n".join(pages)

    def last(self, viewer=None, channel=None):
        """The newest message that a viewer sees, as it stands now; by default, the public's.

        A ping that only points to another message is passed over.
        """
        shown = (channel or self.channel).history(viewer=viewer or self.admin)
        return [each for each in shown if not each.content.startswith(BELL)][-1]

    def pinged_by(self, message):
        """The ids of the users and roles that a message notified."""
        stored = self.env.backend.get_message(self.channel.id, message.id)
        return [*stored.ping_user_ids, *stored.ping_role_ids]

    async def click(self, actor, label, message=None):
        """A button, by default on the newest message that the actor sees."""
        result = await actor.click(message or self.last(actor), label=label)
        assert result.acknowledged
        return result

    async def pick(self, actor, *labels, message=None):
        """Lines of a menu, by the start of their labels."""
        message = message or self.last(actor)
        for menu in controls(message):
            values = [
                next(
                    (o["value"] for o in menu.get("options", ()) if o["label"].startswith(label)),
                    None,
                )
                for label in labels
            ]
            if None not in values:
                result = await actor.select(message, values, custom_id=menu["custom_id"])
                assert result.acknowledged
                return result
        raise AssertionError(f"no menu offers {labels}: {json.dumps(controls(message))}")

    async def suggest(self, actor, command, option, typed="", /, **filled):
        choices = await actor.autocomplete(self.channel, command, option, typed, **filled)
        assert len(choices) <= 25
        assert all(0 < len(c["name"]) <= 100 and len(str(c["value"])) <= 100 for c in choices)
        return [choice["value"] for choice in choices]


def text(shown):
    """The words of a message or of an interaction's answers, with plain spaces."""
    if hasattr(shown, "followups"):
        return "\n".join(text(each) for each in (shown.response, *shown.followups) if each)
    parts = [shown.content, *(each.get("content") for each in components(shown))]
    for embed in shown.embeds:
        parts += [embed.title, embed.description, embed.footer.text]
        parts += [f"{field.name}\n{field.value}" for field in embed.fields]
    return "\n".join(filter(None, parts)).replace("\u00a0", " ")


def components(message):
    """Every component of a message, however deep, as Discord's JSON."""
    top = [each if isinstance(each, dict) else each.to_dict() for each in message.components]
    return list(walk(top))


def controls(message):
    """A message's buttons and menus."""
    return [each for each in components(message) if "custom_id" in each]


def labels(message):
    return [control["label"] for control in controls(message) if "label" in control]
