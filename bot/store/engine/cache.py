"""What readers have read lately. SQLite's own triggers say what each commit has outdated."""

from collections import Counter
from collections.abc import Awaitable, Iterable
from typing import Any, Literal, TypeAlias, TypeVar

from cachetools import LRUCache

T = TypeVar("T")
Topic: TypeAlias = Literal[
    "settings",
    "macros",
    "playing",
    "party",
    "fighters",
    "sheet",
    "glance",
    "owned",
    "removal",
    "games",
    "waits",
    "prefixes",
    "library",
]
Key: TypeAlias = tuple[int, str, int]
"""A guild, a topic, and the id that the topic is about or 0."""
UNKNOWN: Any = object()

_MOST_BYTES = 32 * 2**20
_BYTES_A_KEY = 600
_HEADING = "owner, name, game, hidden, deleted"
# Each topic, a table that it is read from, the column of its id, and the updates that matter.
_SOURCES: tuple[tuple[Topic, str, str, str], ...] = (
    ("settings", "settings", "", "UPDATE"),
    ("settings", "gms", "", "UPDATE"),
    ("macros", "macros", "user", "UPDATE"),
    ("playing", "playing", "channel", "UPDATE"),
    ("party", "party", "campaign", "UPDATE"),
    ("fighters", "fighters", "", "UPDATE"),
    ("waits", "waits", "channel", "UPDATE"),
    ("prefixes", "prefixes", "user", "UPDATE"),
    ("library", "library", "", "UPDATE"),
    ("removal", "guilds", "", "UPDATE"),
    ("games", "games", "", "UPDATE"),
    ("sheet", "sheets", "id", "UPDATE"),
    ("owned", "sheets", "owner", f"UPDATE OF {_HEADING}"),
)
TAKE_OUTDATED = "DELETE FROM temp.outdated RETURNING guild, topic, id"


def watching_script() -> str:
    """Triggers for the writing connection, so that no write can forget to outdate the cache."""
    script = "CREATE TEMP TABLE outdated (guild, topic, id);"
    for topic, table, column, update in _SOURCES:
        for event, rows in (("INSERT", ["NEW"]), ("DELETE", ["OLD"]), (update, ["OLD", "NEW"])):
            keys = (
                f"({row}.guild, '{topic}', {f'{row}.{column}' if column else 0})" for row in rows
            )
            script += (
                f"CREATE TEMP TRIGGER {topic}_{table}_{event.split()[0]} AFTER {event} "
                f"ON main.{table} BEGIN INSERT INTO outdated VALUES {', '.join(keys)}; END;"
            )
    return script


class Cache:
    """Bounded by the memory that its contents take, as their readers estimate it."""

    def __init__(self) -> None:
        self.things: LRUCache[Key, tuple[Any, int]] = LRUCache(_MOST_BYTES, lambda kept: kept[1])
        self._commits: Counter[int] = Counter()
        self._version = 0

    def get(self, key: Key) -> Any:
        try:
            return self.things[key][0]
        except KeyError:
            return UNKNOWN

    async def fill(self, key: Key, loading: Awaitable[tuple[T, int]]) -> T:
        """What was read while a commit landed may be from before it, and is not kept."""
        commits, guild = self._commits, key[0]
        before = commits[guild]
        found, size = await loading
        if commits is self._commits and commits[guild] == before:
            self.things[key] = found, min(_BYTES_A_KEY + size, _MOST_BYTES)
        return found

    def clear(self) -> None:
        self.things.clear()
        self._commits = Counter()

    def hold_to(self, version: int) -> None:
        """SQLite's `data_version` moves when another program has written to the file."""
        if version != self._version:
            self._version = version
            self.clear()

    def drop(self, outdated: Iterable[Key]) -> None:
        for key in outdated:
            self._commits[key[0]] += 1
            self.things.pop(key, None)
            if key[1] == "sheet":
                self.things.pop((key[0], "glance", key[2]), None)
            elif key[1] == "games":  # Each character holds its game.
                for held in [each for each in self.things if each[0] == key[0]]:
                    del self.things[held]
