"""What `/setup` has chosen, for a server, its campaigns and its channels.

A *place* is any of the three: `SERVER`, a named campaign's negative id, or a channel's id.
"""

from hashlib import sha256

from bot.core.frozen import Frozen
from bot.core.names import name_key
from bot.store.engine.database import Reader, Writer, cached

SERVER = 0
CAMPAIGN = "campaign"
"""A channel's setting: the name of the campaign that it has joined."""
NAME = "name"
"""A campaign's setting: its name as it was first written."""
OF_CHANNEL_ALONE = (CAMPAIGN, "inline")
"""The settings that a campaign's channels do not share."""


def campaign_called(name: str) -> int:
    return -1 - int.from_bytes(sha256(name_key(name).encode()).digest()[:7])


class Gm(Frozen, frozen=True):
    who: int
    is_role: bool


class Settings(Frozen, frozen=True):
    values: dict[int, dict[str, str]]
    gms: dict[int, tuple[Gm, ...]]
    campaigns: dict[int, int]
    """By channel, for those that have joined one."""

    def campaign_of(self, channel: int) -> int:
        """A channel that has joined none is a campaign of its own."""
        return self.campaigns.get(channel, channel)

    def channels_of(self, campaign: int) -> list[int]:
        return [channel for channel, joined in self.campaigns.items() if joined == campaign]

    def own(self, channel: int) -> dict[str, str]:
        """What a channel or its campaign has chosen for itself."""
        values = self.values.get(channel, {})
        if channel not in self.campaigns:
            return values
        kept = {key: values[key] for key in OF_CHANNEL_ALONE if key in values}
        return self.values.get(self.campaigns[channel], {}) | kept

    def of(self, channel: int) -> dict[str, str]:
        return self.values.get(SERVER, {}) | self.own(channel)

    def gms_of(self, channel: int) -> tuple[Gm, ...]:
        """A campaign's GMs replace the server's."""
        return self.gms.get(self.campaign_of(channel)) or self.gms.get(SERVER, ())

    def campaign_names(self) -> list[str]:
        return sorted(values[NAME] for place, values in self.values.items() if place < 0)


def _size(settings: Settings) -> int:
    texts = (text for values in settings.values.values() for text in values.values())
    return sum(300 + 4 * len(text) for text in texts) + 100 * sum(map(len, settings.gms.values()))


@cached("settings", size=_size)
async def load(reader: Reader) -> Settings:
    settings = Settings({}, {}, {})
    for channel, key, value in await reader.rows(
        "SELECT channel, key, value FROM settings WHERE guild = :guild"
    ):
        settings.values.setdefault(channel, {})[key] = value
        if key == CAMPAIGN:
            settings.campaigns[channel] = campaign_called(value)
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
