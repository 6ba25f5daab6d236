import signal
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from itertools import count
from shutil import which
from types import SimpleNamespace
from urllib.request import ProxyHandler, build_opener

import aiohttp
import pytest

from bot.chat.playground.table import playground
from bot.games.shipped import SHIPPED
from bot.rules.written.file.reading import read_game
from tests.rules.written.test_reading import EXAMPLES
from tests.tapping import Thumb
from tests.world import LoadedDice, labels, text


class Box:
    """Sends what is typed to the page's server, as the page's own script does."""

    def __init__(self, session, page, viewer):
        self.session, self.page, self.viewer = session, page, viewer
        self.address, capability = page.url.split("#")
        self.headers = {"X-Simcord-Capability": capability}
        self.sequence = count(1)

    async def call(self, path, body=None):
        method = "POST" if body else "GET"
        url = f"{self.address}api/{path}"
        async with self.session.request(method, url, json=body, headers=self.headers) as response:
            return await response.json()

    async def send(self, typed):
        if "X-Simcord-Context" not in self.headers:
            opened = await self.call("pages", {"viewer_id": str(self.viewer.id)})
            self.headers["X-Simcord-Context"] = opened["context"]["id"]
        state, sequence = await self.call("state"), next(self.sequence)
        action = {
            "protocol_version": 3,
            "kind": "send_message",
            "content": typed,
            "sequence": sequence,
            "request_id": str(sequence),
            "generation": state["context"]["generation"],
            "bot_generation": state["botGeneration"],
            "published_revision": state["publishedRevision"],
        }
        receipt = await self.call("action", action)
        assert receipt["settlement"] == "settled", receipt
        return text(self.page.channel.history(viewer=self.viewer)[-1])


async def test_it_opens_on_a_table_that_is_ready_to_play_by_tapping():
    dice = LoadedDice()
    async with playground(faces=dice) as page:
        one, two, newcomer, gm = page.viewers
        *_, pad = shown = page.channel.history(viewer=gm)
        assert [each.author.name for each in shown] == ["GM", "Astragal", "Astragal"]
        assert abs(pad.created_at - datetime.now(UTC)) < timedelta(minutes=10)

        async def panel_of(player):
            opened = await player.click(pad, label="My panel")
            thumb = Thumb(SimpleNamespace(channel=page.channel), player)
            return thumb.holding(opened.response)

        for player, weapon in ((one, "Dagger"), (two, "Axe")):
            thumb = await panel_of(player)
            assert "XP **50**" in thumb.text
            await thumb.pick("🎯 Attack", "Goblin")
            dice.load(4, 4, 3, 3)
            assert weapon in text(await thumb.tap("Attack"))
            dice.fair()
        thumb = await panel_of(one)
        assert thumb.offered("✨ Cast") == ["Fireball"]
        assert "Add an NPC" in labels((await panel_of(gm)).panel)
        assert "no character" in (await panel_of(newcomer)).text


async def test_an_empty_one_has_no_game_and_is_seen_as_whoever_manages_it():
    async with playground(empty=True) as page:
        assert "/start" in text(page.channel.last_message)
        assert "**2d6**" in text(
            await page.viewers[0].slash(page.channel, "setup game", game="2d6")
        )
        assert "Goblin" not in text(await page.viewers[0].slash(page.channel, "npc list"))


async def test_a_command_typed_in_full_is_answered():
    dice = LoadedDice()
    async with playground(faces=dice) as page, aiohttp.ClientSession() as session:
        box, gm = Box(session, page, page.viewers[0]), Box(session, page, page.viewers[-1])
        for typed in (
            "/roll 2d6",
            "/roll expression:2d6",
            " /ROLL  2d6 ",
            "/r to: me expression: 2d6",
        ):
            dice.load(3, 4)
            assert "**7**" in await box.send(typed), typed
        dice.load(3, 4)
        assert "Perception: a noise" in await box.send("/roll 2d6 # Perception: a noise")
        assert "Raven" in await box.send("/sheet show")
        assert "HP 11 → **8/11**" in await gm.send("/damage 3 character:Raven")
        assert "Healing 3" in await box.send("/2d6 learn Healing level:3 free:True")
        assert f"<@{box.viewer.id}>" in await gm.send("/setup gm who:@Player One")
        assert await box.send("and/or /roll") == "and/or /roll"
        for typed, answer in {
            "/rol 2d6": "no command `/rol 2d6`",
            "/roll nonsense": "nonsense",
            "/": "no command",
            "/sheet": "sheet new, sheet show",
            "/roll": "needs `expression:`",
            "/fight end time": "no place for `time`",
            "/roll 2d6 to:nobody": "`to` is one of",
            "/2d6 learn Healing level:two": "level",
        }.items():
            assert answer in await box.send(typed), typed
        await box.send("/sheet edit")
        assert (await box.call("state"))["modal"]


@pytest.mark.skipif(not which("chromium"), reason="needs Chromium")
def test_in_a_browser_enter_sends_a_command_and_a_menu_shows_what_the_bot_marked():
    pytest.importorskip("playwright")
    from bench.browser import browsing

    with browsing() as phone:
        phone.type("/sheet show")
        phone.page.wait_for_selector(".text-display:has-text('Raven')")
        phone.type("/roll")
        phone.page.keyboard.type("d1+41")
        phone.page.wait_for_selector(".command-suggestion")
        phone.page.keyboard.press("Enter")
        phone.page.wait_for_selector(".message-content:has-text('= 42')")
        phone.type("[[d20]]")
        phone.page.wait_for_function(
            "() => [...document.images].some(it => /d20_/.test(it.alt) && it.naturalWidth == 128)"
        )
        phone.tap("My panel")
        phone.pick("Attack", "Goblin")
        assert "<Target: Goblin>" in phone.read()


def test_the_real_bot_does_without_its_libraries():
    code = (
        "import sys; sys.modules['simcord'] = None\n"
        "from bot.chat.runtime.registry import discover; discover()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_command_serves_a_page_and_cleans_up_after_itself(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    code = "from bot.cli import main; raise SystemExit(main(['playground', '--no-browser']))"
    with subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            address = process.stdout.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            with build_opener(ProxyHandler({})).open(address) as response:
                assert b"<html" in response.read()
            assert list(tmp_path.glob("astragal-*"))
            process.send_signal(signal.SIGTERM)
            process.wait(timeout=30)
        finally:
            process.kill()
    assert process.returncode == 0
    assert not list(tmp_path.glob("astragal-*"))


async def test_a_table_is_set_for_a_game_file():
    dice = LoadedDice()
    game = read_game(EXAMPLES[0], SHIPPED)
    async with playground(faces=dice, game=game) as page, aiohttp.ClientSession() as session:
        dice.load(6, 6)
        assert "Triumph" in await Box(session, page, page.viewers[0]).send("[[wits]]")
