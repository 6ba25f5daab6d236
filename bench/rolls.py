"""`str(bot.roll(e))` against `str(d20.roll(e))`, Avrae's engine.

d20 needs `lark-parser`, which overwrites `lark`, so it gets an environment of its own. This file is
also the worker that each engine runs in, and the two take turns so that they share any noise.
"""

import json
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

PEER = "d20==1.1.2"
ROUNDS = 7
# Written alike in both notations, and meaning the same. The blanks are a bonus and a target.
EVERYDAY = [
    *"1d20+{} d20-{} 2d6+{} 1d8+1d6+{} 3d6+{} 8d6+{} 1d100+{} 10d10+{} 1d4*{}".split(),
    *"4d6kh3+{} 2d20kh1+{} 2d20kl1+{} 4d6pl1+{} 3d6e6+{} 2d6ro<3+{} 4d6rr1+{} 8d6mi2+{}".split(),
    *"(1d8+{})*2 (2d6+{})/2 1d8[slashing]+2d6[fire]+{} 1d20+{0}>={1}".split(),
    "1d20 + {} + 1d4",
    "1d20+{0} to hit goblin {0}",
]
# Kept out of tuning, and heavy on what is dearest: targets and comments.
UNTUNED = [
    *"d{} 1d20+{}+2+1 {}+2d8 2d6+1d4+1d8+{} 2*(1d6+{}) 1d8+{}[fire] 2d6ro<3+1d8+{}".split(),
    *"1d100<={} 2d20kh1+{0}>={1}".split(),
    "1d20 - 1 + {}",
    "1d20 + {0} >= {1}",
    "2d6+{} hit",
    "1d20+{} hit the ogre with my axe, again",
]
LARGE = [
    *"50d6+{} 100d6+{} 300d6+{} 100d100+{} 60d8+60d6+{} 200d1000+{}".split(),
    *"100d6kh50+{} 50d20kl10+{} 100d6e6+{} 80d10ro<3+{} 150d6mi2+{}".split(),
]


def work(engine):
    """Answer each line of expressions with the seconds that one took."""
    if engine == "d20":
        import d20

        def roll(text):
            return d20.roll(text, allow_comments="hit" in text)
    else:
        import bot

        def roll(text):
            return bot.roll(text)

    for line in sys.stdin:
        expressions = json.loads(line)
        start = time.process_time()
        for expression in expressions:
            str(roll(expression))
        print((time.process_time() - start) / len(expressions), flush=True)


def _peer_python():
    folder = Path(tempfile.gettempdir(), f"astragal-bench-{PEER.replace('==', '-')}")
    python = folder / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    if not (folder / "ready").exists():
        venv.create(folder, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "-q", PEER], check=True)
        (folder / "ready").touch()
    return python


def _seconds(worker, expressions):
    print(json.dumps(expressions), file=worker.stdin, flush=True)
    return float(worker.stdout.readline())


def _first_seen(form, round):
    return [form.format(n, n + 2 + n % 19) for n in range(200 * round + 10, 200 * round + 210)]


def measure():
    """For each kind of roll: each expression's best time for d20 and for Astragal."""
    kinds = {
        "everyday, repeated": (EVERYDAY, lambda form, _: [form.format(5, 15)] * 1_000),
        "everyday, first-seen": (EVERYDAY, _first_seen),
        "untuned, first-seen": (UNTUNED, _first_seen),
        "50 to 300 dice": (LARGE, lambda form, _: [form.format(5, 15)] * 60),
    }
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen([_peer_python(), "-P", __file__, "d20"], **pipes) as peer,
        subprocess.Popen([sys.executable, "-P", __file__, "bot"], **pipes) as ours,
    ):
        results = {}
        for kind, (forms, batch) in kinds.items():
            results[kind] = {}
            for form in forms:
                rounds = [
                    [_seconds(w, batch(form, n)) for w in (peer, ours)] for n in range(ROUNDS)
                ]
                results[kind][form.format("N", "T")] = [
                    min(each) for each in zip(*rounds, strict=True)
                ]
    return results


def main():
    from bench.ratios import list_times

    list_times(measure(), "d20")


if __name__ == "__main__":
    work(sys.argv[1]) if sys.argv[1:] else main()
