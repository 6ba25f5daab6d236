"""Every command and control, where the reader and the server have different, longer languages."""

import json
import re

import pytest

from bench import playing
from bench.samples import SAMPLES
from tests.languages import pseudo
from tests.languages.pseudo import READER, SERVER, in_english
from tests.languages.stored import every_row
from tests.loopback import payloads, people
from tests.loopback.process import Process
from tests.loopback.server import FakeDiscord
from tests.sampling import use

OTHER_WAYS = [
    use("setup gm", who=playing.FRIEND, remove=True),
    use("npc add", name="Shade", game="2d6", values="BOD 3, Gold 5"),
    use("roll", expression="BOD", character="Shade", then="view"),
    use("roll", expression="d6", to="me", then="adjust, adjusted, reveal"),
    use("odds", expression="BOD vs 9", character="Shade"),
    use("damage", amount="d1", character="Shade, Raven", then="undo"),
    use("give", what="1 Gold", to="Raven", character="Shade"),
    use("fight start", characters="Raven", order="d6"),
    use("fight join", characters="Shade"),
    use("heal", amount="1", character="Raven"),
    use("fight end"),
    use("clock", name="Doom", size=4, hidden=True, then="+1, Reveal"),
    use("clock", name="Doom", change="remove", then="undo"),
]
EXPORTS = (".json", ".csv", ".toml")


@pytest.fixture
def russian(monkeypatch):
    """Everyone's Discord is in Russian, and they find a button whatever it is padded with."""
    interaction, control_in = payloads.interaction, people.control_in

    def padded_control(message, wanted):
        labels = {
            in_english(it.get("label", "")): it.get("label") for it in people.controls(message)
        }
        return control_in(message, labels.get(wanted, wanted))

    locales = {"locale": "ru", "guild_locale": "en-US"}
    monkeypatch.setattr(payloads, "interaction", lambda *it: interaction(*it) | locales)
    for module in (people, playing):
        monkeypatch.setattr(module, "control_in", padded_control)


async def test_each_reply_is_in_its_readers_language_and_whole_and_none_is_stored(
    russian, tmp_path
):
    faults, languages, doing = {}, set(), ["moving in"]

    def proofread(message, body):
        said = json.dumps(message, ensure_ascii=False)
        is_public = "id" in message and not message["flags"] & payloads.EPHEMERAL
        languages.update(letter for letter in (READER, SERVER) if letter in said)
        if (READER if is_public else SERVER) in said:
            faults[f"{doing[0]} is in the wrong language"] = payloads.words(message)[:200]
        if len(message.get("content") or "") == 2_000 and message["content"].endswith("…"):
            faults[f"{doing[0]} is cut short"] = message["content"][:200]
        return keep(message, body)

    async def run(name, act):
        doing[0] = name
        await act
        for file, data in act.files.items():
            if file.endswith(EXPORTS) and in_english(data.decode()) != data.decode():
                faults[f"{name} exports wording"] = file

    async with FakeDiscord() as fake, Process(fake, tmp_path, script=pseudo.__file__) as bot:
        keep, fake.messages._keep = fake.messages._keep, proofread
        joined = payloads.guild(payloads.guild_id(7)) | {"unavailable": None}
        await fake.gateway.dispatch("GUILD_CREATE", joined)
        await bot.until(lambda: fake.posts)
        assert SERVER in payloads.words(fake.posts[0])
        await playing.move_in(fake, 0)
        for said in ("[[2d6]] [[d0]]", "[[secret d6]]"):
            await run(said, playing.person(fake, 0).say(said))
        for sample in (SAMPLES[2], *OTHER_WAYS, *SAMPLES):
            await playing.play(fake, 0, sample, run)
            if sample[0] == "privacy export":
                stored = every_row(bot.database)
        assert "Traceback" not in bot.log, bot.log
    assert not fake.mistakes
    assert not faults, "\n".join(f"{what}: {text!r}" for what, text in faults.items())
    assert languages == {READER, SERVER}
    assert not re.findall(f".{{0,80}}[{READER}{SERVER}].{{0,40}}", "\n".join(stored))
