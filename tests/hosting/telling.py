"""`astragal run`, printing each refusal, which from outside looks like any private answer."""

import sys

from bot.chat.runtime import answering, client
from bot.cli import main

apologise = answering.apologise


async def tell(interaction, error):
    print(f"Refused {interaction.id}: {error}", flush=True)
    await apologise(interaction, error)


answering.apologise = client.apologise = tell
sys.exit(main(["run"]))
