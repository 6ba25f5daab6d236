import signal
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

from bot.chat.playground import playground
from tests.shipped import GAMES
from tests.world import text


async def test_it_has_a_gm_two_players_and_a_character_for_each_game():
    async with playground() as page:
        one, two, gm = page.viewers
        listed = [text(await each.slash(page.channel, "sheet list")) for each in (one, two)]
        for game in GAMES.values():
            assert f"**{game.declared.sample[0]}** · {game.title}" in "".join(listed)
        assert "HP 11 → " in text(
            await gm.slash(page.channel, "damage", amount="1", character="Raven")
        )
        assert "DC 10" in page.channel.history()[1].content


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
