"""Looking for costs that nobody has thought of: every sample, with everything at its limit."""

from contextlib import suppress

from bench import filling
from bench.playing import move_in, options_of, play
from bench.samples import MENUS, OFFERS, SAMPLES
from bot.core.refusal import Refusal
from bot.games.shipped import SHIPPED
from bot.play.admin.setup import MAX_RULE_TEXT
from bot.play.fights.fighting import MOST_FIGHTERS
from bot.sheets import limits
from bot.store.journal import MOST_SINCE
from tests.shipped import GAMES

LONGEST_OPTION = 6_000
_STRING = 3
_PIECES = ("Qf, ", "Jab+", "1 ", "Ré (a.")
"""Each is repeated to fill an option: a list, a roll, numbers, and awkward names."""
_IN_EVERY_GAME = {
    *("sheet set", "sheet edit", "sheet show", "sheet log", "sheet export", "item", "effect"),
    *("damage", "heal", "rest", "undo", "party", "rules", "setup show"),
}
_LAST = "privacy"


def _longest_rules():
    """For each rule that takes a text, the longest that it accepts of a few kinds."""
    tables = (
        "; ".join(f"{n} {'a' * 190}" for n in range(1, 21)),
        "; ".join(f"{n} a" for n in range(1, 501)),
        "; ".join(["a"] * (MAX_RULE_TEXT // 3)),
        ", ".join(f"{name} 1" for name in filling.names("Q", 500)),
    )
    for key, (game, rule) in SHIPPED.house_rules.items():
        for text in () if rule.choices else tables:
            with suppress(Refusal):
                game.check_rule(rule.key, text)
                yield key, text
                break


async def _fill(watch):
    await move_in(watch.bot.fake, 0)
    for name, _ in (game.declared.sample for game in GAMES.values()):
        await watch.slash("track", name="XP", change="+1", character=name)
        filling.repeat_last_deed(watch, MOST_SINCE)
    for user in (0, watch.player.id):
        filling.fill_macros(watch, user)
    filling.fill_library(watch, watch.player.id)
    filling.copy_sheet(watch, "Tamsin", "Horde", limits.MAX_NPCS_A_PLAYER - 60, npc="1")
    filling.copy_sheet(watch, "Tamsin", "Gone", limits.MAX_DELETED_A_PLAYER - 1, deleted="1")
    await _fill_sheets(watch)
    for key, text in _longest_rules():
        await watch.slash("setup rule", name=key, value=text)


async def _fill_sheets(watch):
    """Those that the samples use. The worst cases have crowds of full ones."""
    used = "name NOT GLOB '* [0-9]*' OR name GLOB 'Wren [1-5]' OR name GLOB 'Rat [12]'"
    filling.add_entries(watch, filling.filler()[:-2], f"({used})")
    await watch.reread()


async def _play(watch, sample):
    command = sample[0]
    before = watch.sql("SELECT max(id) FROM sheets")
    await play(watch.bot.fake, 0, sample, watch.run)
    if watch.sql("SELECT max(id) FROM sheets") != before:
        await _fill_sheets(watch)
    if command == "fight start":
        horde = [f"Horde {n}" for n in range(1, MOST_FIGHTERS - 3)]
        for start in range(0, len(horde), 20):
            await watch.slash(
                "fight join", characters=", ".join(horde[start : start + 20]), order="1"
            )


async def _switch_to(watch, game):
    await watch.slash("setup game", game=game.key)
    await watch.slash("sheet use", character=game.declared.sample[0])


async def samples(watch):
    """Every sample, and the shared ones in each game"""
    await _fill(watch)
    refused = []
    for sample in SAMPLES:
        if not sample[0].startswith(_LAST):
            start = len(watch.readings)
            await _play(watch, sample)
            # Some are refused for the sake of their offers. A full sheet is too large for a game.
            if not (OFFERS.intersection(sample[2]) or "like" in sample[1]):
                readings = watch.readings[start:]
                refused += [f"{each.name}: {each.refusal}" for each in readings if each.refusal]
    shared = {each[0]: each for each in reversed(SAMPLES) if each[0] in _IN_EVERY_GAME}
    assert not refused, "\n".join(refused)
    for game in GAMES.values():
        await _switch_to(watch, game)
        for command, options, controls in shared.values():
            optional = [f"{each.rstrip('?')}?" for each in controls]
            await _play(watch, (command, options, optional))


async def texts(watch):
    """Every text option, at its longest and as Combo"""
    await _fill(watch)
    await watch.slash("npc add", name="Ogre", game="2d6", values="BOD 3")
    await _fill_sheets(watch)
    player, seen = watch.player, set()
    for sample in SAMPLES:
        command = sample[0]
        if command in MENUS or command in seen:
            continue
        seen.add(command)
        if game := GAMES.get(command.split()[0]):
            await _switch_to(watch, game)
        options = options_of(watch.bot.fake, 0, sample)
        for option in player.options(command):
            if option["type"] != _STRING or option.get("choices"):
                continue
            name, longest = option["name"], option.get("max_length", LONGEST_OPTION)
            for text in ("Combo", *((each * longest)[:longest] for each in _PIECES)):
                given = options | {name: text}
                if option.get("autocomplete"):
                    await watch.run(
                        f"/{command} {name}: …", player.suggest(command, name, text, **given)
                    )
                await watch.run(f"/{command} {name}:", player.slash(command, **given))
    for piece in _PIECES:
        text = (piece * 4_000)[:3_990]
        await watch.run("Roll this", player.right_click("Roll this", text))
        await watch.run("a message", player.say(f"[[{text}]]"))


async def channels(watch):
    """500 channels, each with the longest house rules"""
    for key, text in _longest_rules():
        await watch.slash("setup rule", name=key, value=text)
    watch.sql(
        "WITH copies(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM copies WHERE n < 500) "
        "INSERT OR IGNORE INTO settings SELECT guild, guild + n, key, value FROM settings, copies"
    )
    await watch.reread()
    for sample in SAMPLES:
        if sample[0].startswith(("setup", "rules", "help")):
            await _play(watch, sample)


async def leaving(watch):
    """The /privacy samples, for the owner of all that"""
    await _fill(watch)
    for sample in SAMPLES:
        if sample[0].startswith(_LAST):
            await _play(watch, sample)


CASES = [samples, texts, channels, leaving]
