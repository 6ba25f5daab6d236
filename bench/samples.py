"""One use of every command and control, in an order that works. A new command needs a line here.

Each option that autocompletes is tried unasked. `then` names the controls to use next, each on the
newest message that has it: a control's name or a button's label, with `?` if the dice may not
offer it. The player is the GM too, and FRIEND is someone else.
"""

FRIEND = object()
MENUS = {"Characters": FRIEND, "Roll this": "I hit it for 2d6+3"}
TYPED_INTO = {"adjusted": {"modifier": "+2"}, "edited": {"notes": "A long story. " * 200}}
"""By a modal's control name. Other fields are sent back as they came."""
PARTY = "name,STR,AGI\n" + "".join(f"Wren {number},2,1\n" for number in range(10))


def use(command, /, then="", **options):
    return command, options, [each.strip() for each in then.split(",") if each]


SAMPLES = [
    use("help", then="help"),
    use("rules", topic="d", then="rules?"),
    use("setup gm", who=FRIEND),
    use("setup game", game="2d6", then="rule"),
    use("setup inline", mode="brackets"),
    use("setup rule", name="2d6.difficulty", value="default"),
    use("setup show"),
    use("sheet new", name="Tamar", game="freeform", values="Might 3, HP 12/12"),
    use("sheet rename", name="Tam"),
    use("sheet delete"),
    use("sheet restore", character="Tam"),
    use("sheet give", player=FRIEND, character="Tam"),
    use("sheet import", file=("party.csv", PARTY.encode()), game="2d6"),
    use("sheet use", character="Raven"),
    use("sheet set", values="Stealth 2, Climb 1"),
    use("sheet unset", names="Climb"),
    use("sheet entry", kind="spell", name="Spark", level=1),
    use("sheet edit", then="edited"),
    use("item", name="arrow", count="20"),
    use("effect", name="Blessed", modifiers="AGI +1", lasts="3 rounds"),
    use("damage", amount="1d4", then="undo"),
    use("heal", amount="1"),
    use("track", name="EP", change="-2"),
    use("rest"),
    use("undo"),
    use("sheet show", then="cardroll, card, post, edit"),
    use("sheet list", then="list, open"),
    use("sheet log", then="log"),
    use("sheet export"),
    use("party", then="party"),
    use("Characters"),
    use("macro save", name="stab", expression="melee+1"),
    use("macro list", then="macros"),
    use("macro delete", name="stab"),
    use("npc add", name="Ogre", game="2d6", values="BOD 3"),
    use("npc add", name="Rat", game="2d6", values="BOD 0", count=25),
    use("npc list", then="npcs"),
    use("npc reveal", character="Rat 1"),
    use("npc remove", character="Rat 2"),
    use("roll", expression="melee+1 vs 9", then="again, adjust, adjusted"),
    use("roll", expression="2d6", to="gm", then="view, reveal"),
    use("Roll this"),
    use("odds", expression="2d6+3 vs 9"),
    # 2d6. The figures are high enough that no throw of the dice gets a later line refused.
    use("sheet set", values="Spellcasting 30, Melee 30, EP 900/900, HP 900/900"),
    use("sheet set", values="HP 900/900", character="Ogre"),
    use("2d6 xp award", amount=900, character="Raven"),
    use("2d6 xp spend", on="Notice", cost=2),
    use("2d6 xp ledger", then="xp-ledger"),
    use("2d6 check", skill="Notice", dc="Challenging"),
    use("2d6 difficulties"),
    use("2d6 gear", item="Sword", free=True),
    use("2d6 attack", target="Ogre", then="answer?, details, apply?, unapply?"),
    use("2d6 learn", spell="Healing", free=True),
    use("2d6 cast", spell="Healing", target="Raven"),
    use("2d6 instant", target="Ogre"),
    use("2d6 kessho", do="grams", amount=50),
    use("2d6 learn", spell="Energy Shunt", free=True),
    use("2d6 shunt", target="Ogre"),
    use("2d6 circle", ep=2, members="Raven, Wren 1"),
    use("2d6 ritual", ep=5, take7=True, elsewhere=True),
    use("2d6 craft", what="potion", spell="Healing"),
    use("2d6 learn", spell="Pact", free=True),
    use("2d6 cast", spell="Pact", target="Wren 2", detail="Healing 1", then="apply"),
    use("2d6 trigger", character="Wren 2"),
    # BODGERS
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
    # Last, since it deletes the player.
    use("privacy policy"),
    use("privacy export"),
    use("privacy delete", then="keepme"),
    use("privacy delete", then="forgetme"),
]
