"""One quiet player's `/luck` and `/history`, as other people's rolls pile up in their channel."""

from statistics import median

from bench.measuring import Row
from bench.playing import person
from bench.watching import watching

SIZES = (100, 10_000, 200_000)
MOST_HOLD_SECONDS = 0.02
_TURNS = 5


def grow_log(watch, size):
    """Copy the latest roll until the log is this long."""
    ((last, count),) = watch.sql("SELECT max(id), count(*) FROM rolls")
    watch.sql(
        "WITH copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < ?) "
        "INSERT INTO rolls SELECT id + n, guild, channel, user, sheet, at, data FROM rolls, copies "
        "WHERE id = ?",
        size - count,
        last,
    )


async def _play(watch, quiet):
    """Three rolls of their own, and three that their opponent's click throws for them."""
    await watch.slash("sheet new", quiet, name="Ida", game="2d6", values="STR 1")
    await watch.slash("sheet new", name="Tom", game="2d6", values="STR 1")
    for _ in range(3):
        await watch.slash("roll", quiet, expression="2d6")
        begun = await watch.slash("contest", quiet, roll="2d6", opponent="Tom")
        await watch.run("→ answer", watch.player.use(begun.answers[0], "answer"))
    await watch.slash("roll", expression="2d6+STR vs 9 # a lock")
    await watch.slash("luck", quiet)  # It loads the charts' library, and commits the log.


async def _typical(watch, command, who, **options):
    """The median CPU time and the longest hold."""
    for _ in range(_TURNS):
        await watch.slash(command, who, **options)
    taken = watch.readings[-_TURNS:]
    return median(each.cpu for each in taken), max(each.hold for each in taken)


async def measure():
    async with watching() as watch:
        quiet = person(watch.bot.fake, 0, 1)
        await _play(watch, quiet)
        paths = {"/luck": ("luck", {}), "/history player": ("history", {"player": quiet})}
        taken = {name: [] for name in paths}
        for size in SIZES:
            grow_log(watch, size)
            for name, (command, options) in paths.items():
                taken[name].append(await _typical(watch, command, quiet, **options))
        busy = await _typical(watch, "luck", watch.player)
    rows = []
    for name, readings in taken.items():
        cpu, holds = zip(*readings, strict=True)
        notes = ", ".join(f"{ms * 1e3:.1f} ms at {n:,}" for ms, n in zip(cpu, SIZES, strict=True))
        rows += [
            Row(f"{name}, CPU time long / short log", cpu[-1] / cpu[0], most=1.5, notes=notes),
            _hold_row("  its longest hold", max(holds)),
        ]
    return [*rows, _hold_row(f"/luck of a full count, in {busy[0] * 1e3:.0f} ms", busy[1])]


def _hold_row(path, hold):
    return Row(path, hold / MOST_HOLD_SECONDS, most=1, notes=f"{hold * 1e3:.0f} ms held")
