"""One use of each action of Empyrean, in an order that works. `bench.samples` takes them in."""

from tests.sampling import use

SAMPLES = [
    use("setup game", game="empyrean"),
    use("empyrean create", name="Ilen", drives="Mercy", then="answer"),
    use("sheet use", character="Seraphel"),
    use("sheet entry", kind="drive", name="Justice"),
    use("empyrean test", aspect="Force"),
    use("empyrean contest", aspect="Force", opponent="Guard", their_level=2),
    use(
        "empyrean attack",
        target="Guard",
        their_values="Force 2, Adeptness 2, Fortitude 2, Insight 2, Spirit 2",
        then="answer?",
    ),
    use("empyrean willpower", use="move"),
]
