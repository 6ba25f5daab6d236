from gettext import NullTranslations

import msgspec
import pytest

from bot.core.message import ENGLISH, Message, msg, plural, with_texts, word
from bot.core.refusal import Refusal
from bot.sheets.sheet import Entry


@pytest.mark.parametrize(
    ("message", "markdown", "label"),
    [
        (msg("**{who}** waits", who="*Rae*"), r"**\*Rae\*** waits", "*Rae* waits"),
        (msg("{who}", who="{who} @everyone"), "{who} @\u200beveryone", "{who} @everyone"),
        (msg("{item:code}", item=Entry("item", "a`b")), "`a'b`", "a`b"),
        (msg("{names:code or}", names=["a", "b", "c"]), "`a`, `b` or `c`", "a, b or c"),
        (msg("{a} {b:+} {c:+} {d:,}", a=-3, b=0, c=-1, d=2000), "−3 +0 −1 2,000", "−3 +0 −1 2,000"),
        (msg("{p:%} {q:%}", p=0.25, q=0.999), "25% >99%", "25% >99%"),
        (plural("{count:+} die", "{count:+} dice", -1), "−1 die", "−1 die"),
        (plural("{count} die", "{count} dice", 0), "0 dice", "0 dice"),
        (msg("Try `{2d6, d12}kh1`"), "Try `{2d6, d12}kh1`", "Try {2d6, d12}kh1"),
    ],
)
def test_values_stay_text(message, markdown, label):
    assert word(message, ENGLISH) == markdown
    assert word(message, ENGLISH, plain=True) == label


def test_a_stored_message_is_worded_in_the_readers_language():
    class German(NullTranslations):
        def gettext(self, message):
            return {"{first:raw} and {last:raw}": "{first:raw} und {last:raw}"}.get(
                message, message
            )

        def ngettext(self, one, many, count):
            return "{who:and} wirft {count} Würfel" if count == 1 else "{count} Würfel: {who:and}"

    message = plural("{who:and} roll {count} die", "{who:and} roll {count} dice", 2, who=["A", "B"])
    stored = msgspec.json.decode(msgspec.json.encode(message), type=Message)
    assert word(stored, German()) == "2 Würfel: A und B"


def test_a_users_texts_can_be_changed_without_touching_the_template():
    message = msg("Ann meets {who}: {rest}", who="Ann", rest=[msg("{x}", x="Ann"), 3])
    assert str(with_texts(message, str.upper)) == "Ann meets ANN: ANN, 3"


def test_a_refusal_keeps_its_values_and_takes_whole_hints():
    refusal = Refusal("No {what:code}.", what="axe")
    assert refusal.message["what"] == "axe"
    assert str(refusal.plus(None, msg("Try again."))) == "No `axe`. Try again."
