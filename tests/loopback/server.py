"""The fake's HTTP API, which keeps Discord's rules and can be told to lag or fail."""

import asyncio
import random
import re
import socket
import struct
import time
from collections import Counter
from dataclasses import dataclass
from email.utils import formatdate

import msgspec
from aiohttp import web

from tests.loopback import payloads, rules
from tests.loopback.emoji import Emoji
from tests.loopback.gateway import Gateway
from tests.loopback.messages import Messages
from tests.loopback.rules import Refused

TOKEN = "loopback.only-the-fake.accepts-this"
RESET_BEFORE, RESET_AFTER = "reset before", "reset after"


@dataclass
class Fault:
    pattern: str
    status: int | str
    """An HTTP status, or when the connection is reset."""
    code: int
    times: float


class FakeDiscord:
    """Leaving it fails the test if the bot sent an invalid form or used a deprecated call."""

    def __init__(self, guilds=1, *, message_content=True, user_install=True):
        self.guilds = [payloads.guild_id(number) for number in range(guilds)]
        self.in_outage = set()
        self.message_content = message_content
        self.user_install = user_install
        self.install_scopes = ["applications.commands", "bot"]
        self.answer_within = rules.ANSWER_WITHIN_SECONDS
        self.round_trip = (0, 0)
        """The least and most seconds that a request takes."""
        self.clock_ahead = 0
        """Seconds by which Discord's clock is ahead of the host's."""
        self.blocked_words = []
        """AutoMod refuses a public message that has one of these."""
        self.closed_channels = set()
        """Where the bot has no access, and can only answer interactions."""
        self.mistakes = []
        self.messages = Messages(self)
        self.emoji = Emoji(self)
        self.logins_left = 1_000
        self.commands = []
        self.gateway = Gateway(self)
        self.exchanges = {}
        self.attachments = {}
        self.posts = []
        """Messages sent to a channel that reply to nothing."""
        self.calls = Counter()
        """By the name of the method that handles them, failed ones too."""
        self.last_callback = None
        self.echoes = 0
        """How many first responses asked to be sent their message."""
        self._faults = []
        self._lag = random.Random(0)

    async def __aenter__(self):
        app = web.Application(middlewares=[self._checked], client_max_size=11 * 2**20)
        commands = "/api/applications/{application}/commands"
        emoji = "/api/applications/{application}/emojis"
        hook, messages = "/api/webhooks/{application}/{token}", "/api/channels/{channel}/messages"
        app.add_routes(
            [
                web.post("/api/interactions/{id}/{token}/callback", self.callback),
                web.post(messages, self.send),
                web.patch(messages + "/{id}", self.edit),
                web.delete(messages + "/{id}", self.delete),
                web.post(hook, self.follow_up),
                web.get(hook + "/messages/{id}", self.fetch_answer),
                web.patch(hook + "/messages/{id}", self.edit_answer),
                web.delete(hook + "/messages/{id}", self.delete_answer),
                web.get("/api/users/@me", self.me),
                web.get("/api/oauth2/applications/@me", self.application),
                web.get("/api/gateway/bot", self.gateway_info),
                web.get(commands, self.held_commands),
                web.put(commands, self.sync),
                web.get(emoji, self.held_emoji),
                web.post(emoji, self.upload_emoji),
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

    async def __aexit__(self, error, *_):
        await self._runner.cleanup()
        assert error or not self.mistakes, self.mistakes

    def fail(self, pattern, status, code=0, times=float("inf")):
        """Turn down the requests whose handler's name matches."""
        self._faults.append(Fault(pattern, status, code, times))

    def reset(self, pattern, *, after=False, times=float("inf")):
        """Reset the connection of the requests that match, before or after they take effect."""
        self.fail(pattern, RESET_AFTER if after else RESET_BEFORE, times=times)

    def recover(self):
        self._faults.clear()

    def _fault_for(self, name):
        for fault in self._faults:
            if fault.times > 0 and re.fullmatch(fault.pattern, name):
                fault.times -= 1
                return fault
        return None

    @web.middleware
    async def _checked(self, request, handler):
        name = request.match_info.handler.__name__
        self.calls[name] += 1
        if request.headers.get("Authorization", f"Bot {TOKEN}") != f"Bot {TOKEN}":
            return _json({"message": "401: Unauthorized", "code": 0}, 401)
        fault, one_way = self._fault_for(name), self._lag.uniform(*self.round_trip) / 2
        if one_way:
            await asyncio.sleep(one_way)
        response = await _handled(request, handler, fault)
        if not response.prepared:
            response.headers["Date"] = formatdate(time.time() + self.clock_ahead, usegmt=True)
        if one_way:
            await asyncio.sleep(one_way)
        if fault and fault.status in (RESET_BEFORE, RESET_AFTER) and request.transport:
            _reset(request.transport)
        return response

    async def me(self, request):
        return _json(payloads.user(payloads.APPLICATION))

    async def application(self, request):
        return _json(
            payloads.application(self.message_content, self.user_install, self.install_scopes)
        )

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

    async def held_emoji(self, request):
        return _json(await self.emoji.listed())

    async def upload_emoji(self, request):
        return _json(await self.emoji.upload(**await request.json()))

    async def download(self, request):
        return web.Response(body=self.attachments[request.match_info["id"]])

    async def callback(self, request):
        id = request.match_info["id"]
        body, files = await _read(request)
        if id not in self.exchanges:
            raise Refused(*rules.UNKNOWN_INTERACTION)
        kind = body["type"]
        message = self.messages.respond(self.exchanges[id], kind, body.get("data") or {}, files)
        self.last_callback = body
        if request.query.get("with_response") not in ("1", "true"):
            return web.Response(status=204)
        self.echoes += 1
        resource = {"type": kind} | ({"message": message} if message else {})
        return _json({"interaction": {"id": id, "type": 2}, "resource": resource})

    def _answering(self, request):
        """The exchange and the message id in a webhook's address. A token works once answered."""
        exchange = self.exchanges.get(request.match_info["token"].rpartition("-")[2])
        if not (exchange and exchange.acknowledged):
            raise Refused(*rules.UNKNOWN_WEBHOOK)
        id = request.match_info.get("id")
        return exchange, exchange.original["id"] if id == "@original" else id

    async def follow_up(self, request):
        body, files = await _read(request)
        if request.match_info["token"].rpartition("-")[2] not in self.exchanges:
            # A long run forgets each exchange at its first answer.
            return _json(payloads.message(0, payloads.APPLICATION, body))
        return _json(self.messages.follow_up(self._answering(request)[0], body, files))

    async def fetch_answer(self, request):
        return _json(self.messages.now({"id": self._answering(request)[1]}))

    async def edit_answer(self, request):
        body, files = await _read(request)
        return _json(self.messages.edit_answer(*self._answering(request), body, files))

    async def delete_answer(self, request):
        self.messages.delete(self._answering(request)[1])
        return web.Response(status=204)

    async def send(self, request):
        return _json(self.messages.send(request.match_info["channel"], *await _read(request)))

    async def edit(self, request):
        body, _ = await _read(request)
        where = request.match_info
        return _json(self.messages.edit(where["channel"], where["id"], body))

    async def delete(self, request):
        self.messages.delete(request.match_info["id"])
        return web.Response(status=204)


async def _handled(request, handler, fault):
    try:
        if fault and fault.status == RESET_BEFORE:
            return web.Response()
        if fault and fault.status != RESET_AFTER:
            raise Refused(fault.status, fault.code)
        return await handler(request)
    except Refused as refused:
        problem = {"message": "Refused", "code": refused.code, "retry_after": 0.2}
        return _json(problem, refused.status)
    except ConnectionError:
        return web.Response(status=400)  # The bot was killed in mid-request.


def _reset(transport):
    """Closing without lingering sends a TCP reset."""
    no_linger = struct.pack("ii", 1, 0)
    transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, no_linger)
    transport.abort()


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
