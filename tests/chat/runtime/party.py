"""A GM and players in one of the fake's servers, and the steps that these tests share."""

import re

import pytest

from tests.hosting.stored import count
from tests.loopback import payloads
from tests.loopback.people import Person, control_in

shares_a_process = pytest.mark.asyncio(loop_scope="module")


class Party:
    def __init__(self, bot, guild=0, **place):
        self.bot, self.fake, self.until = bot, bot.fake, bot.until
        self.gm, *self.players = (Person(bot.fake, n, guild, **place) for n in range(1, 27))
        self.ann, self.bob = self.players[:2]

    async def name_gm(self):
        await self.gm.slash("setup gm", who=self.gm)

    async def make_raven(self):
        await self.ann.slash("sheet new", name="Raven", game="2d6", values="HP 900/900")

    async def hit_points(self):
        card = await self.ann.slash("sheet show", character="Raven")
        return int(re.search(r"(\d+)/900", card.text)[1])

    async def message_with(self, act, label):
        """Send an act, and return its message with this button, whichever answer that is."""
        await act
        await self.until(lambda: any(control_in(each, label) for each in act.answers))
        return next(each for each in act.answers if control_in(each, label))

    async def blow(self):
        """Ann's giant hits Raven. Returns the message with Apply, and the damage."""
        await self.ann.slash("sheet new", name="Giant", game="2d6", values="Melee 40")
        while True:
            attack = await self.ann.slash("2d6 attack", target="Raven", character="Giant")
            if control_in(attack.answers[0], "Apply"):
                return attack.answers[0], int(re.search(r"\*\*(\d+)\*\* damage", attack.text)[1])

    async def fight(self, **options):
        """Ann starts one. Returns its tracker."""
        tracker = await self.message_with(self.ann.slash("fight start", **options), "Next")
        # The bot stores where the tracker is only after Discord has taken it.
        stored = "fights WHERE json_extract(data, '$.message') = ?"
        await self.until(lambda: count(self.bot.database, stored, int(tracker["id"])))
        return tracker

    def shown(self, message):
        """A message's text as it now stands."""
        return payloads.words(self.fake.messages.now(message))

    async def shows(self, message, words):
        await self.until(lambda: words in self.shown(message))

    async def hears(self, act, words):
        await self.until(lambda: words in act.text)

    async def sees_posted(self, words):
        await self.until(lambda: any(words in payloads.words(each) for each in self.fake.posts))

    async def refusal_logged(self, act, words, age=0):
        """Send an act, and wait for these words to appear in the log once more."""
        before = self.bot.log.count(words)
        await act.send(age)
        await self.until(lambda: self.bot.log.count(words) > before)
        return act
