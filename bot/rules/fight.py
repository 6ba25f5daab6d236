"""A fight's order, rounds and the running down of effects.

It is stored as it is: fields may be added, never renamed or removed.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import TypeAlias

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.names import strict_key
from bot.rules.catalogue import Catalogue
from bot.rules.glance import Glance
from bot.rules.orders import Changes, Order, SetEffect
from bot.sheets.changing.changes import Adjust, Change, Put
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Entry

Place: TypeAlias = tuple[bool, int, int]
"""Sorts into the order of play. It outlasts whoever held it, so leaving upsets nothing."""
Cast: TypeAlias = Mapping[int, Glance]
"""The fighters' sheets by id, without the deleted ones."""

_TOP: Place = (False, -(2**62), 0)
_MOST_UNTOLD = 100


class Fighter(Frozen, frozen=True):
    number: int
    """In order of joining, which settles ties."""
    sheet: int = 0
    name: str = ""
    """Of someone without a sheet."""
    user: int = 0
    """Who runs someone without a sheet."""
    order: int | None = None
    about: tuple[int, ...] = ()
    """The sheets that the order gives a value of away, because no dice went into it."""

    @property
    def place(self) -> Place:
        return self.order is None, -(self.order or 0), self.number


class Timer(Frozen, frozen=True):
    """An effect loses a round each time that the place where it began comes round again."""

    sheet: int
    effect: str
    left: int
    round: int
    place: Place


class Tick(Frozen, frozen=True):
    sheet: int
    effect: Entry
    """As it was before it lost the round."""

    @property
    def change(self) -> Change:
        return Adjust(self.sheet, EFFECT, self.effect.name, -1)


class Act(Frozen, frozen=True):
    """What a fighter has spent this round on, in its game's own word, and in which procedure."""

    sheet: int
    what: str
    play: int


class Clock(Frozen, frozen=True):
    round: int = 1
    place: Place = _TOP
    timers: tuple[Timer, ...] = ()
    ticks: tuple[Tick, ...] = ()
    """What ran down as this turn began."""
    as_of: int | None = None
    """The last deed on the timers' sheets as this turn began."""
    untold: tuple[Tick, ...] = ()
    """Effects that have ended on hidden NPCs, until whoever runs those has been told."""
    acts: tuple[Act, ...] = ()


class Fight(Frozen, frozen=True):
    id: int
    user: int
    """Who started it."""
    game: str = ""
    """Empty until the channel or a fighter says."""
    order: str = ""
    """A roll that replaces the game's."""
    fighters: tuple[Fighter, ...] = ()
    joined: int = 0
    clock: Clock = Clock()
    before: Clock | None = None
    """One step back."""
    steps: int = 0
    """Counts the moves of the clock, so that a second click on Next is known."""
    message: int = 0
    reachable: bool = False
    """The bot can edit that message at any time, and not only for an interaction's lifetime."""
    macros: dict[str, Entry] = {}  # noqa: RUF012 - msgspec copies it
    """Its starter's, as far as `order` uses them."""
    simultaneous: bool = False
    """Everyone acts at once."""
    parent: int = 0
    """Its channel, or its thread's. The first release did not keep it."""
    turns: tuple[tuple[int, int], ...] = ()
    """The round and fighter of the latest turns, none of which pings a second time."""
    turn_at: int = 0
    unpinged: tuple[int, ...] = ()
    """The users who are yet to be told that this turn has begun."""

    def lineup(self, cast: Cast) -> list[Fighter]:
        present = [each for each in self.fighters if not each.sheet or each.sheet in cast]
        return sorted(present, key=lambda each: each.place)

    def current(self, cast: Cast) -> Fighter | None:
        """Whose turn it is."""
        if self.simultaneous:
            return None
        if self.clock.place == _TOP:
            return next(iter(self._acting(cast)), None)
        return next((each for each in self.lineup(cast) if each.place == self.clock.place), None)

    def to_act(self, cast: Cast) -> list[Fighter]:
        """Whoever has the turn. Where all act at once, those who have not yet done so."""
        if not self.simultaneous:
            return [current] if (current := self.current(cast)) else []
        acted = {each.sheet for each in self.clock.acts if each.what}
        return [each for each in self._acting(cast) if each.sheet not in acted]

    def is_vacant(self, cast: Cast) -> bool:
        """Whether the fighter who had the turn has left, moved or been deleted."""
        return not self.simultaneous and bool(self.lineup(cast)) and self.current(cast) is None

    def _acting(self, cast: Cast) -> list[Fighter]:
        lineup = self.lineup(cast)
        return [each for each in lineup if not _is_beaten(cast.get(each.sheet))] or lineup

    def advanced(self, cast: Cast, renewed: Collection[tuple[int, str]] = ()) -> "Fight":
        """The next turn. The caller gives the ticks their whole effects, and applies them.

        `renewed` is the effects that were applied in the turn that ends, by sheet and strict key.
        """
        current = self.current(cast)
        was = current.place if current else self.clock.place
        places = [] if self.simultaneous else [each.place for each in self._acting(cast)]
        later = [place for place in places if place > was]
        round, place = self.clock.round + (not later), (later or places or [_TOP])[0]

        known = {
            (each.sheet, each.effect, each.left): each
            for each in self.clock.timers
            if (each.sheet, strict_key(each.effect)) not in renewed
        }
        timers, ticks = [], []
        for sheet, character in cast.items():
            for effect in (each for each in character.sheet.all(EFFECT) if each.amount):
                key = sheet, effect.name, effect.amount
                timer = known.get(key) or Timer(*key, self.clock.round, was)
                if (round, place) >= (timer.round + 1, timer.place):
                    ticks.append(Tick(sheet, effect))
                    timer = replace(timer, left=timer.left - 1, round=timer.round + 1)
                timers += [timer] if timer.left else []
        unseen = [
            each for each in ticks if each.effect.amount == 1 and cast[each.sheet].sheet.hidden
        ]
        untold = (*self.clock.untold, *unseen)[-_MOST_UNTOLD:]
        acts = self.clock.acts if later else ()
        clock = Clock(round, place, tuple(timers), tuple(ticks), untold=untold, acts=acts)
        return replace(self, clock=clock, before=self.clock, steps=self.steps + 1)

    def rewound(self, cast: Mapping[int, Character]) -> tuple["Fight", list[Change]]:
        """One step back, with the rounds that it took from effects that are otherwise unchanged."""
        assert self.before
        restored: list[Change] = []
        for tick in self.clock.ticks:
            effect = tick.effect
            ticked = replace(effect, amount=effect.amount - 1) if effect.amount > 1 else None
            if tick.sheet in cast and cast[tick.sheet].sheet.entry(EFFECT, effect.name) == ticked:
                restored.append(Put(tick.sheet, effect, base=ticked))
        back = replace(self, clock=self.before, before=None, steps=self.steps + 1, unpinged=())
        return back, restored


def effects_begun(order: Order) -> list[str]:
    """The strict keys of the effects whose time an order starts afresh."""
    if isinstance(order, SetEffect):
        return [strict_key(order.name)] if order.lasts else []
    given = order.given if isinstance(order, Changes) else ()
    put = (each.entry for each in given if isinstance(each, Put) and each.base is None)
    return [strict_key(each.name) for each in put if each.kind == EFFECT]


def prevailing_game(games: Catalogue, played: Sequence[str]) -> str:
    """The game that most fighters play. Freeform gives way, and a game with turns wins a tie."""
    counts = Counter(played)

    def rank(key: str) -> tuple[bool, int, bool, str]:
        return games[key] is games.freeform, -counts[key], games[key].declared.simultaneous, key

    return min(counts, key=rank, default="")


def _is_beaten(character: Glance | None) -> bool:
    """An NPC with no health left to lose. A player's character keeps its turn."""
    if character is None or not character.sheet.npc:
        return False
    gauge = character.health
    return gauge is not None and gauge.current <= gauge.floor
