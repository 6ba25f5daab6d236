"""`astragal run`, printing each refusal, which from outside looks like any private answer."""

import sys

from bot.chat import replies
from bot.cli import main

apologise = replies.apologise


async def tell(interaction, error):
    print(f"Refused {interaction.id}: {error}", flush=True)
    await apologise(interaction, error)


replies.apologise = tell
sys.exit(main(["run"]))
