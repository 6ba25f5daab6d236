"""The fake's HTTP API, which can be told to fail."""

import asyncio
import re
from collections import Counter
from dataclasses import dataclass

import msgspec
from aiohttp import web

from tests.loopback import payloads
from tests.loopback.gateway import Gateway

TOKEN = "loopback.only-the-fake.accepts-this"
NEW_MESSAGE, THINKING, UPDATING, UPDATED = 4, 5, 6, 7


class Exchange:
    """An event sent to the bot, and what has come back for it."""

    def __init__(self, event, payload):
        self.event = event
        self.payload = payload
        self.answers = []
        """Messages; or a modal, or an autocomplete's choices."""
        self.files = {}
        self.callbacks = 0
        self.thinking_flags = 0
        self.answered = asyncio.Event()

    def add(self, answer, files):
        self.answers.append(answer)
        self.files |= files
        self.answered.set()

    @property
    def private(self):
        return bool(self.answers[0].get("flags", 0) & payloads.EPHEMERAL)

    @property
    def text(self):
        parts = [each.get("content") for each in self.answers]
        parts += [e.get("description") for each in self.answers for e in each.get("embeds", ())]
        return "\n".join(filter(None, parts)).replace("\u00a0", " ")


@dataclass
class Fault:
    pattern: str
    status: int
    code: int
    times: float


class FakeDiscord:
    def __init__(self, guilds=1, *, message_content=True, user_install=True):
        self.guilds = [payloads.guild_id(number) for number in range(guilds)]
        self.in_outage = set()
        self.message_content = message_content
        self.user_install = user_install
        self.logins_left = 1_000
        self.commands = []
        self.gateway = Gateway(self)
        self.exchanges = {}
        self.attachments = {}
        self.posts = []
        """Messages sent to a channel that reply to nothing."""
        self.calls = Counter()
        """By the name of the method that handles them, failed ones too."""
        self._faults = []

    async def __aenter__(self):
        app = web.Application(middlewares=[self._checked], client_max_size=11 * 2**20)
        commands = "/api/applications/{application}/commands"
        hook, messages = "/api/webhooks/{application}/{token}", "/api/channels/{channel}/messages"
        app.add_routes(
            [
                web.post("/api/interactions/{id}/{token}/callback", self.callback),
                web.post(messages, self.send),
                web.patch(messages + "/{id}", self.edit),
                web.delete(messages + "/{id}", self.delete),
                web.post(hook, self.follow_up),
                web.patch(hook + "/messages/{id}", self.follow_up),
                web.delete(hook + "/messages/{id}", self.delete),
                web.get("/api/users/@me", self.me),
                web.get("/api/oauth2/applications/@me", self.application),
                web.get("/api/gateway/bot", self.gateway_info),
                web.get(commands, self.held_commands),
                web.put(commands, self.sync),
                web.get("/attachments/{id}", self.download),
                web.get("/", self.gateway.serve),
            ]
        )
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=2_048).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.gateway_url = self.url.replace("http", "ws") + "/"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def fail(self, pattern, status, code=0, times=float("inf")):
        """Turn down the requests whose handler's name matches."""
        self._faults.append(Fault(pattern, status, code, times))

    def recover(self):
        self._faults.clear()

    @web.middleware
    async def _checked(self, request, handler):
        name = request.match_info.handler.__name__
        self.calls[name] += 1
        if request.headers.get("Authorization", f"Bot {TOKEN}") != f"Bot {TOKEN}":
            return _json({"message": "401: Unauthorized", "code": 0}, 401)
        for fault in self._faults:
            if fault.times > 0 and re.fullmatch(fault.pattern, name):
                fault.times -= 1
                problem = {"message": "A fault", "code": fault.code, "retry_after": 0.2}
                return _json(problem, fault.status)
        try:
            return await handler(request)
        except ConnectionError:
            return web.Response(status=400)  # The bot was killed in mid-request.

    async def me(self, request):
        return _json(payloads.user(payloads.APPLICATION))

    async def application(self, request):
        return _json(payloads.application(self.message_content, self.user_install))

    async def gateway_info(self, request):
        limit = {"total": 1_000, "remaining": self.logins_left, "reset_after": 43_200_000}
        limit["max_concurrency"] = 1
        return _json({"url": self.gateway_url, "shards": 1, "session_start_limit": limit})

    async def held_commands(self, request):
        return _json(self.commands)

    async def sync(self, request):
        added = {"id": "1", "application_id": str(payloads.APPLICATION), "description": ""}
        self.commands = [added | command for command in await request.json()]
        return _json(self.commands)

    async def download(self, request):
        return web.Response(body=self.attachments[request.match_info["id"]])

    async def callback(self, request):
        id = request.match_info["id"]
        body, files = await _read(request)
        exchange = self.exchanges.get(id)
        if exchange is None:
            return _json({"message": "Unknown interaction", "code": 10062}, 404)
        exchange.callbacks += 1
        if exchange.callbacks > 1:
            return _json({"message": "Already acknowledged", "code": 40060}, 400)
        kind, data = body["type"], body.get("data") or {}
        result = {"interaction": {"id": id, "type": 2}, "resource": {"type": kind}}
        if kind in (NEW_MESSAGE, UPDATED):
            data = _reply_in(exchange, data)
            if kind == UPDATED:
                data |= {key: exchange.payload["message"][key] for key in ("id", "flags")}
            result["resource"]["message"] = data
        if kind == THINKING:
            exchange.thinking_flags = data.get("flags", 0)
        if kind not in (THINKING, UPDATING):
            exchange.add(data, files)
        return _json(result)

    async def follow_up(self, request):
        body, files = await _read(request)
        exchange = self.exchanges.get(request.match_info["token"].rpartition("-")[2])
        if exchange is None:
            return _json(payloads.message(0, payloads.APPLICATION, body))
        if request.method == "PATCH":
            body["flags"] = exchange.thinking_flags
        exchange.add(_reply_in(exchange, body), files)
        return _json(exchange.answers[-1])

    async def send(self, request):
        body, files = await _read(request)
        message = payloads.message(request.match_info["channel"], payloads.APPLICATION, body)
        answers = str(body.get("message_reference", {}).get("message_id"))
        if exchange := self.exchanges.get(answers):
            exchange.add(message, files)
        else:
            self.posts.append(message)
        return _json(message)

    async def edit(self, request):
        body, _ = await _read(request)
        return _json(payloads.message(request.match_info["channel"], payloads.APPLICATION, body))

    async def delete(self, request):
        return web.Response(status=204)


def _reply_in(exchange, body):
    return payloads.message(exchange.payload["channel"]["id"], payloads.APPLICATION, body)


async def _read(request):
    if request.content_type == "application/json":
        return msgspec.json.decode(await request.read()), {}
    form = dict(await request.post())
    body = msgspec.json.decode(form.pop("payload_json"))
    files = {}
    for each in form.values():
        with each.file:
            files[each.filename] = each.file.read()
    return body, files


def _json(value, status=200):
    """discord.py wants no charset, and trusts a 429 only if it came `Via` Discord's proxy."""
    headers = {"Content-Type": "application/json", "Via": "1.1 fake"}
    if status == 200:
        headers |= {"X-RateLimit-Limit": "1000", "X-RateLimit-Remaining": "999"}
        headers |= {"X-RateLimit-Reset-After": "1"}
    return web.Response(body=msgspec.json.encode(value), status=status, headers=headers)
