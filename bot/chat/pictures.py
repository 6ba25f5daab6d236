"""Keeping the pictures of dice among the application's own emoji. Nothing waits for this."""

import asyncio
import logging

from bot.chat.runtime.client import Astragal
from bot.chat.runtime.messages.replies import UNDELIVERED, describe
from bot.render.images.die_faces import DICE, DieFace, faces_of

log = logging.getLogger(__name__)
_FIRST_PAUSE_SECONDS = 2
_LONGEST_PAUSE_SECONDS = 3_600


def drawn(face: DieFace) -> bytes:
    """For a thread. A start that finds every picture there never loads Pillow."""
    from bot.render.images.dice import png_of

    return png_of(face)


def _offer(client: Astragal, held: dict[str, str]) -> None:
    """Let replies use each die that has all its pictures, so that none is shown half in text."""
    pictures = {}
    for span in DICE:
        faces = faces_of(*span)
        if all(face.name in held for face in faces):
            kept = {face.value: held[face.name] for face in faces if not face.dropped}
            dropped = {face.value: held[face.name] for face in faces if face.dropped}
            pictures[span] = kept, dropped
    client.services.pictures = pictures


async def upload_missing(client: Astragal) -> int:
    """Returns how many it uploaded. It goes one at a time, and discord.py waits out rate limits."""
    held = {each.name: str(each) for each in await client.fetch_application_emojis()}
    before = len(held)
    _offer(client, held)
    for span in DICE:
        if missing := [face for face in faces_of(*span) if face.name not in held]:
            for face in missing:
                image = await asyncio.to_thread(drawn, face)
                emoji = await client.create_application_emoji(name=face.name, image=image)
                held[face.name] = str(emoji)
            _offer(client, held)
    return len(held) - before


async def keep_uploaded(client: Astragal) -> None:
    """Try again after a failure, ever less often, and look hourly for any that were deleted."""
    pause = _FIRST_PAUSE_SECONDS
    while True:
        try:
            if uploaded := await upload_missing(client):
                log.info("Uploaded %d pictures of dice", uploaded)
        except UNDELIVERED as error:
            log.warning("Some dice stay text, since Discord refused: %s", describe(error))
        except Exception:
            log.exception("Some dice stay text")
        else:
            pause = _FIRST_PAUSE_SECONDS
            await asyncio.sleep(_LONGEST_PAUSE_SECONDS)
            continue
        await asyncio.sleep(pause)
        pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
