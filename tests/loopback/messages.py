"""The fake's messages: sent to a channel, or in answer to an interaction."""

import asyncio
import time

from cachetools import LRUCache

from tests.loopback import payloads, rules
from tests.loopback.payloads import EPHEMERAL, LAID_OUT
from tests.loopback.rules import Refused

NEW_MESSAGE, THINKING, UPDATING, UPDATED = 4, 5, 6, 7
PLACEHOLDER = "…"
"""What the bot turns "thinking" into, just before it deletes it. It is not an answer."""


class Exchange:
    """An event sent to the bot, and what has come back for it."""

    def __init__(self, event, payload):
        self.event = event
        self.payload = payload
        self.answers = []
        """Messages, as they were when sent or edited; or a modal, or an autocomplete's choices."""
        self.files = {}
        self.made_at = None
        self.callbacks = self.follow_ups = 0
        self.acknowledged = self.thinking = False
        self.original = payload.get("message")
        """The message that `@original` stands for."""
        self.answered = asyncio.Event()

    def add(self, answer, files):
        self.answers.append(answer)
        self.files |= files
        self.answered.set()

    @property
    def private(self):
        return bool(self.answers[0].get("flags", 0) & EPHEMERAL)

    @property
    def text(self):
        return "\n".join(filter(None, map(payloads.words, self.answers)))


class Messages:
    """Each method does what one request asks, or raises `Refused`."""

    def __init__(self, fake):
        self.fake = fake
        self._by_id = LRUCache(10_000)
        self._by_nonce = LRUCache(1_000)

    def now(self, message):
        """A message as it stands; None once it has been deleted."""
        return self._by_id.get(message["id"])

    def adopt(self, message):
        """Take it that a message exists, as one that was saved from an earlier run."""
        self._by_id.setdefault(message["id"], message)

    def _keep(self, message, body):
        if flaws := list(rules.flaws(body | message)):
            self.fake.mistakes += flaws
            raise Refused(*rules.INVALID_FORM)
        words = payloads.words(message) * (not message.get("flags", 0) & EPHEMERAL)
        if any(word in words for word in self.fake.blocked_words):
            raise Refused(*rules.BLOCKED_BY_AUTOMOD)
        if "id" in message:
            self._by_id[message["id"]] = message
        return message

    def _rewrite(self, id, body):
        if id not in self._by_id:
            raise Refused(*rules.UNKNOWN_MESSAGE)
        fresh = payloads.message(0, payloads.APPLICATION, body)
        changed = {key: fresh[key] for key in ("content", "embeds", "components") if key in body}
        changed["flags"] = self._by_id[id]["flags"] | fresh["flags"] & LAID_OUT
        return self._keep(self._by_id[id] | changed, body)

    def _create_for(self, exchange, body):
        event = exchange.payload
        message = payloads.message(event["channel"]["id"], payloads.APPLICATION, body)
        message["interaction_metadata"] = payloads.interaction_metadata(event)
        if _is_external(event) and not _may_use_external_apps(event):
            message["flags"] |= EPHEMERAL
        return self._keep(message, body)

    def respond(self, exchange, kind, body, files):
        """An interaction's first response. Returns the message that it made or changed, if any."""
        exchange.callbacks += 1
        if exchange.acknowledged:
            raise Refused(*rules.ALREADY_ACKNOWLEDGED)
        if time.monotonic() - exchange.made_at > self.fake.answer_within:
            raise Refused(*rules.UNKNOWN_INTERACTION)
        message = None
        if kind in (NEW_MESSAGE, THINKING):
            message = exchange.original = self._create_for(exchange, body)
        elif kind == UPDATED:
            message = self._rewrite(exchange.original["id"], body)
        elif kind != UPDATING:
            self._keep(body, body)
        exchange.acknowledged, exchange.thinking = True, kind == THINKING
        if kind not in (THINKING, UPDATING):
            exchange.add(message or body, files)
        return message

    def follow_up(self, exchange, body, files):
        if exchange.thinking:
            self.fake.mistakes.append('a follow-up took the place of "thinking"')
            return self.edit_answer(exchange, exchange.original["id"], body, files)
        exchange.follow_ups += 1
        most = rules.FOLLOW_UPS_WITHOUT_A_SERVER_INSTALL
        if _is_external(exchange.payload) and exchange.follow_ups > most:
            raise Refused(*rules.TOO_MANY_FOLLOW_UPS)
        exchange.add(self._create_for(exchange, body), files)
        return exchange.answers[-1]

    def edit_answer(self, exchange, id, body, files):
        message = self._rewrite(id, body)
        exchange.thinking = False
        if message["content"] != PLACEHOLDER:
            exchange.add(message, files)
        return message

    def send(self, channel, body, files):
        self._require_access(channel)
        if body.get("enforce_nonce") and body["nonce"] in self._by_nonce:
            return self._by_nonce[body["nonce"]]
        message = self._keep(payloads.message(channel, payloads.APPLICATION, body), body)
        self._by_nonce[body.get("nonce")] = message
        answers = str(body.get("message_reference", {}).get("message_id"))
        if exchange := self.fake.exchanges.get(answers):
            exchange.add(message, files)
        else:
            self.fake.posts.append(message)
        return message

    def edit(self, channel, id, body):
        self._require_access(channel)
        return self._rewrite(id, body)

    def delete(self, id):
        if self._by_id.pop(id, None) is None:
            raise Refused(*rules.UNKNOWN_MESSAGE)

    def _require_access(self, channel):
        if int(channel) in self.fake.closed_channels:
            raise Refused(*rules.MISSING_ACCESS)


def _is_external(event):
    return "0" not in event["authorizing_integration_owners"]


def _may_use_external_apps(event):
    return "member" not in event or int(event["member"]["permissions"]) & payloads.EXTERNAL_APPS
