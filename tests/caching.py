"""Transactions rely on the cache, so a writer that fails to forget something would lose data."""


async def assert_cache_is_true(database):
    held = dict(database.cache.things)
    database.cache.clear()
    for (guild, read, arguments), thing in held.items():
        stored = await read(database.read(guild), *arguments)
        assert getattr(thing, "sheet", thing) == getattr(stored, "sheet", stored), read
