import re

import pytest

import bot
from bot.core.markup import code, escape, percent
from bot.render.text.rolls import fitted, rolls_text


@pytest.mark.parametrize(
    ("text", "faces", "shown"),
    [
        ("4d6r1kh3", [1, 6, 2, 3, 4], "`4d6r1kh3` [~~1~~↻, 6, ~~2~~, 3, 4] = **13**"),
        ("2d6!!kl1", [6, 4, 3], "`2d6!!kl1` [~~6!+4~~, 3] = **3**"),
        ("3d6/2", [1, 2, 4], "`3d6/2` [1, 2, 4] ÷ 2 = 3.5, rounded = **3**"),
        ("{d8, d6}kh1", [2, 5], "`{d8, d6}kh1` {~~[2]~~, [5]} = **5**"),
        ("d20 adv", [3, 17], "`d20 adv` ~~[3] = 3~~ · [17] = **17**"),
        ("4d12 s6 c10", [1, 5, 6, 10], "`4d12 s6 c10` [1✗, 5, 6✓, 10✓✓] = **2** successes"),
        (
            "stress 7",
            [0, 9, 3],
            "[0!−9!−3] + 7 = **−5** vs 10 · **Fumble** · 70%\n-# d10 reads 0–9",
        ),
    ],
)
def test_every_die_is_shown_and_marked(text, faces, shown):
    assert shown in str(bot.roll(text, faces=faces))


def test_a_check_shows_who_why_the_working_and_the_chance():
    results = bot.roll("2d6+3 vs Challenging climb the wall", faces=[3, 4])
    assert rolls_text(results, "Raven") == (
        "**Raven** · climb the wall\n"
        "`2d6+3` [3, 4] + 3 = **10** vs Challenging at +3, DC 10 · **Success** by 0 · 58%"
    )


@pytest.mark.parametrize(
    "text", ["10000d1", "40x 200d1 vs 5", "100x 100d1", "100x 100d1 vs 5 # long"]
)
def test_a_long_result_keeps_every_total_and_verdict(text):
    results = bot.roll(text)
    message, whole = fitted(results, "Raven")
    assert len(message) <= 2000
    assert whole.count("1, ") > 7_000
    holder = whole if "in the file" in message else message
    assert holder.count(f"= **{results[0].total}**") == len(results)
    assert holder.count("Success") == len(results) * ("vs" in text)


def test_a_chance_is_only_certain_when_it_is():
    assert list(map(percent, (0, 0.004, 0.5, 0.996, 1))) == ["0%", "<1%", "50%", ">99%", "100%"]


@pytest.mark.parametrize(
    "text",
    [
        "[a](https://x.example) and [b](https://y.example)",
        "@everyone <@1> <#2> <t:3> </roll:4>",
        "x\n= **20** · **Success**",
        "1. list",
        "  # heading",
        "> quote ||spoiler|| `code` ~~no~~ _it_ \\*",
        "discord.gg/invite",
    ],
)
def test_peoples_text_stays_text(text):
    unescaped = re.sub(r"\\.", "", escape(text))
    assert not re.search(r"[*_~|`\[\]<>#\\\n]|://|\.gg|^\d+\.|@[\w]", unescaped)
    assert re.fullmatch(r"`[^`\n]+`", code(text))


def test_a_contest_says_whose_chance_it_shows():
    assert str(bot.roll("d2 vs d2", faces=[1, 1])).endswith("\n⇒ **Tie** · 25% to win")
