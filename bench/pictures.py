"""What pictures of dice cost: a roll with them beside one in text, and the first start's upload."""

from bench.measuring import Row, cpu_seconds, resident_mib, running
from bench.rates import GUILDS, asking, compare, crowd, slash_roll


async def measure():
    async with running(GUILDS, pictures=False) as text, running(GUILDS, pictures=False) as drawn:
        cpu, before = cpu_seconds(drawn), resident_mib(drawn)
        drawn.fake.emoji.open()
        await drawn.logs("pictures of dice")
        notes = f"{before:.0f} MiB before; {cpu_seconds(drawn) - cpu:.1f} s of CPU time"
        upload = Row("memory after the upload / before", resident_mib(drawn) / before, notes=notes)
        both = ((bot, asking(crowd(bot), slash_roll)) for bot in (text, drawn))
        return [await compare("/roll with pictures", 0.95, *both, beside="text's"), upload]
