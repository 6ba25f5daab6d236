"""What `/setup` has chosen, for a server and for its channels."""

from bot.core.frozen import Frozen
from bot.store.engine.database import Reader, Writer, cached

SERVER = 0


class Gm(Frozen, frozen=True):
    who: int
    is_role: bool


class Settings(Frozen, frozen=True):
    values: dict[int, dict[str, str]]
    gms: dict[int, tuple[Gm, ...]]

    def of(self, channel: int) -> dict[str, str]:
        return self.values.get(SERVER, {}) | self.values.get(channel, {})

    def gms_of(self, channel: int) -> tuple[Gm, ...]:
        """A channel's GMs replace the server's."""
        return self.gms.get(channel) or self.gms.get(SERVER, ())


def _size(settings: Settings) -> int:
    texts = (text for values in settings.values.values() for text in values.values())
    return sum(300 + 4 * len(text) for text in texts) + 100 * sum(map(len, settings.gms.values()))


@cached("settings", size=_size)
async def load(reader: Reader) -> Settings:
    settings = Settings({}, {})
    for channel, key, value in await reader.rows(
        "SELECT channel, key, value FROM settings WHERE guild = :guild"
    ):
        settings.values.setdefault(channel, {})[key] = value
    for channel, who, is_role in await reader.rows(
        "SELECT channel, who, is_role FROM gms WHERE guild = :guild"
    ):
        settings.gms[channel] = (*settings.gms.get(channel, ()), Gm(who, bool(is_role)))
    return settings


async def put(writer: Writer, channel: int, key: str, value: str | None) -> None:
    sql = (
        "DELETE FROM settings WHERE guild = :guild AND channel = :channel AND key = :key"
        if value is None
        else "INSERT OR REPLACE INTO settings VALUES (:guild, :channel, :key, :value)"
    )
    await writer.execute(sql, channel=channel, key=key, value=value)


async def put_gm(writer: Writer, channel: int, gm: Gm, named: bool) -> None:
    sql = (
        "INSERT OR REPLACE INTO gms VALUES (:guild, :channel, :who, :is_role)"
        if named
        else "DELETE FROM gms WHERE guild = :guild AND channel = :channel AND who = :who"
    )
    await writer.execute(sql, channel=channel, who=gm.who, is_role=gm.is_role)
