"""Numbers, letters and long pages in each language."""

import pytest
from babel import Locale

from bot.core import spoken
from bot.core.message import declared, figures, msg
from bot.games.shipped import SHIPPED
from bot.render.images.canvas import can_write
from bot.render.locales import update
from bot.render.locales.languages import CODES, TRANSLATED, translations
from bot.render.text.admin import help, manual
from bot.render.text.admin.privacy import POLICY
from bot.render.text.rolls import MESSAGE_LIMIT
from bot.render.wording import speaking, word
from tests.languages.pseudo import READER, Longer
from tests.world import text

LANGUAGES = {code: translations(code) for code in TRANSLATED} | {"longer": Longer(READER)}
EMBED_LIMIT = 4_096


@pytest.mark.parametrize("code", TRANSLATED)
def test_two_thousand_is_not_written_as_two(code):
    numbers = msg("{a:,}; {b}; {c}; {d}", a=2_000, b=1.125, c=figures("1,250.5"), d="1,5.")
    assert str(numbers) == "2,000; 1.125; 1,250.5; 1,5."
    with speaking(translations(code)):
        assert word(numbers) == "2\u202f000; 1,125; 1\u202f250,5; 1,5."


@pytest.mark.parametrize("code", CODES)
async def test_a_chosen_language_is_called_what_it_calls_itself(world, code):
    chosen = await world.say(world.admin, "setup language", language=code)
    assert Locale.parse(code, sep="-").display_name.casefold() in chosen.casefold()


@pytest.mark.parametrize(
    ("code", "title"),
    [
        ("de", "Datenschutzerklärung"),
        ("es", "Política de privacidad"),
        ("fr", "Politique de confidentialité"),
        ("pt-BR", "Política de privacidade"),
    ],
)
async def test_the_privacy_policy_is_in_the_readers_language(world, code, title):
    await world.run(world.admin, "setup language", language=code)
    assert title in await world.say(world.ann, "privacy policy")


async def test_odds_have_the_servers_decimal_mark(world):
    await world.run(world.admin, "setup language", language="de")
    odds = await world.say(world.ann, "odds", expression="2d6 gegen 8")
    assert "41,7%" in odds
    assert "41.7" not in odds


@pytest.mark.parametrize("code", TRANSLATED)
def test_the_charts_font_has_every_letter(code):
    written = "".join("".join(each.string) for each in update.read(code) if each.id)
    assert can_write(
        "".join(filter(str.isalpha, set(written))) + spoken.languages()[code].thousands
    )


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_longest_pages_fit(code):
    with speaking(LANGUAGES[code]):
        pages = [manual.topic_text(*each, {}) for each in manual.topics(SHIPPED).values()]
        for key in (*help.titles(SHIPPED, None), *SHIPPED.by_key):
            pages += help.pages_of(key, SHIPPED, {})
        assert max(map(len, pages)) <= MESSAGE_LIMIT
        assert len(word(declared(POLICY))) <= EMBED_LIMIT


async def test_a_rule_is_found_by_its_translated_title_or_its_english_one(world, monkeypatch):
    language = LANGUAGES["longer"]
    monkeypatch.setattr("bot.chat.runtime.readers.translations", lambda _: language)
    title = language.gettext("Critical hits")
    assert await world.suggest(world.ann, "rules", "topic", title) == ["Critical hits (BODGERS)"]
    for typed in (title, f"{title} (BODGERS)", "critical hits"):
        assert text(await world.run(world.ann, "rules", topic=typed)).startswith(f"**{title}**")
