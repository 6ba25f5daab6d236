"""Seeded runs of changes, undos and redos, against a fresh character that gets only what stands."""

import random
import re
from dataclasses import dataclass

import pytest

from bot.store import journal, sheets
from tests.hosting.length import LONG
from tests.world import labels, text

GAMES = {
    "2d6": ("TOU 1, WIL 3, Spellcasting 3, Favour 2/4, Gold 10", "EP", "TOU"),
    "bodgers": ("CON 6, SIZ 6, POW 5, Favour 2/4, Gold 10", "MP", "CON"),
    "empyrean": ("Level 3, Spirit 4, Favour 2/4, Gold 10", "Willpower", "Spirit"),
    "freeform": ("Grit 2, HP 11/11, Mana 6/6, Favour 2/4, Gold 10", "Mana", "HP"),
}
WHO = object()
# Each has its faces. Their outcomes rest on nothing that a run changes, since an undo keeps what
# a procedure worked out.
PROCEDURES = {
    "2d6": [
        ("2d6 cast", {"spell": "Healing", "level": 3, "target": WHO, "character": WHO}, ()),
        ("2d6 cast", {"spell": "Healing", "level": 3, "target": "Foe", "character": WHO}, ()),
        ("2d6 cast", {"spell": "Healing", "level": 1, "target": WHO, "character": "Foe"}, ()),
        ("2d6 attack", {"target": WHO, "character": "Foe"}, (4, 4, 2, 3)),
    ],
    "bodgers": [
        ("bodgers wound", {"damage": "1", "character": WHO}, ()),
        ("bodgers cast", {"spell": "Disruption", "target": "5", "character": WHO}, None),
    ],
    "empyrean": [("empyrean willpower", {"use": "move", "character": WHO}, ())],
    "freeform": [],
}
SPELLS = {
    "2d6": ("2d6 learn", {"spell": "Healing", "level": 3, "free": True}),
    "bodgers": ("bodgers learn", {"spell": "Disruption"}),
}
ROUND = "a round of a fight"
CHANGES, SWITCHES = 16, 12


@dataclass
class Step:
    command: str
    options: dict
    faces: tuple | None = ()
    """None where the dice change no sheet."""
    deed: int = 0
    stands: bool = True


def any_change(rng, game):
    _, pool, stat = GAMES[game]
    number, item, effect = (
        rng.randint(1, 7),
        rng.choice(["Axe", "Rope"]),
        rng.choice(["Bull", "Hex"]),
    )
    counter = rng.choice([pool, "Favour", "Gold", "Arrows"])
    modifiers = f"{stat} {rng.choice([-1, 1])}"
    bookkeeping = [
        ("damage", {"amount": str(number)}),
        ("damage", {"amount": str(number + 3)}),
        ("heal", {"amount": rng.choice([str(number), "full"])}),
        ("rest", {"heal": rng.random() < 0.3, "time": rng.choice(["2", "8 hours"])}),
        ("track", {"name": counter, "change": f"{rng.choice('+--=')}{number}"}),
        ("track", {"name": rng.choice([pool, "Favour"]), "change": "max"}),
        ("track", {"name": "Favour", "rests": rng.random() < 0.7}),
        ("item", {"name": item, "count": rng.choice(["+2", "-1", "3", "0"])}),
        ("item", {"name": item, "properties": f"bonus {number}"}),
        ("effect", {"name": effect, "modifiers": modifiers, "lasts": rng.choice("123")}),
        ("effect", {"name": effect, "modifiers": modifiers}),
        ("effect", {"name": effect, "end": True}),
        ("sheet set", {"values": f"{stat} {rng.randint(3, 4)}"}),
        ("sheet set", {"values": f"{counter} {rng.choice([number, 7])}/7"}),
        ("sheet set", {"values": f"{rng.choice(['', 'max '])}Favour {number}"}),
        ("sheet unset", {"names": counter}),
    ]
    steps = [Step(command, options | {"character": WHO}) for command, options in bookkeeping]
    steps += [Step(*each) for each in 2 * PROCEDURES[game]] + [Step(ROUND, {}), Step(ROUND, {})]
    return rng.choice(steps)


class Run:
    def __init__(self, world, game):
        self.world, self.game = world, game
        self.reader = world.bot.services.database.read(world.guild.id)

    async def make(self, name):
        await self.world.make(self.world.ann, name, self.game, GAMES[self.game][0])
        if self.game in SPELLS:
            command, options = SPELLS[self.game]
            assert "✓" in await self.world.say(self.world.ann, command, **options)

    async def character(self, name):
        (heading,) = await sheets.called(self.reader, [name.lower()])
        return await sheets.get(self.reader, heading.id)

    async def latest(self, name):
        return await journal.latest_id(self.reader, (await self.character(name)).id)

    async def state(self, name):
        """Counters as they read, and every other entry. A wound's number is only a label."""
        character = await self.character(name)
        entries = sorted(
            (e.kind, re.sub(r" \d+$", "", e.name), e.amount, e.text, sorted(e.data.items()))
            for e in character.sheet.entries
            if e.kind != "track"
        )
        return entries, character.gauges, {n: character.rests(n) for n in character.gauges}

    async def timed_effects(self, name):
        return {
            e.name: e.amount for e in (await self.character(name)).sheet.all("effect") if e.amount
        }

    async def do(self, step, name):
        """Returns the deed that it made on that character, or 0 if it was refused."""
        world, before = self.world, await self.latest(name)
        if step.command == ROUND:
            await world.run(world.ann, "fight start", characters=name, order="1")
            await world.run(world.ann, "fight next")
            await world.run(world.ann, "fight end")
        else:
            options = {key: name if each is WHO else each for key, each in step.options.items()}
            if options["character"] == "Foe":
                await world.run(world.ann, "rest", character="Foe")
            if step.command == "damage":
                world.dice.load(6)  # Where a grave BODGERS wound lands, if this is one.
            elif step.faces is not None:
                world.dice.load(*step.faces)
            await world.run(world.ann, step.command, **options)
            if step.command == "damage":
                world.dice.waiting.clear()
            world.dice.fair()
            for label in ("Cast anyway", "Apply"):
                if label in labels(world.last(world.ann)):
                    await world.click(world.ann, label)
        latest = await self.latest(name)
        return latest if latest != before else 0

    async def repeat(self, step, twin):
        if step.command == "bodgers cast":  # It stands even if its caster would have been down.
            step = Step("track", {"name": "MP", "change": "-1", "character": WHO})
        if step.command == "empyrean willpower":  # Likewise.
            step = Step("track", {"name": "Willpower", "change": "-1", "character": WHO})
        if step.command == "2d6 cast" and step.options["character"] is WHO:  # Likewise.
            if step.options["target"] is WHO:
                await self.do(Step("heal", {"amount": "3", "character": WHO}), twin)
            step = Step("track", {"name": "EP", "change": "-9", "character": WHO})
        if step.command != ROUND:
            done = await self.do(step, twin)
            # Removing what is no longer there is the only thing that may come to nothing.
            is_removal = step.command == "sheet unset" or step.options.get("end")
            assert done or is_removal, text(self.world.last(self.world.ann))
            return
        for effect, left in (await self.timed_effects(twin)).items():
            rest = {"lasts": str(left - 1)} if left > 1 else {"end": True}
            await self.world.run(self.world.ann, "effect", name=effect, character=twin, **rest)


async def history_with_switches(run, rng):
    """Yields the history, and a step of it to undo or redo, as the history grows."""
    history, deeds = [], []
    for _ in range(10 * CHANGES):
        step = any_change(rng, run.game)
        step.deed = await run.do(step, "Raven")
        if step.deed or step.command == ROUND:  # A round passes even if it runs nothing down.
            history.append(step)
        if step.deed:
            deeds.append(step)
            if len(deeds) > CHANGES - SWITCHES:
                undone = [each for each in deeds if not each.stands]
                yield history, rng.choice(undone if undone and rng.random() < 0.3 else deeds)
        if len(deeds) == CHANGES:
            return
    raise AssertionError("nearly every change was refused")


@pytest.mark.parametrize("seed", range(40 if LONG else 2))
@pytest.mark.parametrize("game", GAMES)
async def test_undo_and_redo_equal_a_replay_or_change_nothing(world, game, seed):
    run, undos, switched = Run(world, game), {}, 0
    await run.make("Foe")
    await run.make("Raven")
    async for history, step in history_with_switches(run, random.Random(f"{game}{seed}")):
        before = await run.state("Raven")
        change = step.deed if step.stands else undos[step.deed]
        answer = await world.say(world.ann, "undo", change=f"#{change}")
        if not answer.startswith(("↩", "↪")):
            if later := re.search(r"in the way: \*\*.+?\*\* \(`#(\d+)`\)", answer):
                named = int(later[1])
                assert named > step.deed, answer
                assert any(each.deed == named and each.stands for each in history), answer
            elif "A fight has moved on" in answer:
                since = history[history.index(step) + 1 :]
                assert any(each.command == ROUND for each in since), answer
            else:
                assert not step.stands, answer
                assert "cannot be done again" in answer
            assert await run.state("Raven") == before
            continue
        step.stands, undos[step.deed] = not step.stands, await run.latest("Raven")
        switched += 1
        twin = f"Twin{chr(97 + switched)}"
        await run.make(twin)
        for each in (each for each in history if each.stands):
            await run.repeat(each, twin)
        assert await run.state("Raven") == await run.state(twin), history
    assert switched >= SWITCHES // 3, "refusing is safe, but it is not undoing"
