"""What readers have cached must be what the file holds."""

from bot.store import fights, games, macros, settings, sheets
from bot.store.campaign import library, party
from bot.store.post import prefixes, waits
from bot.store.upkeep import expiry

READS = {
    "library": library.is_begun,
    "removal": expiry.removed_at,
    "settings": settings.load,
    "games": games.catalogue,
    "macros": macros.of,
    "playing": sheets.playing_in,
    "party": party.marks,
    "fighters": fights._fighters,
    "waits": waits.in_channel,
    "prefixes": prefixes.of,
    "sheet": sheets.get,
    "glance": sheets.glance,
    "owned": sheets.owned_by,
}


async def assert_cache_is_true(database):
    held = dict(database.cache.things)
    database.cache.clear()
    for (guild, topic, id), (thing, _) in held.items():
        is_the_guilds = topic in ("settings", "fighters", "removal", "games", "library")
        arguments = () if is_the_guilds else (id,)
        stored = await READS[topic](database.read(guild), *arguments)
        if topic == "games":
            thing, stored = thing.by_key, stored.by_key
        assert getattr(thing, "game", None) is getattr(stored, "game", None)
        assert getattr(thing, "sheet", thing) == getattr(stored, "sheet", stored), topic
