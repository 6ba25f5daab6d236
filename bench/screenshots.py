"""`python -m bench.screenshots`, from the checkout: remakes docs/pictures from the playground.

It needs what `bench/browser.py` needs. The dice are fixed, so that each run shows the same game.
"""

import asyncio
import multiprocessing
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

from bench.browser import Phone, browsing
from bot.chat.playground.table import playground
from bot.dice.rolling.faces import EnteredFaces

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"
FACES = (
    *(3, 4),  # The GM's welcome
    *(5, 4),  # Raven climbs
    *(5, 3),  # Raven answers the ask
    *(2, 3, 6, 4, 5, 3),  # Brand, Raven and the Goblin join the fight
    *(6, 4, 3, 5),  # Raven attacks, and the Goblin defends
)


def serve(pipe) -> None:
    async def until_told() -> None:
        async with playground(faces=EnteredFaces(FACES)) as page:
            pipe.send(page.url)
            await asyncio.to_thread(pipe.recv)

    asyncio.run(until_told())


@contextmanager
def serving() -> Iterator[str]:
    ours, theirs = multiprocessing.Pipe()
    bot = multiprocessing.Process(target=serve, args=(theirs,))
    bot.start()
    theirs.close()
    address = ours.recv()
    try:
        yield address
    finally:
        ours.send(None)
        bot.join()


def save(phone: Phone, name: str, *, last: int) -> None:
    """With a margin below the last buttons, and a palette to keep the file small."""
    path = PICTURES / f"{name}.png"
    # Or the message that was last tapped would show its toolbar.
    phone.page.evaluate("() => document.activeElement.blur()")
    phone.picture(path, last=last)
    with Image.open(path) as shot:
        framed = Image.new("RGB", (shot.width, shot.height + 24), shot.getpixel((4, 4)))
        framed.paste(shot, (0, 8))
    framed.quantize(256, Image.Quantize.FASTOCTREE).save(path, optimize=True)
    print(f"{path.name}: {path.stat().st_size // 1000} kB")


def play(phone: Phone) -> None:
    phone.type("I go for it: [[2d6+3 vs Challenging climb the wall]]")
    phone.type("/odds 2d6+3 vs 10")
    save(phone, "roll", last=3)
    phone.type("/sheet show")
    save(phone, "sheet", last=1)

    phone.view_as("GM")
    phone.type("/ask roll:notice # the ambush target:Difficult hidden:True")
    phone.view_as("Player One")
    phone.tap("Roll")
    save(phone, "ask", last=1)

    phone.view_as("GM")
    phone.type("/fight start characters:Goblin party:True")
    phone.view_as("Player One")
    phone.tap("Act")
    save(phone, "panel", last=3)
    phone.pick("Attack", "Goblin")
    phone.tap("Attack")
    save(phone, "attack", last=1)

    phone.view_as("GM")
    phone.type("/fight show")
    phone.type("/play")
    save(phone, "table", last=2)


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    with serving() as address, browsing(address, height=1000, scale=1.5) as phone:
        play(phone)
