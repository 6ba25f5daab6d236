"""Setting up a lived-in server, and playing the samples in it."""

import asyncio

from bench.measuring import drive
from bench.rates import slash_roll
from bench.samples import FRIEND, MENUS, TYPED_INTO
from tests.loopback.people import Person, control_in
from tests.shipped import GAMES

SHEETS, MACROS, ROLLS = 20, 40, 200
USERS_A_GUILD = 50


def person(fake, guild, number=0):
    return Person(fake, 1 + guild * USERS_A_GUILD + number, guild)


async def move_in(fake, guild):
    """Its player has each game's sample character. Its lists run to a second page."""
    player = person(fake, guild)
    await player.slash("setup gm", who=player)
    for game in GAMES.values():
        name, values = game.declared.sample
        await player.slash("sheet new", name=name, game=game.key, values=values)
    for number in range(MACROS):
        expression = f"2d6+{number} # a ritual that takes many words to describe"
        await player.slash(
            "macro save",
            name=f"ritual {chr(97 + number % 26) * (3 + number // 26)}",
            expression=expression,
        )
        await player.slash(
            "2d6 xp award", amount=1, character="Raven", reason="A long night at the mill"
        )
    others = [person(fake, guild, 1 + number) for number in range(SHEETS - len(GAMES))]
    for number, other in enumerate(others):
        await other.slash("sheet new", name=f"Extra {number}", game="2d6", values="STR 1, AGI 2")
    await player.slash("sheet prefix", text="me:", character="Raven")
    await player.slash("ask", roll="3d4", players="Extra 0, Extra 1")
    await drive(slash_roll([player, *others][n % 5], n) for n in range(ROLLS))


def options_of(fake, guild, sample):
    friend = person(fake, guild, 1)
    return {name: friend if value is FRIEND else value for name, value in sample[1].items()}


async def play(fake, guild, sample, run):
    """`run` is given each act's name and the act, and awaits it."""
    command, _, controls = sample
    player, friend = person(fake, guild), person(fake, guild, 1)
    options = options_of(fake, guild, sample)
    fake.posts.clear()
    if command in MENUS:
        act = player.right_click(command, friend if MENUS[command] is FRIEND else MENUS[command])
        await run(command, act)
    else:
        for option in player.autocompleted(command):
            typed = str(options.get(option, ""))[:2]
            await run(f"/{command} {option}: …", player.suggest(command, option, typed, **options))
        await run(f"/{command}", act := player.slash(command, **options))
    acts = [act]
    for control in controls:
        name, *values = control.rstrip("?").split("=")
        if act := await _next_act(player, acts, name, values, optional=control.endswith("?")):
            await run(f"/{command} → {name}", act)
            acts.append(act)


async def _next_act(player, acts, control, values, optional):
    if acts[-1].answers[0].get("custom_id", "").partition(":")[0] == control:
        return player.submit(acts[-1], **TYPED_INTO.get(control, {}))
    # A public notice may follow a private answer.
    for _ in range(3 if optional else 300):
        shown = [*player.fake.posts, *(each for act in acts for each in act.answers)]
        newest = {each.get("id"): each for each in shown}.values()
        for message in reversed(newest):
            if "id" in message and control_in(message, control):
                return player.use(message, control, *values)
        await asyncio.sleep(0.01)
    assert optional, f"no {control} under {acts[-1].text!r}"
    return None
