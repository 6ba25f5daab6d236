"""Rolls are worded in the reader's language each time, and exported in English."""

import csv
import io
from gettext import NullTranslations

import pytest

import bot
from bot.core.message import msg
from bot.odds.forecast import forecast
from bot.render.images.chart import chart
from bot.render.text.past.history import csv_file
from bot.render.text.past.records import record_text
from bot.render.wording import speaking
from bot.store.records import Record, decode, encode
from tests.shipped import plan_plain


class Marked(NullTranslations):
    def __init__(self, marks="«»"):
        super().__init__()
        self._marks = marks

    def gettext(self, message):
        return self._marks[0] + message + self._marks[1]

    def ngettext(self, one, many, count):
        return self.gettext(one if count == 1 else many)


@pytest.mark.parametrize(
    ("text", "faces", "words"),
    [
        ("d20 vs 10", [12], ["vs 10", "**Success** by 2"]),
        ("d6/2", [3], ["1.5, rounded"]),
        ("d6[wounds]", [3], ["wounds"]),
        ("d2 vs d2", [1, 1], ["Tie", "25% to win"]),
        ("aspect 1", [2, 8], ["**1** success"]),
        ("2d6 vs 7", [1, 1], ["snake eyes"]),
        ("calm 1", [3], ["d10 reads 0–9"]),
    ],
)
def test_one_languages_words_are_not_remembered_for_another(text, faces, words):
    english = str(bot.roll(text, faces=faces))
    with speaking(Marked()):
        marked = str(bot.roll(text, faces=faces))
    assert all(f"«{each}»" in marked for each in words)
    assert str(bot.roll(text, faces=faces)) == english
    assert "«" not in english


def test_a_stored_title_is_translated_in_chat_and_not_in_the_export():
    title = msg("**{who}** dodges", who="R_1")
    results = tuple(bot.roll("d20 vs 10", faces=[12]))
    record = decode(encode(Record(1, 1, 1, 1, 0, title, results, entered=True)))
    with speaking(Marked()):
        assert record_text(record)[0].startswith("**«R\\_1 dodges»**\n")
        (row,) = csv.DictReader(io.StringIO(csv_file([record]).decode("utf-8-sig")))
    assert (row["who"], row["outcome"], row["notes"]) == (
        "R_1 dodges",
        "success",
        "faces entered by hand",
    )


def test_a_chart_is_in_english_where_the_font_lacks_the_readers_script():
    odds = [forecast(check) for check in plan_plain("d20 vs 10")]
    english = chart(odds)
    with speaking(Marked()):
        assert chart(odds) != english
    with speaking(Marked("火水")):
        assert chart(odds) == english
