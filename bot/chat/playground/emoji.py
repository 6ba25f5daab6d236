"""The pictures of dice on the simulated server, which throws away the image of an upload."""

import simcord
from simcord.backend.cdn import CDN_BASE, CdnStore

from bot.chat.pictures import drawn
from bot.render.images.die_faces import DieFace, every_face


class _Cdn(CdnStore):
    """Draws each picture when the page first shows it."""

    def __init__(self, faces: dict[str, DieFace]) -> None:
        super().__init__()
        self._faces = faces

    def get(self, url: str) -> bytes | None:
        if face := self._faces.pop(url, None):
            self._blobs[url] = drawn(face)
        return super().get(url)


def hold_pictures(env: simcord.Env) -> None:
    """Give the application every picture, as if an earlier start had uploaded them."""
    add, faces = env.backend.create_application_emoji, every_face()
    env.backend.cdn = _Cdn({f"{CDN_BASE}/emojis/{add(each.name).id}.png": each for each in faces})
