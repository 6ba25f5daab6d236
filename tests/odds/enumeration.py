"""Every way that the real roller can go, with its chance: the reference for small rolls."""

from collections import Counter

from bot.dice.rolling.roller import Roller


class _Branch(Exception):
    pass


class _Script:
    def __init__(self, faces):
        self._faces = iter(faces)

    def draw(self, low, high, count):
        faces = [next(self._faces, None) for _ in range(count)]
        if None in faces:
            raise _Branch(low, high)
        return faces


class Enumeration:
    """`unseen` is the chance of the throws too unlikely to follow to their end."""

    def __init__(self, check, smallest=0.0):
        self.totals, self.outcomes, self.flags = Counter(), Counter(), Counter()
        self.degrees = Counter()
        self.unseen = 0.0
        paths = [((), 1.0)]
        while paths:
            faces, chance = paths.pop()
            try:
                result = Roller(_Script(faces)).roll(check)
            except _Branch as branch:
                low, high = branch.args
                if chance < smallest:
                    self.unseen += chance
                else:
                    share = chance / (high - low + 1)
                    paths += [((*faces, face), share) for face in range(low, high + 1)]
                continue
            self.totals[result.margin if check.contest else result.total] += chance
            if result.outcome:
                self.outcomes[result.outcome] += chance
            if result.degree:
                self.degrees[result.degree] += chance
            for flag in result.flags:
                self.flags[flag] += chance
