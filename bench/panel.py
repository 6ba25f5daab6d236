"""The event loop's CPU time for the panel's taps and for suggestions, as a share of a bound."""

import asyncio
from collections import defaultdict
from pathlib import Path
from statistics import median

from bench.filling import names
from bench.measuring import Row, running
from bench.playing import person
from tests.loopback.payloads import EPHEMERAL
from tests.loopback.people import control_in, controls
from tests.shipped import GAMES

UNRATIONED = Path(__file__).with_name("unrationed.py")
ORDINARY_MS, AT_LIMITS_MS = 20, 100
_TURNS = 7
_HARDY = {"2d6": "Armour 90", "empyrean": "Fortitude 5", "bodgers": "Armour 90"}
"""The games that are played, and what keeps their foes on their feet."""
_IDLE_SECONDS = 0.05


class Table:
    """A GM, and a player with a panel. Each named act is timed."""

    def __init__(self, bot):
        self.bot = bot
        self.gm, self.player = person(bot.fake, 0), person(bot.fake, 0, 1)
        self.times = defaultdict(list)
        self.panel = None

    def _loop_ns(self):
        pid = self.bot.child.pid
        return int(Path(f"/proc/{pid}/task/{pid}/schedstat").read_text().split()[0])

    async def timed(self, name, act):
        """Until the bot is idle again, so that results and redrawn trackers count."""
        start = last = self._loop_ns()
        await act
        while (now := self._loop_ns()) != last:
            last = now
            await asyncio.sleep(_IDLE_SECONDS)
        refused = [it for it in act.answers if it.get("flags", 0) & EPHEMERAL and not controls(it)]
        assert not refused, act.text
        self.times[name].append((last - start) / 1e6)
        return act

    async def open(self, name, who):
        self.panel = (await self.timed(name, who.slash("play"))).answers[0]

    async def tap(self, name, label, who=None):
        wanted = next(it for it in controls(self.panel) if it.get("label", "").startswith(label))
        await self._use(name, who, wanted["label"])

    async def pick(self, name, prompt, line, who=None):
        menu = next(
            it for it in controls(self.panel) if it.get("placeholder", "").startswith(prompt)
        )
        value = next(it["value"] for it in menu["options"] if line in it["label"])
        act = (who or self.player).use(self.panel, menu["custom_id"].partition(":")[0], value)
        act.payload["data"]["custom_id"] = menu["custom_id"]
        self.panel = (await self.timed(name, act)).answers[0]

    async def _use(self, name, who, label):
        assert control_in(self.panel, label), self.panel
        act = await self.timed(name, (who or self.player).use(self.panel, label))
        self.panel = act.answers[0]


async def _set(table, game, fighters, entries):
    gm, player, declared = table.gm, table.player, GAMES[game].declared
    await gm.slash("setup gm", who=gm)
    await gm.slash("setup game", game=game)
    await gm.slash("setup npcs", mode="auto")
    name, values = declared.sample
    await player.slash("sheet new", name=name, game=game, values=values)
    skills = [f'"{each}" 1' for each in names("Lore q", entries)]
    for at in range(0, entries, 120):
        await player.slash("sheet set", values=", ".join(skills[at : at + 120]))
    await gm.slash("fight start", characters=name)
    for at, kind in enumerate(("Rat", "Bat", "Cat")[: -(-fighters // 20)]):
        hardy = f"{declared.npc}, {_HARDY[game]}"
        count = min(20, fighters - 20 * at)
        await gm.slash("npc add", name=kind, game=game, values=hardy, count=count)
        await gm.slash("fight join", characters=kind)


async def _play_a_turn(table, game):
    attack, player = GAMES[game].declared.featured[0], table.player
    await table.open("/play", player)
    await table.pick("roll a skill", "🎲", "")
    await table.pick("pick a target", "🎯", "Rat")
    await table.tap("attack", attack.title())
    await table.open("/play", player)
    await table.tap("open Roll with…", "Roll with")
    await table.pick("pick a modifier", "Modifier", "+1")
    await table.tap("go back", "◀")
    await table.tap("open Counters", "Counters")
    await table.tap("step a counter", "+1")
    await table.open("a GM's /play", table.gm)
    await table.tap(
        "end a turn", "End turn" if control_in(table.panel, "End turn") else "Next", table.gm
    )
    await table.timed("suggest a target", player.suggest(f"{game} {attack}", "target", "ra"))
    await table.timed("suggest a roll", player.suggest("roll", "expression", "lo"))


async def _medians(fighters, entries):
    """Each act's, in the game in which it is slowest."""
    slowest = {}
    for game in _HARDY:
        async with running(1, UNRATIONED, ready="Upkeep done") as bot:
            table = Table(bot)
            await _set(table, game, fighters, entries)
            for _ in range(_TURNS):
                await _play_a_turn(table, game)
        for name, times in table.times.items():
            slowest[name] = max(slowest.get(name, (0, "")), (median(times), game))
    return sorted(slowest.items(), key=lambda each: each[1], reverse=True)


async def measure():
    rows = []
    for title, fighters, entries, bound in (
        ("A sample sheet, 3 foes", 3, 0, ORDINARY_MS),
        ("500 entries, 60 fighters", 59, 480, AT_LIMITS_MS),
    ):
        for name, (took, game) in await _medians(fighters, entries):
            rows.append(
                Row(f"{title}: {name}", took / bound, most=1, notes=f"{took:.1f} ms, in {game}")
            )
    return rows
