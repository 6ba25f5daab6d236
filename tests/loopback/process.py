"""`astragal` as a process of its own, with every address of Discord's on loopback."""

import asyncio
import os
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path

from bot.settings import Settings
from tests.loopback.people import PATIENCE_SECONDS
from tests.loopback.server import TOKEN

ASTRAGAL = Path(sysconfig.get_path("scripts"), "astragal")


class Process:
    """Entering it starts it and waits until it is connected. Leaving it kills it."""

    def __init__(self, fake, folder, *arguments, script=None, **settings):
        """A setting of None is left unset. `script` runs another bot in Astragal's place."""
        self.fake = fake
        self.folder = folder
        self.database = folder / "astragal.sqlite3"
        self.command = [sys.executable, script] if script else [ASTRAGAL, *(arguments or ["run"])]
        inherited = {k: v for k, v in os.environ.items() if k.lower() not in Settings.model_fields}
        inherited.pop("PYTHONDONTWRITEBYTECODE", None)  # Compiling is most of a start.
        chosen = {"DISCORD_TOKEN": TOKEN, "DATABASE_PATH": self.database, **settings}
        chosen |= {"DISCORD_API_URL": f"{fake.url}/api", "DISCORD_GATEWAY_URL": fake.gateway_url}
        self.environment = {k: str(v) for k, v in (inherited | chosen).items() if v is not None}
        self.log = ""

    async def start(self):
        self.child = await asyncio.create_subprocess_exec(
            *self.command,
            cwd=self.folder,
            env=self.environment,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        self._reading = asyncio.create_task(self._read())
        return self

    async def _read(self):
        while chunk := await self.child.stdout.read(2**16):
            self.log += chunk.decode(errors="replace")

    async def __aenter__(self):
        identified = self.fake.gateway.identifies
        await self.start()
        gateway = self.fake.gateway
        try:
            await self.until(lambda: gateway.identifies > identified and gateway.connected.is_set())
        except BaseException:
            await self.kill()
            raise
        return self

    async def __aexit__(self, *_):
        await self.kill()

    async def until(self, condition, seconds=PATIENCE_SECONDS, step=0.005):
        for _ in range(int(seconds / step)):
            if condition():
                return
            assert not self._reading.done(), f"it ended:\n{self.log}"
            await asyncio.sleep(step)
        raise AssertionError(f"it never happened:\n{self.log}")

    async def logs(self, words, seconds=PATIENCE_SECONDS):
        await self.until(lambda: words in self.log, seconds)

    async def ended(self):
        """Its exit status."""
        try:
            await asyncio.wait_for(asyncio.shield(self._reading), PATIENCE_SECONDS)
        except TimeoutError:
            self.child.kill()
            raise AssertionError(f"it did not end:\n{self.log}") from None
        return await self.child.wait()

    async def finished(self):
        """Run it to its end."""
        await self.start()
        self.status = await self.ended()
        return self

    async def stop(self):
        self.child.terminate()
        return await self.ended()

    async def kill(self):
        with suppress(ProcessLookupError):
            self.child.kill()
        await self.ended()
