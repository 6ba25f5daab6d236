"""One use of every command and control, in an order that works.

A new command needs a line here, and a new action one in its game's `tests/games/*/samples.py`.

Each option that autocompletes is tried unasked. `then` names the controls to use next, each on the
newest message that has it: a control's name or a button's label, with `=` and a line's value for
a menu, and with `?` if the dice may not offer it. The player is the GM too, and FRIEND is someone
else.
"""

from tests.games.bodgers import samples as bodgers
from tests.games.empyrean import samples as empyrean
from tests.games.twod6 import samples as twod6
from tests.sampling import use

FRIEND = object()
MENUS = {"Characters": FRIEND, "Roll this": "I hit it for 2d6+3"}
TYPED_INTO = {"adjusted": {"modifier": "+2"}, "edited": {"notes": "A long story. " * 200}}
TYPED_INTO["table_rows"] = {"rows": "1-3 Rats\n4-6 [[2d6]] gold and [[table gems]]"}
TYPED_INTO["make_named"] = {"name": "Perrin"}
TYPED_INTO["clock_named"] = {"name": "Siege"}
TYPED_INTO["prefix_typed"] = {"text": "k:"}
TYPED_INTO["panel_typed"] = {"typed": "AGI"}
TYPED_INTO["panel_many_typed"] = {"amount": "2"}
TYPED_INTO["panel_harm_typed"] = {"damage": "1"}
TYPED_INTO["panel_counted"] = {"change": "max"}
TYPED_INTO["panel_chore_typed"] = {"name": "Torch"}
"""By a modal's control name. Other fields are sent back as they came."""
OFFERS = {"retry", "allow", "exert"}
"""The buttons under a refusal. A sample that goes on with one of these is meant to be refused."""
PARTY = "name,STR,AGI\n" + "".join(f"Wren {number},2,1\n" for number in range(10))
LICH = "STR 1\nNotes: " + "A long story. " * 280 + "\nSecrets: " + "A longer one. " * 280
OMENS = "; ".join(f"Omen {number}, which takes a good many words to tell" for number in range(50))
SAGA = 'key = "saga"\ntitle = "Saga"\nsheet.stats = { Might = 1, Wits = 1 }\n' + "".join(
    f'[rolls.deed{letter}]\nroll = "2d6+value"\nabout = "{"A long story. " * 12}"\n'
    for letter in "abcdefghijkl"
)


SAMPLES = [
    use("help", then="help, help=All commands"),
    use("rules", topic="d", then="rules?"),
    use("setup gm", who=FRIEND),
    use("setup game", game="2d6", then="rule"),
    use("setup inline", mode="brackets"),
    use("setup rule", name="2d6.difficulty", value="default"),
    use("setup npcs", mode="ask"),
    use("setup dice", style="pictures"),
    use("setup language", language="auto"),
    use("setup pings", mode="on"),
    use("setup show"),
    use("sheet new", name="Tamar", game="freeform", values="Might 3, HP 12/12"),
    use("sheet rename", name="Tam"),
    use("sheet delete"),
    use("sheet restore", character="Tam"),
    use("sheet give", player=FRIEND, character="Tam"),
    use("sheet import", file=("party.csv", PARTY.encode()), game="2d6"),
    use("sheet import", file=("p.csv", b"name,STR\nWren 9,3"), game="2d6", then="import_update"),
    use("sheet import", file=("a.txt", "Zoë\nSTR 1".encode("cp1252")), game="2d6", then="accents"),
    use("sheet use", character="Raven"),
    use("sheet set", values="Stealth 2, Climb 1"),
    use("sheet unset", names="Climb"),
    use("sheet entry", kind="spell", name="Spark", level=1),
    use("sheet prefix", text="r:"),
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
    use("party", then="party, party_move"),
    use("sheet new", name="Fang", game="2d6", values="BOD 1", then="party_bring, use"),
    use("party", leave="Fang"),
    use("sheet use", character="Raven"),
    use("give", what="8 arrows", to="stash"),
    use("give", what="2d6 Gold, Rope", to="party", character="nowhere"),
    use("give", what="arrow", to="Extra 0", character="stash", then="undo"),
    use("setup campaign", name="The Reach", then="undo"),
    use("Characters"),
    use("macro save", name="stab", expression="melee+1"),
    use("macro list", then="macros"),
    use("macro delete", name="stab"),
    use("npc add", name="Ogre", game="2d6", values="BOD 3"),
    use("npc add", name="Rat", game="2d6", values="BOD 0", count=25),
    use("npc save", character="Ogre", name="Troll", values="HP 2d8+6"),
    use("npc add", name="Troll", count=2),
    use("npc bestiary import", file=("monsters.csv", PARTY.encode()), game="2d6"),
    use("npc bestiary list", then="shelf"),
    use("npc bestiary import", file=("Lich.txt", LICH.encode()), game="2d6"),
    use("npc bestiary show", name="Lich", then="monster"),
    use("npc bestiary export"),
    use("npc bestiary remove", name="Lich", then="undo"),
    use("armoury save", name="Halberd", properties="damage 3", game="2d6"),
    use("armoury import", file=("arms.csv", b"Item,Damage\nPike,2\nFlail,1\n"), game="2d6"),
    use("armoury list"),
    use("armoury export"),
    use("armoury remove", name="Pike"),
    use("npc list", then="npcs"),
    use("npc reveal", character="Rat 1"),
    use("npc remove", character="Rat 2"),
    use("roll", expression="melee+1 vs 9", then="again, adjust, adjusted"),
    use("roll", expression="2d6", to="gm", then="view, reveal"),
    use("r", expression="d20"),
    use("roll", expression="2d6>=7", then="retry"),
    use("roll", expression="yze 30", then="follow"),
    use("Roll this"),
    use("odds", expression="2d6+3 vs 9"),
    use("table add", name="omens", rows=OMENS),
    use("table add", name="gems", file=("gems.csv", b"d6,Gem\n1-4,Jet\n5-6,Jade\n")),
    use("table add", name="loot", then="table_rows"),
    use("table roll", name="loot", count=3),
    use("table list"),
    use("table show", name="omens", then="tables"),
    use("deck new", name="omens", table="omens"),
    use("deck draw", name="omens", count=25, then="draw_again"),
    use("deck show", name="omens", then="decks"),
    use("deck shuffle", name="omens"),
    use("deck remove", name="omens"),
    use("table remove", name="loot"),
    use("game new", name="Hearth", roll="2d6+$1", outcomes="7+ Hit; else Miss", like="Raven"),
    use("game import", file=("saga.toml", SAGA.encode()), then="save_game"),
    use("game list"),
    use("game show", game="saga", then="games"),
    use("game export", game="saga"),
    use("sheet new", name="Edda", game="freeform", values="Might 3, HP 12/12"),
    use("sheet move", game="saga", character="Edda"),
    use("game remove", game="saga"),
    use("sheet use", character="Raven"),
    *twod6.SAMPLES,
    # The table
    use("ask", roll="Notice", target="Challenging", then="Roll"),
    use("waiting", then="waiting?, waiting_refresh, nudge, nudge_some, mute, mute"),
    use("ask", roll="yze 30", then="Roll, follow-line"),
    use("contest", roll="melee", opponent="Wren 3", then="answer?"),
    use(
        "fight start",
        characters="Ogre, Wren 4",
        then="fight_join, fight_view, fight_next, fight_back",
    ),
    use("fight join", characters="Wren 5"),
    use("fight next"),
    use("fight leave", characters="Wren 5"),
    use("fight show", then="fight_refresh?"),
    use("fight end"),
    use("history", then="history, history_export"),
    use("clock", name="Alarm", size=4, then="+1"),
    use("clock", name="Alarm", change="+1", then="undo"),
    use("clock", then="clock_open, clock_new, clock_named"),
    *(use("clock", name=f"Omen {number}", size=8, hidden=True) for number in range(7)),
    use("clock", then="clocks_page"),
    use("recap", since="1 week", then="recap_post, recap_earlier?"),
    use("luck", then="luck"),
    # Tapping
    use("sheet use", character="Raven"),
    use("play", then="panel_roll, panel_aim, panel_go, repeat?"),
    use("2d6 check", skill="Melee", then="repeat"),
    use("play", then="Roll with…, panel_pick=…type, panel_typed, panel_go, More…, panel_more"),
    use("sheet set", values="HP 11/11"),
    use("play", then="Counters, HP 11/11, panel_counted, panel_step"),
    use("play", then="Gear, Add an effect, panel_chore_typed, panel_end, Sheet"),
    use("play", then="Table, panel_ask, panel_fight, panel_harm, panel_harm_typed, panel_pass"),
    use("play", then="Table, End the fight, panel_switch"),
    use("play", then="Table, Add an NPC, panel_saved, panel_copies"),
    use("play", then="Party, panel_party, recap, clocks"),
    use("play", then="Party, waiting_open, prefix, prefix_typed"),
    use("play", then="Party, Stash, Log, panel_thing, Other…, panel_many_typed, panel_take"),
    use("play", then="Gear, Give, panel_thing, All, panel_to"),
    use("item", name="Cloak", properties="stowed"),
    use("play", then="Gear, panel_ready"),
    use("pad", then="pad, build, +d6, play"),
    use("start", then="start_set=2d6, make, make_named, make_sample, make_weapon"),
    use("sheet new", name="Ilsa", game="dnd", then="make_form, make_filled, make_skills"),
    use("setup game", game="dnd"),
    use("pad", then="pad_more"),
    use("setup game", game="default"),
    use("sheet new", name="Oriel", then="make_in"),
    use("start", then="make_guide, start_set=2d6"),
    use("help", then="start"),
    use("sheet use", character="Raven"),
    *empyrean.SAMPLES,
    use("sheet entry", kind="drive", name="Love"),
    use("roll", expression="force with inspiration", then="exert"),
    use("damage", amount="99"),
    use("roll", expression="force", then="allow"),
    *bodgers.SAMPLES,
    use("sheet give", player=FRIEND, character="Jar"),
    use("bodgers melee", target="Jar", then="cancel"),
    # Last, since it deletes the player.
    use("privacy policy"),
    use("privacy export"),
    use("privacy delete", then="keepme"),
    use("privacy delete", then="forgetme"),
]
