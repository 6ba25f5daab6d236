"""The shipped games' rolls beside BCDice's: read the text, roll it and word the result.

It needs Node.js and npm. The games are those that BCDice has too. Astragal's reply also gives the
chance of each degree, which is worked out when a roll is first seen.
"""

import gc
import json
import os
import random
import subprocess
import tempfile
import time
from itertools import product
from pathlib import Path
from statistics import median

import bot
from bench.ratios import list_times
from bot.dice.memo import Kept

PEER = "bcdice@4.9.0"
ROUNDS, ROLLS, WARM_UP = 5, 150, 1_500
BONUS, TARGET, SKILL = range(-1, 12), range(8, 26), range(5, 100)
# Ours, BCDice's game and command, and what fills the blanks.
GAMES = [
    ("dnd {:+} vs {}", "DungeonsAndDragons5", "AR{:+}>={}", BONUS, TARGET),
    ("dnd {:+} vs {} adv", "DungeonsAndDragons5", "AR{:+}>={}A", BONUS, TARGET),
    ("dnd attack {:+} crit 19 vs {}", "DungeonsAndDragons5", "AT{:+}@19>={}", BONUS, TARGET),
    ("dnd damage {}d{}+3", "DungeonsAndDragons5", "{}D{}+3", range(1, 9), (4, 6, 8, 10, 12)),
    ("pf2 {:+} vs {}", "Pathfinder", "1D20{:+}>={}", BONUS, TARGET),
    ("coc {}", "Cthulhu7th", "CC<={}", SKILL),
    ("coc {} bonus {}", "Cthulhu7th", "CC{1}<={0}", SKILL, (1, 2)),
    ("rq {}", "RuneQuest", "1D100<={}", SKILL),
    ("gurps {}", "GURPS", "3D6<={}", range(3, 21)),
    ("fate {:+} vs {}", "FateCoreSystem", "4DF{:+}>={}", range(-1, 7), range(9)),
    (
        "v5 {} hunger {} vs {}",
        "VampireTheMasquerade5th",
        "{2}VMI{0}H{1}",
        *(range(4, 11), range(1, 5), range(1, 6)),
    ),
    ("wod {} difficulty {}", "WorldOfDarkness", "{}ST{}", range(1, 11), range(3, 10)),
    ("sr {} limit {}", "ShadowRun5", "{}B6@{}", range(4, 19), range(3, 9)),
    ("yze {} skill {} gear {}", "YearZeroEngine", "1YZE{}+{}+{}", *[range(1, 6)] * 3),
    ("cpr {:+} vs {}", "CyberpunkRed", "CP{:+}>{}", range(2, 17), range(9, 25)),
]


def _peer():
    folder = Path(tempfile.gettempdir(), f"astragal-bench-{PEER.replace('@', '-')}")
    if not (folder / "ready").exists():
        folder.mkdir(exist_ok=True)
        quietly = ["--silent", "--no-audit", "--no-fund", "--ignore-scripts"]
        subprocess.run(["npm", "install", "--prefix", folder, *quietly, PEER], check=True)
        (folder / "ready").touch()
    return subprocess.Popen(
        ["node", Path(__file__).with_name("bcdice.js")],
        env={**os.environ, "NODE_PATH": str(folder / "node_modules")},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def _ours(form, values):
    texts = [form.format(*each) for each in values]
    start = time.process_time()
    for text in texts:
        str(bot.roll(text))
    return (time.process_time() - start) / len(texts)


def forget_all():
    for each in gc.get_objects():
        if issubclass(type(each), Kept):
            each.clear()


def measure():
    """For rolls seen before and for new ones: each game's time for BCDice and for Astragal."""
    seen, new, chooser = {}, {}, random.Random(1)
    with _peer() as peer:

        def theirs(game, command, values):
            print(json.dumps([game, [command.format(*each) for each in values]]), file=peer.stdin)
            peer.stdin.flush()
            return float(peer.stdout.readline())

        for form, game, command, *blanks in GAMES:
            every = list(product(*blanks))
            # Node's compiler needs a while, and a game's file is read at its first roll.
            theirs(game, command, chooser.choices(every, k=WARM_UP))
            _ours(form, every[:1])
            rounds = []
            for _ in range(ROUNDS):
                different = chooser.sample(every, min(ROLLS, len(every)))
                again = chooser.choices(different, k=ROLLS)
                forget_all()
                rounds.append(
                    (_ours(form, different), _ours(form, again), theirs(game, command, again))
                )
            first, later, peers = map(median, zip(*rounds, strict=True))
            name = form.replace("{:+}", "+N").replace("{}", "N")
            seen[name], new[name] = (peers, later), (peers, first)
    return {"games, varied, seen before": seen, "games, varied, first seen": new}


if __name__ == "__main__":
    list_times(measure(), "BCDice")
