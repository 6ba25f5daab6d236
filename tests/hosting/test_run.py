import asyncio
import logging
import re
import signal
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from bot import settings
from bot.cli import logs
from bot.core.refusal import Refusal
from tests.loopback.people import Person
from tests.loopback.process import Process
from tests.loopback.server import TOKEN, FakeDiscord

EXAMPLE = Path(__file__).parents[2] / ".env.example"
signals = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@signals
async def test_a_first_start_a_clean_stop_and_a_restart(fake, tmp_path):
    ann = Person(fake)
    (tmp_path / ".env").write_text(
        EXAMPLE.read_text().replace("DISCORD_TOKEN=", f"DISCORD_TOKEN={TOKEN}"), "utf-8-sig"
    )
    home = dict.fromkeys(("HOME", "XDG_DATA_HOME"), tmp_path / "home")
    unset = {"DISCORD_TOKEN": None, "DATABASE_PATH": None, **home}
    async with Process(fake, tmp_path, **unset) as first:
        await ann.slash("sheet new", name="Raven", game="freeform", values="grit 4321")
        assert "**3**" in (await ann.say("a whispered aside [[1d1+2]]")).text
        await first.logs("Backed up")
        # Changes that are under way when the signal comes are finished, and the rest not begun.
        burst = [await ann.slash("sheet new", name=f"N{n}", game="2d6").send() for n in range(15)]
        await burst[0].answer()
        assert await first.stop() == 0
    assert fake.gateway.close_code == 1000
    (database,) = (tmp_path / "home").rglob("astragal.sqlite3")
    assert not database.with_name("astragal.sqlite3-wal").exists()
    with closing(sqlite3.connect(database)) as stored:
        counts = "SELECT (SELECT count(*) FROM sheets), (SELECT count(*) FROM rolls)"
        answered = sum(bool(each.answers) for each in burst)
        assert stored.execute(counts).fetchone() == (1 + answered, 1)
    # View Channel, Send Messages, Embed Links, Attach Files, Read Message History, in Threads.
    wanted = sum(1 << bit for bit in (10, 11, 14, 15, 16, 38))
    assert f"scope=bot+applications.commands&permissions={wanted}\n" in first.log
    assert not re.search(f"{TOKEN}|whispered|Raven|WARNING|ERROR", first.log), first.log
    assert all(command["integration_types"] == [0, 1] for command in fake.commands)

    async with Process(fake, tmp_path, **unset) as second:
        rolled = await ann.slash("roll", expression="1d1+grit", character="Raven")
        assert "4322" in rolled.text.replace(",", "")
        second.child.send_signal(signal.SIGINT)
        assert await second.ended() == 0
    assert "Traceback" not in second.log
    assert fake.calls["sync"] == 1


async def test_with_the_portals_switches_off_it_serves_the_rest(tmp_path):
    async with (
        FakeDiscord(message_content=False, user_install=False) as fake,
        Process(fake, tmp_path) as process,
    ):
        assert "**3**" in (await Person(fake).slash("roll", expression="1d1+2")).text
        await process.logs("Privileged Gateway Intents")
    assert fake.gateway.identifies == 1
    assert all(command["integration_types"] == [0] for command in fake.commands)


async def test_what_keeps_it_from_starting_gets_one_clear_line(fake, tmp_path):
    (tmp_path / "a-file").write_text("not a folder, and not a database " * 10)
    cases = {
        "DISCORD_TOKEN is not set": {"DISCORD_TOKEN": None},
        "does not accept DISCORD_TOKEN": {"DISCORD_TOKEN": "wrong.secret"},
        "may write to it": {"DATABASE_PATH": tmp_path / "a-file" / "astragal.sqlite3"},
        "file is not a database": {"DATABASE_PATH": tmp_path / "a-file"},
    }
    ended = await asyncio.gather(*(Process(fake, tmp_path, **c).finished() for c in cases.values()))
    for words, process in zip(cases, ended, strict=True):
        (line,) = process.log.splitlines()
        assert words in line
        assert TOKEN not in line
        assert "wrong.secret" not in line
        assert process.status == 2
    assert fake.gateway.identifies == 0


async def test_an_absent_discord_is_worth_another_start(fake, tmp_path):
    fake.fail("me", 503)
    process = await Process(fake, tmp_path).finished()
    (line,) = process.log.splitlines()
    assert "503" in line
    assert process.status == 1


@signals
async def test_a_crash_loop_cannot_use_up_the_days_logins(fake, tmp_path):
    fake.logins_left = 200
    process = await Process(fake, tmp_path).start()
    try:
        # Twelve hours are left, for the hundred logins above the reserve.
        await process.logs("waiting 432 seconds")
    finally:
        assert await process.stop() == 0
    assert fake.gateway.identifies == 0


async def test_a_token_reset_while_running_is_explained(fake, tmp_path):
    async with Process(fake, tmp_path) as process:
        await fake.gateway.close(4004)
        assert await process.ended() == 2
    assert "does not accept DISCORD_TOKEN" in process.log
    assert "Traceback" not in process.log


@pytest.fixture
def dotenv(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in settings.Settings.model_fields:
        monkeypatch.delenv(name.upper(), raising=False)
    return tmp_path / ".env"


def test_the_example_lists_every_setting():
    listed = re.findall(r"^#?([A-Z_]+)=", EXAMPLE.read_text(), re.MULTILINE)
    assert listed == [name.upper() for name in settings.Settings.model_fields]


@pytest.mark.parametrize(
    "line",
    ["DISCORD_TOKEN = 'a.b'\r\n", "export discord_token=a.b # mine", "DISCORD_TOKEN=Bot a.b"],
)
def test_a_token_is_read_as_people_write_it(dotenv, line):
    dotenv.write_text(line)
    assert settings.load().discord_token.get_secret_value() == "a.b"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("DISCORD_TOKEN=“secret”".encode(), "DISCORD_TOKEN cannot be used"),
        ("DISCORD_TOKEN=secret".encode("utf-16"), "as UTF-8"),
        (b"BACKUPS_KEPT=-1", "BACKUPS_KEPT cannot be used"),
        (b"LOG_LEVEL=debug", "'INFO', 'WARNING' or 'ERROR'"),
    ],
)
def test_a_bad_setting_is_named_and_not_quoted(dotenv, content, words):
    dotenv.write_bytes(content)
    with pytest.raises(Refusal, match=words) as refused:
        settings.load()
    assert "secret" not in str(refused.value)


def test_a_logged_error_shows_where_it_arose_but_not_what_was_typed(capsys, monkeypatch):
    root, typed = logging.getLogger(), "my secret plan"
    monkeypatch.setattr(root, "handlers", [])
    monkeypatch.setattr(root, "level", root.level)
    for name in ("bot", "discord.gateway"):
        monkeypatch.setattr(logging.getLogger(name), "setLevel", lambda level: None)
    logs.start("INFO")
    try:
        try:
            int(typed)
        except ValueError as error:
            raise KeyError(typed) from error
    except KeyError as error:
        logging.getLogger("asyncio").exception("A task failed\nfuture: %r", error)
    logged = capsys.readouterr().err
    assert all(each in logged for each in ("int(typed)", "ValueError", "KeyError", "A task failed"))
    assert typed not in logged
