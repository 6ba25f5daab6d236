"""The application's own emoji in the fake."""

import asyncio
import base64
import re

from tests.loopback import payloads, rules
from tests.loopback.rules import Refused


class Emoji:
    def __init__(self, fake):
        self.fake = fake
        self.held = {}
        """Discord's JSON, by name."""
        self.listing, self.uploading = asyncio.Event(), asyncio.Event()
        """Requests hang until these are set, so dice are text unless a test wants otherwise."""

    def open(self):
        self.listing.set()
        self.uploading.set()

    def add(self, name):
        self.held[name] = {"id": str(payloads.snowflake()), "name": name, "animated": False}
        return self.held[name]

    async def listed(self):
        await self.listing.wait()
        return {"items": list(self.held.values())}

    async def upload(self, name, image):
        await self.uploading.wait()
        kind, _, data = image.partition(";base64,")
        is_fit = kind == "data:image/png" and len(base64.b64decode(data)) <= rules.EMOJI_BYTES
        if not (is_fit and re.fullmatch(r"\w{2,32}", name, re.ASCII)) or name in self.held:
            self.fake.mistakes.append(f"the emoji {name} is unfit, or is there already")
            raise Refused(*rules.INVALID_FORM)
        if len(self.held) >= rules.MOST_EMOJI:
            raise Refused(*rules.TOO_MANY_EMOJI)
        return self.add(name)
