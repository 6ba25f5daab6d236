"""What readers have cached must be what the file holds."""

from bot.store import fights, macros, party, settings, sheets
from bot.store.upkeep import expiry

READS = {
    "removal": expiry.removed_at,
    "settings": settings.load,
    "macros": macros.of,
    "playing": sheets.playing_in,
    "party": party.marks,
    "fighters": fights._fighters,
    "sheet": sheets.get,
    "glance": sheets.glance,
    "owned": sheets.owned_by,
}


async def assert_cache_is_true(database):
    held = dict(database.cache.things)
    database.cache.clear()
    for (guild, topic, id), (thing, _) in held.items():
        arguments = () if topic in ("settings", "fighters", "removal") else (id,)
        stored = await READS[topic](database.read(guild), *arguments)
        assert getattr(thing, "sheet", thing) == getattr(stored, "sheet", stored), topic
