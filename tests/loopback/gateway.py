"""The fake's gateway: one shard that can be identified, dropped and resumed."""

import asyncio
from collections import deque
from contextlib import suppress

import discord
import msgspec
from aiohttp import WSMsgType, web

from tests.loopback import payloads

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, ACK = 0, 1, 2, 6, 9, 10, 11
AUTHENTICATION_FAILED = 4004


class Gateway:
    def __init__(self, fake):
        self.fake = fake
        self.connected = asyncio.Event()
        self.identifies = self.resumes = 0
        self.intents = None
        self.close_code = None
        self.replays_everything = False
        """On resuming, also send what the bot has already had."""
        self.accepting = asyncio.Event()
        """While it is clear, the bot cannot resume."""
        self.accepting.set()
        self._token_is_reset = False
        self._beat = asyncio.Event()
        self._sequence = 0
        self._recent = deque(maxlen=1_000)
        self._socket = self._transport = None

    async def dispatch(self, event, data):
        """While the bot is away, events wait for it to resume."""
        self._sequence += 1
        self._recent.append((self._sequence, event, data))
        if self.connected.is_set():
            await self._send(DISPATCH, data, s=self._sequence, t=event)

    async def _send(self, op, data, **fields):
        frame = msgspec.json.encode({"op": op, "d": data, **fields}).decode()
        with suppress(ConnectionError):
            await self._socket.send_str(frame)

    async def caught_up(self):
        """Wait until the bot has read all that was sent: it answers a request for a heartbeat."""
        self._beat.clear()
        await self._send(HEARTBEAT, None)
        await self._beat.wait()

    def cut(self):
        self.connected.clear()
        self._transport.abort()

    async def invalidate(self):
        self.connected.clear()
        await self._send(INVALID_SESSION, False)

    async def close(self, code):
        self._token_is_reset |= code == AUTHENTICATION_FAILED
        self.connected.clear()
        await self._socket.close(code=code)

    async def serve(self, request):
        socket = self._socket = web.WebSocketResponse(compress=False)
        self._transport = request.transport
        await socket.prepare(request)
        await self._send(HELLO, {"heartbeat_interval": 41_250})
        async for frame in socket:
            if frame.type == WSMsgType.TEXT:
                said = msgspec.json.decode(frame.data)
                if said["op"] == HEARTBEAT:
                    self._beat.set()
                    await self._send(ACK, None)
                elif said["op"] in (IDENTIFY, RESUME) and self._token_is_reset:
                    await self.close(AUTHENTICATION_FAILED)
                elif said["op"] == IDENTIFY:
                    await self._identify(said["d"])
                elif said["op"] == RESUME:
                    await self._resume(said["d"]["seq"])
        if socket is self._socket:
            self.close_code = socket.close_code
            self.connected.clear()
        return socket

    async def _identify(self, said):
        fake = self.fake
        self.identifies += 1
        self.intents = discord.Intents(said["intents"])
        if self.intents.message_content and not fake.message_content:
            await self.close(4014)
            return
        self._recent.clear()
        ready = {
            "user": payloads.user(payloads.APPLICATION),
            "guilds": [{"id": str(id), "unavailable": True} for id in fake.guilds],
            "session_id": "session",
            "resume_gateway_url": fake.gateway_url,
            "shard": [0, 1],
        }
        await self._send(DISPATCH, ready, s=self._sequence, t="READY")
        for id in fake.guilds:
            if id not in fake.in_outage:
                await self._send(DISPATCH, payloads.guild(id), s=self._sequence, t="GUILD_CREATE")
        self.connected.set()

    async def _resume(self, seen):
        await self.accepting.wait()
        self.resumes += 1
        missed = [each for each in self._recent if each[0] > (seen or 0) or self.replays_everything]
        self.connected.set()
        for sequence, event, data in missed:
            await self._send(DISPATCH, data, s=sequence, t=event)
        await self._send(DISPATCH, {}, s=self._sequence, t="RESUMED")
