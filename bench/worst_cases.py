"""The costliest uses that are known, each within the stated limits."""

import msgspec
from msgspec.structs import replace

from bench import filling
from bench.filling import COMBO_VALUES, add_entries, copy_sheet, formulas, names
from bench.playing import person
from bot.play.characters.finding import MAX_SEVERAL
from bot.play.fights.fighting import MOST_FIGHTERS, MOST_TIMED_EFFECTS
from bot.rules.procedures.ask import MOST_ASKED
from bot.sheets import limits
from bot.sheets.files.json_format import write_json
from bot.sheets.files.limits import MAX_BYTES, MAX_CHARACTERS
from bot.sheets.sheet import EFFECT, VALUE, Entry, Sheet
from bot.store.journal import MOST_SINCE
from tests.loopback.people import control_in

FULL_TOGETHER = limits.MAX_BYTES_TOGETHER // 730_000
"""How many full sheets one command may work on."""
_KEPT = 'total = "highest(pool) - lowest(pool) + count(pool > 50)"\ntarget = 9'
X = Entry(VALUE, "x", text="1")


async def _new(watch, name="Raven", values=COMBO_VALUES, who=None):
    await watch.slash("sheet new", who, name=name, game="freeform", values=f"HP 99/99, {values}")


async def _npcs(watch, name, entries, count=MAX_SEVERAL):
    await watch.slash("npc add", name=name, game="freeform", values="HP 99/99", count=count)
    add_entries(watch, entries, f"name LIKE '{name} %'")
    await watch.reread()


async def _click(watch, message, control, *values, who=None):
    act = await watch.run(f"→ {control}", (who or watch.player).use(message, control, *values))
    assert not watch.readings[-1].refusal, watch.readings[-1]
    return act


async def _type(watch, command, option, text):
    for end in range(len(text) + 1):
        await watch.run(f"/{command} …", watch.player.suggest(command, option, text[:end]))


async def rest(watch):
    """25 NPCs with 98 formulas and 170 counters rest"""
    used = names("Qf", 98)
    counters = filling.counters(170, lambda n: "+".join((used * 3)[n % 98 :][:40]))
    await _npcs(watch, "Imp", [X, *formulas(98, first="1"), *counters])
    act = await watch.slash("rest", character="Imp")
    await _click(watch, act.answers[0], "undo")


async def combo(watch):
    """100x a formula of 4,656 terms, then keystrokes"""
    await _new(watch)
    for _ in range(5):
        await watch.slash("roll", expression="100x Combo")
    await _type(watch, "roll", "expression", "100x Combo")
    await _npcs(watch, "Imp", filling.filler()[:3])
    await watch.slash("damage", amount="Combo", character="Imp")


async def labels(watch):
    """100x a macro of 2,304 labels of 900 letters"""
    macros = {"one": f"1[{'a' * 900}]", "row": "+".join(["one"] * 48)}
    for name, text in (macros | {"labels": "+".join(["row"] * 48)}).items():
        await watch.slash("macro save", name=name, expression=text, scope="player")
    await watch.slash("roll", expression="100x d6+labels")
    await _type(watch, "roll", "expression", "100x")


async def inline(watch):
    """100 different long rolls in one message"""
    await _new(watch)
    # The first two pass a limit on rolls, and so measure its refusal.
    for roll, count in (("Combo+Combo", 100), ("Combo", 100), ("Combo", 25)):
        text = "".join(f"[[{roll}+{n}]]" for n in range(count))
        act = await watch.run("a message", watch.player.say(text))
    assert "⚠" not in act.text, act.text


async def churn(watch):
    """25 NPCs of 500 formulas made and removed, 45 times"""
    values = "x 1, " + ", ".join(f"{name} = x+1" for name in names("Q", limits.MAX_ENTRIES - 1))
    for _ in range(45):
        await watch.slash("npc add", name="Imp", game="freeform", values=values, count=MAX_SEVERAL)
        await watch.slash("npc remove", character="Imp")
    await _type(watch, "sheet restore", "character", "Imp 1")
    await watch.slash("sheet restore")


async def _undo_far_back(watch, entries):
    await _new(watch)
    if entries:
        add_entries(watch, entries)
        await watch.reread()
    first = await watch.slash("track", name="XP", change="+1")
    # A refill that changes nothing is journalled and replayed like any other change.
    for _ in range(2):
        await watch.slash("track", name="HP", change="max")
    filling.repeat_last_deed(watch, MOST_SINCE - 3)
    await watch.reread()
    await watch.run("→ undo", watch.player.use(first.answers[0], "undo"))
    await _type(watch, "undo", "change", "Tr")
    await watch.slash("sheet log")


async def undo_small(watch):
    """Undo 1,000 changes back, on a small sheet"""
    await _undo_far_back(watch, ())
    assert not any(each.refusal for each in watch.readings)


async def undo_full(watch):
    """The same on a full sheet"""
    await _undo_far_back(watch, filling.filler()[3:])


async def several(watch):
    """As many full sheets as may be changed at once"""
    await _npcs(watch, "Orc", filling.filler())
    await watch.run("/rest", watch.player.slash("rest", character="Orc"))
    await _npcs(watch, "Imp", filling.filler(), FULL_TOGETHER)
    await watch.slash("damage", amount="Combo", character="Imp")
    for _ in range(2):
        await watch.slash("rest", character="Imp")
    await _type(watch, "undo", "change", "R")
    await watch.slash("sheet log", character="Imp 1")
    await watch.slash("undo")
    await watch.slash("npc list")


async def formulas_together(watch):
    """A party of 60, each of 500 formulas, joins a fight"""
    await _party(watch, formulas(limits.MAX_ENTRIES - 5), MOST_FIGHTERS - 1)
    await watch.slash("fight start", party=True, order="Combo")
    await watch.slash("sheet export", all=True)


async def fight(watch):
    """A fight of 60 full sheets"""
    await watch.slash("fight start", order="Combo")
    timed = MOST_TIMED_EFFECTS // FULL_TOGETHER
    untimed = [
        replace(each, amount=0) if each.kind == EFFECT else each for each in filling.filler()
    ]
    ends = {each.address for each in untimed[-2 - timed : -2]}
    bearer = [replace(each, amount=9) if each.address in ends else each for each in untimed]
    for number in range(MOST_FIGHTERS // FULL_TOGETHER):
        name = f"Band{filling.WORDS[number]}"
        await _npcs(watch, name, untimed if number else bearer, FULL_TOGETHER)
        await watch.slash("fight join", characters=name)
    await watch.slash("npc reveal", character="Bandaa")
    await watch.slash("damage", amount="1", character="Bandaa 1")
    await _type(watch, "fight leave", "characters", "B")
    for _ in range(MOST_FIGHTERS):
        await watch.slash("fight next")
    assert watch.sql("SELECT 1 FROM deeds WHERE instr(title, 'A round passes')")
    await _click(watch, (await watch.slash("fight show")).answers[0], "fight_back")


async def _party(watch, entries, others):
    await _new(watch)
    add_entries(watch, entries)
    copy_sheet(watch, "Raven", "Wren", others, owner="owner + n")
    watch.sql("INSERT OR IGNORE INTO playing SELECT guild, home, owner, id, 1 FROM sheets")
    await watch.reread()


async def crowd(watch):
    """/party and /ask among 100 full sheets"""
    await _party(watch, filling.filler()[3:], 99)
    await _click(watch, (await watch.slash("party")).answers[0], "party")
    players = [person(watch.bot.fake, 0, 1 + number) for number in range(FULL_TOGETHER - 1)]
    mentions = " ".join(f"<@{each.id}>" for each in players)
    asked = await watch.slash("ask", roll="Combo", players=mentions)
    await _click(watch, asked.answers[0], "Roll", who=players[0])
    await watch.run("/fight start", watch.player.slash("fight start", party=True))


async def mentions(watch):
    """280 macros that each name 70 characters"""
    await _new(watch)
    for user in (0, watch.player.id):
        filling.fill_macros(watch, user, lambda name: "+".join(f"{name}{n}.x" for n in range(70)))
    await watch.reread()
    await watch.slash("roll", expression="d6")


async def ask(watch):
    """25 players are asked for Combo; a contest of it"""
    await _party(watch, formulas(1), MOST_ASKED)
    players = [person(watch.bot.fake, 0, 1 + number) for number in range(MOST_ASKED)]
    mentions = " ".join(f"<@{each.id}>" for each in players)
    asked = await watch.slash("ask", roll="Combo", target="Combo", players=mentions)
    for each in players:
        await _click(watch, asked.answers[0], "Roll", who=each)
    asked = await watch.slash("ask", roll="Combo", players=mentions)
    menu = control_in(asked.answers[0], "answer")
    await _click(watch, asked.answers[0], "answer", *(each["value"] for each in menu["options"]))
    contest = await watch.slash("contest", roll="Combo", opponent="Wren 1")
    await _click(watch, contest.answers[0], "Roll", who=players[0])


async def files(watch):
    """600 sheets imported from 5 MB, and exported"""
    entries = (X, *formulas(32))
    npcs = range(limits.MAX_NPCS_A_PLAYER)
    sheets = [Sheet(f"Imp {n}", "freeform", entries, npc=n in npcs) for n in range(MAX_CHARACTERS)]
    data = msgspec.json.format(write_json(sheets), indent=-1)
    assert 0.9 * MAX_BYTES < len(data) <= MAX_BYTES, len(data)
    imported = await watch.slash("sheet import", file=("all.json", data))
    for control in ("Undo", "Redo"):
        imported = await _click(watch, imported.answers[-1], control)
    add_entries(watch, filling.filler()[70:-2], "id <= 100")
    await watch.reread()
    for form in ("json", "csv", "text"):
        await watch.run("/sheet export", watch.player.slash("sheet export", all=True, format=form))
        await watch.slash("sheet export", character="Imp 0", format=form)


def _costly_game():
    """As many terms as a roll may have, spent on arithmetic in one and on tallies in another."""
    lines = ['key = "knot"', 'title = "Knot"']
    for roll, term in (("sums", "abs(pool*{}-value)"), ("tallies", "count(pool>={})")):
        lines += [f"[rolls.{roll}]", 'dice.pool = "(value)d20"', 'total = "a+b+c+d+e"']
        for at, name in enumerate("abcde"):
            terms = "+".join(term.format(2 + (at + n) % 19) for n in range(15))
            lines.append(f'formulas.{name} = "{terms}"')
        lines.append('outcomes = "900+ Hit; 300-899 Graze; else Miss"')
    return "\n".join([*lines, "[rolls.keep]", 'dice.pool = "(value)d100dl1dh1"', _KEPT]).encode()


async def odds(watch):
    """Odds of the largest pools and formulas"""
    act = await watch.slash("game import", file=("knot.toml", _costly_game()))
    await _click(watch, act.answers[0], "save_game")
    rolls = ["knot {}", "knot tallies {}", "knot keep {}", "v5 {} hunger 5 vs 9", "cod {} again 8"]
    rolls += ["genesys {0} ranks 9 challenge 30", "savage d{}0", "{}d100kh3 outcomes: 9+ Hit"]
    for roll in rolls:
        for dice in (4, 30, 4_000):
            text = roll.format(dice)
            await watch.run(f"/odds {text}", watch.player.slash("odds", expression=text))
        for least in (4, 20):
            text = ";".join(roll.format(least + n) for n in range(1 if ":" in roll else 25))
            await watch.run(
                f"/roll {roll.format(least)};…", watch.player.slash("roll", expression=text)
            )
    assert not (refused := [each for each in watch.readings if each.refusal]), refused


async def privacy(watch):
    """/privacy export of 100,000 journal entries"""
    await _new(watch)
    await watch.slash("track", name="XP", change="+1")
    filling.repeat_last_deed(watch, 100_000)
    await watch.reread()
    await watch.run("/privacy export", watch.player.slash("privacy export"))


async def privacy_sheets(watch):
    """/privacy export of 100 full sheets"""
    await _new(watch)
    add_entries(watch, filling.filler()[3:])
    copy_sheet(watch, "Raven", "Wren", limits.MAX_SHEETS_A_PLAYER - 1)
    await watch.reread()
    await watch.run("/privacy export", watch.player.slash("privacy export"))


CASES = [
    *(rest, combo, labels, inline, churn, undo_small, undo_full),
    *(several, formulas_together, fight, crowd, ask, mentions, files, odds),
    *(privacy, privacy_sheets),
]
