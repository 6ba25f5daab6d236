"""One use of each action of 2d6, in an order that works. `bench.samples` takes them in."""

from tests.sampling import use

SAMPLES = [
    # The figures are high enough that no throw of the dice gets a later line refused.
    use("sheet set", values="Spellcasting 30, Melee 30, EP 900/900, HP 900/900"),
    use("sheet set", values="HP 900/900", character="Ogre"),
    use("2d6 xp award", amount=900, character="Raven"),
    use("2d6 xp spend", on="Notice", cost=2),
    use("sheet entry", kind="talent", name="Fast Caster"),
    use("2d6 xp ledger", then="xp-ledger"),
    use("2d6 check", skill="Notice", dc="Challenging"),
    use("2d6 difficulties"),
    use("2d6 gear", item="Sword", free=True),
    use("2d6 attack", target="Ogre", then="answer?, details, apply?, unapply?"),
    use("2d6 learn", spell="Healing", free=True),
    use("sheet set", values="HP 800/900"),
    use("2d6 cast", spell="Healing", target="Raven"),
    use("2d6 instant", target="Ogre"),
    use("2d6 kessho", do="grams", amount=50),
    use("2d6 sunlight"),
    use("2d6 learn", spell="Energy Shunt", free=True),
    use("2d6 shunt", target="Ogre"),
    use("2d6 learn", spell="Healing", free=True, character="Wren 1"),
    use("2d6 circle", ep=2, members="Raven, Wren 1"),
    use("2d6 ritual", ep=5, take7=True, elsewhere=True),
    use("2d6 craft", what="potion", spell="Healing", then="apply"),
    use("2d6 use", item="Potion of Healing 1"),
    use("2d6 learn", spell="Pact", free=True),
    use(
        "2d6 cast",
        spell="Pact",
        target="Wren 2",
        detail="Healing 1",
        then="dismiss, recall, apply, unapply, reapply",
    ),
    use("2d6 trigger", character="Wren 2"),
    use("2d6 create", name="Odo", weapon="Sword", armour="light", items="Rope"),
    use("sheet use", character="Raven"),
]
