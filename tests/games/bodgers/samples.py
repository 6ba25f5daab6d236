"""One use of each action of BODGERS, in an order that works. `bench.samples` takes them in."""

from tests.sampling import use

SAMPLES = [
    use("setup game", game="bodgers"),
    use(
        "bodgers convert",
        name="Rurik",
        values="STR 13 CON 11 SIZ 15 INT 12 POW 9 DEX 10 APP 8",
        npc=True,
    ),
    use("bodgers create", name="Jar", age=20),
    use("bodgers improve", skills="Sword"),
    use("sheet use", character="Harmast"),
    use("sheet set", values="HP 900/900, MP 900/900, Enchantment 30, INT 30, POW 30"),
    use("bodgers award", character="Harmast", skill="Sword"),
    use("bodgers increase"),
    use("bodgers research", skill="Bow"),
    use("bodgers train", skill="Bow", teacher="12", weeks=6),
    use("bodgers check", skill="Climb"),
    use("bodgers lift", kg=40),
    use("bodgers move"),
    use("bodgers stance", style="fight"),
    use("bodgers melee", target="Rurik", then="answer?"),
    use("bodgers shoot", target="15"),
    use("bodgers spirit", target="8"),
    use("bodgers learn", spell="Bladesharp", points=2),
    use("bodgers cast", spell="Bladesharp"),
    use("npc add", name="Tome", game="bodgers", values="Grimoire 8, Enchantment 8"),
    use("bodgers grimoire", book="Tome"),
    use("bodgers ritual", kind="mp matrix", grimoire="8"),
    use("bodgers wound", damage="3", armour=False, then="apply?"),
    use("bodgers treat"),
    use("bodgers poison", potency=4),
    use("bodgers disease", name="Shakes"),
    use("bodgers fire", strength=3),
]
