"""Transactions rely on the cache, so a writer that fails to forget a key would lose data."""

from bot.store import fights, macros, settings, sheets

_LOADERS = {
    "sheet": sheets.get,
    "owned": sheets.owned_by,
    "playing": sheets.playing_in,
    "macros": macros.of,
    "settings": settings.load,
    "fighters": lambda reader: fights.channels_of(reader, set()),
}


async def assert_cache_is_true(database):
    held = dict(database.cache.things)
    database.cache.clear()
    for (guild, key), thing in held.items():
        kind, *arguments = key if isinstance(key, tuple) else (key,)
        await _LOADERS[kind](database.read(guild), *arguments)
        stored = database.cache.things[guild, key]
        assert getattr(thing, "sheet", thing) == getattr(stored, "sheet", stored), key
