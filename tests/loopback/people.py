"""Someone in one of the fake's servers, doing what people do."""

import asyncio
import time
from pathlib import PurePath

from tests.loopback import payloads
from tests.loopback.messages import Exchange

COMMAND, COMPONENT, AUTOCOMPLETE, MODAL = 2, 3, 4, 5
_ATTACHMENT = 11
PATIENCE_SECONDS = 30


class Person:
    """Each method makes an `Act`: await it for the answer, or `send` it and go on."""

    def __init__(self, fake, number=1, guild=0, *, in_dm=False, channel=None):
        """`channel` is Discord's JSON for a thread or a group DM, in place of the guild's own."""
        self.fake = fake
        self.in_dm = in_dm
        self.channel = channel
        self.may_use_external_apps = True
        self.has_own_install = True
        """Where the bot is not a member: whether the commands are theirs, or the server's."""
        self.id = payloads.user_id(number)
        self.guild = payloads.guild_id(guild)

    def say(self, content):
        return Act(self.fake, "MESSAGE_CREATE", payloads.chat(self.guild, self.id, content))

    def slash(self, command, /, **options):
        """A user is given as a `Person`, and an attachment as its name and bytes."""
        return self._interact(COMMAND, self._command(command, options))

    def suggest(self, command, option, typed="", /, **options):
        options[option] = typed
        return self._interact(AUTOCOMPLETE, self._command(command, options, option))

    def right_click(self, command, target):
        """On a `Person`, or on a message with this text."""
        if isinstance(target, Person):
            data = {"type": 2, "target_id": str(target.id), "resolved": target.resolved()}
        else:
            message = payloads.chat(self.guild, self.id, target)
            resolved = {"messages": {message["id"]: message}}
            data = {"type": 3, "target_id": message["id"], "resolved": resolved}
        return self._interact(COMMAND, {"id": "1", "name": command, **data})

    def use(self, message, control, *values):
        """The first button or menu with this label or control name; a menu's first by default."""
        found = control_in(message, control)
        assert found, f"no {control} in {message}"
        data = {"custom_id": found["custom_id"], "component_type": found["type"]}
        if "options" in found:
            data["values"] = values or [found["options"][0]["value"]]
        self.fake.messages.adopt(message)
        return self._interact(COMPONENT, data, message=message)

    def submit(self, opening, /, **changed):
        """The modal that an earlier act opened."""
        (modal,), rows = opening.answers, []
        for row in modal["components"]:
            field = row.get("component") or row["components"][0]
            value = changed.get(field["custom_id"], field.get("value", ""))
            rows.append({"type": 18, "component": field | {"value": value}})
        under = {key: value for key, value in opening.payload.items() if key == "message"}
        return self._interact(MODAL, {"custom_id": modal["custom_id"], "components": rows}, **under)

    def options(self, command):
        """As the bot declared them."""
        declared = {"options": self.fake.commands}
        for name in command.split():
            declared = _named(declared["options"], name)
        return declared.get("options", ())

    def autocompleted(self, command):
        """The names of its options that have suggestions."""
        return [each["name"] for each in self.options(command) if each.get("autocomplete")]

    def resolved(self):
        id = str(self.id)
        return {"users": {id: payloads.user(self.id)}, "members": {id: payloads.member(self.id)}}

    def _interact(self, kind, data, **more):
        payload = payloads.interaction(self.guild, self.id, kind, data) | more
        if not self.may_use_external_apps:
            allowed = int(payload["member"]["permissions"]) & ~payloads.EXTERNAL_APPS
            payload["member"]["permissions"] = str(allowed)
        in_group = self.channel == payloads.group_dm()
        if self.in_dm or in_group:
            del payload["guild_id"]
            payload["user"] = payload.pop("member")["user"]
            payload["channel"] = {"id": str(self.id + 10**9), "type": 1}
            payload["context"] = 2 if in_group else 1
        payload["channel"] = self.channel or payload["channel"]
        if in_group or not (self.in_dm or self.guild in self.fake.guilds):
            self.fake.closed_channels.add(int(payload["channel"]["id"]))
            if self.has_own_install:
                payload["authorizing_integration_owners"] = {"1": str(self.id)}
        return Act(self.fake, "INTERACTION_CREATE", payload)

    def _command(self, command, given, focused=None):
        top, *path = command.split()
        data = level = {"id": "1", "name": top, "type": 1, "resolved": {}}
        declared = _named(self.fake.commands, top)
        for name in path:
            declared = _named(declared["options"], name)
            level["options"] = [{"name": name, "type": declared["type"]}]
            (level,) = level["options"]
        level["options"] = []
        for name, value in given.items():
            kind = _named(declared["options"], name)["type"]
            if isinstance(value, Person):
                data["resolved"] |= value.resolved()
                value = str(value.id)
            elif kind == _ATTACHMENT:
                attachment = self._upload(*value)
                value = attachment["id"]
                data["resolved"]["attachments"] = {value: attachment}
            option = {"name": name, "type": kind, "value": value, "focused": name == focused}
            level["options"].append(option)
        return data

    def _upload(self, name, content):
        id = str(payloads.snowflake())
        self.fake.attachments[id] = content
        url = f"{self.fake.url}/attachments/{id}"
        path, names = PurePath(name), {"filename": name}
        if not name.isascii():
            names = {"filename": f"{int(id):x}{path.suffix}", "title": path.stem}
        return {"id": id, "size": len(content), "url": url, "proxy_url": url, **names}


class Act(Exchange):
    def __init__(self, fake, event, payload):
        super().__init__(event, payload)
        self.fake = fake

    async def send(self, age=0):
        """`age` is the seconds since it was made. A second call delivers the same event again."""
        if self.made_at is None and self.event == "INTERACTION_CREATE":
            age += self.fake.round_trip[1] / 2
            self.made_at = time.monotonic() - age
            self.payload |= payloads.identity(self.fake.clock_ahead - age)
        self.fake.exchanges[self.payload["id"]] = self
        await self.fake.gateway.dispatch(self.event, self.payload)
        return self

    async def answer(self, seconds=PATIENCE_SECONDS):
        async with asyncio.timeout(seconds):
            await self.answered.wait()
        return self

    def forget(self):
        """So that a long run does not keep every exchange."""
        del self.fake.exchanges[self.payload["id"]]

    def __await__(self):
        yield from self.send().__await__()
        return (yield from self.answer().__await__())


def controls(message):
    return [each for each in payloads.walk(message.get("components")) if "custom_id" in each]


def control_in(message, wanted):
    usable = [each for each in controls(message) if not each.get("disabled")]
    return next(
        (e for e in usable if wanted in (e.get("label"), e["custom_id"].partition(":")[0])), None
    )


def _named(parts, name):
    found = [part for part in parts if part["name"] == name]
    assert found, f"{name} is not among {[part['name'] for part in parts]}"
    return found[0]
