"""The fake keeps Discord's rules, without which the other tests here would prove nothing."""

import aiohttp
import pytest

from tests.loopback import payloads
from tests.loopback.people import Act
from tests.loopback.rules import Refused
from tests.loopback.server import FakeDiscord

MESSAGE, THINKING = {"type": 4, "data": {"content": "Hello"}}, {"type": 5}
BUTTON = {"type": 2, "custom_id": "go", "label": "Go"}
MENU = {"type": 3, "custom_id": "pick", "options": [{"label": "A", "value": "a"}], "min_values": 0}


@pytest.fixture
async def fake():
    async with FakeDiscord() as fake:
        yield fake


async def code_of(fake, path, body):
    """Discord's error code for a POST, or None if it is taken."""
    async with (
        aiohttp.ClientSession() as session,
        session.post(f"{fake.url}/api/{path}", json=body) as response,
    ):
        return None if response.status == 204 else (await response.json()).get("code")


async def addresses(fake, age=0):
    """Where a new interaction is answered, and where it is followed up."""
    payload = payloads.interaction(fake.guilds[0], payloads.user_id(1), 2, {})
    await Act(fake, "INTERACTION_CREATE", payload).send(age)
    id, token = payload["id"], payload["token"]
    return f"interactions/{id}/{token}/callback", f"webhooks/1/{token}"


async def test_a_token_takes_one_first_response_within_three_seconds(fake):
    callback, webhook = await addresses(fake, age=3.01)
    assert await code_of(fake, callback, MESSAGE) == 10062
    assert await code_of(fake, webhook, {"content": "More"}) == 10015
    callback, webhook = await addresses(fake)
    assert await code_of(fake, callback, MESSAGE) is None
    assert await code_of(fake, callback, MESSAGE) == 40060
    assert await code_of(fake, webhook, {"content": "More"}) is None


@pytest.mark.parametrize(
    ("row", "code"),
    [
        ([BUTTON], None),
        ([BUTTON, BUTTON], 50035),
        ([MENU | {"required": False}], None),
        ([MENU | {"required": True}], 50035),
    ],
)
async def test_an_invalid_form_is_refused_and_remembered(fake, row, code):
    body = {"components": [{"type": 1, "components": row}]}
    assert await code_of(fake, "channels/1/messages", body) == code
    assert bool(fake.mistakes) == bool(code)
    fake.mistakes.clear()


async def test_a_follow_up_in_place_of_thinking_is_remembered(fake):
    callback, webhook = await addresses(fake)
    await code_of(fake, callback, THINKING)
    await code_of(fake, webhook, {"content": "Done"})
    assert "thinking" in fake.mistakes.pop()


@pytest.mark.parametrize("after", [False, True])
async def test_a_reset_comes_before_or_after_the_effect_and_a_nonce_posts_once(fake, after):
    body = {"content": "Hello", "nonce": "7", "enforce_nonce": True}
    fake.reset("send", after=after, times=1)
    with pytest.raises(aiohttp.ClientConnectionError):
        await code_of(fake, "channels/1/messages", body)
    assert len(fake.posts) == after
    await code_of(fake, "channels/1/messages", body)
    assert len(fake.posts) == 1


def laid_out(*texts):
    return {"flags": payloads.LAID_OUT, "components": [{"type": 10, "content": it} for it in texts]}


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (laid_out(*["a" * 100] * 40), None),
        (laid_out(*["a"] * 41), 50035),
        (laid_out("a" * 2_000, "a" * 2_001), 50035),
        (laid_out("a", ""), 50035),
        (laid_out("a") | {"content": "b"}, 50035),
        (laid_out("a") | {"embeds": [{"title": "b"}]}, 50035),
        (laid_out("a") | {"flags": 0}, 50035),
    ],
)
async def test_a_layout_is_held_to_its_limits(fake, body, code):
    assert await code_of(fake, "channels/1/messages", body) == code
    fake.mistakes.clear()


async def test_an_edit_can_make_a_layout_only_of_an_emptied_message_and_never_undo_it(fake):
    id = fake.messages.send(1, {"content": "Hello"}, {})["id"]
    with pytest.raises(Refused):
        fake.messages.edit(1, id, laid_out("a"))
    fake.messages.edit(1, id, laid_out("a") | {"content": None})
    with pytest.raises(Refused):
        fake.messages.edit(1, id, {"content": "Hello", "components": [], "flags": 0})
    fake.mistakes.clear()
