"""What users of other dice bots type: spellings to take as ours, and those that mean two things."""

import re

from msgspec.structs import replace

from bot.core.message import Message, msg
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.comments import not_a_comment, vet_comment
from bot.dice.notation.as_typed.comparisons import parts_of
from bot.dice.notation.spelling import KEYWORD
from bot.dice.notation.syntax import Chain, DiceTerm, Doubt, Link, Modifier, RollSyntax, SideSyntax
from bot.dice.tree import Dice, Number

_SIGNED_DIE = re.compile(r"(\+|-(?=d(?:20|100|%)(?![0-9])))(d(?:[0-9]+|%))")
_ROLL_STARTS = re.compile(r"(?:^|[;x#]) *$")
_AFTER_DICE = r"vs|versus|dc|count|k[hl]?|[dp][hl]|r[ro]?|min?|max?|[ftsc]"
_REMARK = re.compile(rf" +(?!(?:{_AFTER_DICE})(?![a-z]))[^-+*/<>=)}}\[,;#! ]")
_AFTER_THRESHOLD = re.compile(r"t[0-9]+ *$")
_STYLE = re.compile(r"[(, ]*(?:under |with )?(?:(stress(?:ed)?)|calm|unstressed)\)?", re.IGNORECASE)
_ROLL_AND_KEEP = re.compile(r"(?<![\w.])([0-9]{1,5})k([0-9]{1,7})")
_SHEET_PREFIX = re.compile(r"[acs]:(\w[\w ]*)")
_SEVERAL_TIMES = re.compile(r"[!/](?:rr|multiroll) +([0-9]+) +(.+)")
_FOR_THE_GM = re.compile(r"/(?:gr|gmroll|sr|secretroll|w gm)\b")


def our_spelling(modifier: str, before: str) -> str:
    """Respell Dice Maiden's `e`, `ie5`, `t7` and `t7 f2`, whose numbers are thresholds."""
    if modifier in ("e", "ie"):
        return "!"
    if modifier[0] == "i":
        return "!>=" + modifier[2:]
    if modifier[0] == "t":
        return "count>=" + modifier[1:]
    if modifier[0] == "f" and modifier[1:].isdigit() and _AFTER_THRESHOLD.search(before):
        return modifier if modifier == "f1" else "f<=" + modifier[1:]
    return modifier


def refuse_remark_after_bang(text: str, at: int) -> None:
    """Refuse `2d6 ! fire`, since a `!` that stands alone starts a comment in Dice Maiden."""
    if text[at - 1] == " " and _REMARK.match(text, at + 1):
        raise Refusal(
            "A `!` on its own could mean two things. Put `#` before a comment, or write `!` "
            "straight after the dice to explode them: `2d6!`."
        )


def doubt_about_sign(text: str, at: int) -> Doubt | None:
    """Ask what a roll that opens with `+d20` or `-d20` means: advantage, in Dice Maiden."""
    signed = _SIGNED_DIE.match(text, at)
    if signed is None or not _ROLL_STARTS.search(text, 0, at):
        return None
    sign, die = signed.groups()
    twice, once = f"{die} {'adv' if sign == '+' else 'dis'}", f"{sign}1{die}"
    question = msg(
        "{typed:code} could mean two things. Write {twice:code} to roll twice, or {once:code} for "
        "one die.",
        typed=signed[0],
        twice=twice,
        once=once,
    )
    whole = re.split(r" (?=[a-z#])|[;#]", text[at:])[0]
    rest = whole[len(signed[0]) :]
    return Doubt(question, whole, (twice.replace(" ", rest + " "), once + rest))


def with_plain_sign(reading: str) -> str:
    """Write an opening `-d20` as `-1d20`, so that the reading can be typed back."""
    return "-1" + reading[1:] if _SIGNED_DIE.match(reading) else reading


def refuse_bonus_to_each(before: Link, signs: str) -> None:
    """Refuse `4d6++2`, which in Rollem adds to every die."""
    if type(before.atom) is DiceTerm and before.atom.count != 1:
        raise Refusal(
            "{signs:code} could change each die or the total. Write one sign and the whole "
            "amount, as in `4d6+8`.",
            signs=signs,
        )


def refuse_range(target: Chain) -> None:
    """Refuse a target such as `7-9` or `7/10`, which lists outcomes and is no sum."""
    numbers = [link.atom.value for link in target if type(link.atom) is Number]
    operators = "".join(link.operator for link in target)
    if len(numbers) < len(target) or operators not in ("+-", "+/", "+//", "+-/", "+--"):
        return
    if numbers[0] < numbers[1] * (2 if operators[1] == "/" else 1):
        typed = "".join(f"{sign}{n}" for sign, n in zip(operators, numbers, strict=True))[1:]
        raise Refusal(
            "{typed:code} looks like several outcomes. Name them, as in `2d6 outcomes: 10+ Hit; "
            "7-9 Weak hit; else Miss`. For one target write {target:code}, or {sum:code} for "
            "arithmetic.",
            typed=typed,
            target=f"vs {min(numbers)}",
            sum=f"vs ({typed})",
        )


def styled(side: SideSyntax, word: str) -> SideSyntax:
    style = "stress" if word[0] == "s" else "calm"
    return replace(side, style=style, marks=(*side.marks, style))


def bare_label(link: Link, word: str) -> Link:
    """Label a term with the word after it, as in `1d8 slashing + 2d6 fire`."""
    vet_comment(word)
    if KEYWORD.fullmatch(word):
        raise not_a_comment(word, msg("Keep the arithmetic together, before any words."))
    return replace(link, label=f"{link.label} {word}".strip(), bare_label=word)


def with_words_read(roll: RollSyntax) -> RollSyntax:
    """Take the trailing word of `d10+7 stress` as a style, or of `d8 cold + d6 fire` as a label."""
    left = roll.left
    style = _STYLE.fullmatch(roll.words)
    if style and not left.style and left.chain[:1] == (Link("+", DiceTerm(1, "10")),):
        return replace(roll, left=styled(left, "stress" if style[1] else "calm"), words="")
    if roll.words.isalpha() and not roll.right and left.has_bare_label:
        chain = (*left.chain[:-1], bare_label(left.chain[-1], roll.words))
        return replace(roll, left=replace(left, chain=chain), words="")
    return roll


def foreign(text: str, at: int) -> Refusal | None:
    """Give our spelling for another bot's, if that is why the text cannot be read from `at` on."""
    for both in _ROLL_AND_KEEP.finditer(text):
        if both.end(1) == at:
            return Refusal(
                "{typed:code} could mean two things. Write {dice:code} for dice of that many "
                "sides, or {keeping:code} to roll and keep.",
                typed=both[0],
                dice=f"{both[1]}d{both[2]}",
                keeping=f"{both[1]}d10!!k{both[2]}",
            ).retyped(both[0], f"{both[1]}d{both[2]}", f"{both[1]}d10!!k{both[2]}")
    if named := _SHEET_PREFIX.match(text):
        return Refusal("Write the name alone: {name:code40}.", name=named[1])
    if several := _SEVERAL_TIMES.match(text):
        return Refusal("To repeat a roll, write {roll:code40}.", roll=f"{several[1]}x {several[2]}")
    if _FOR_THE_GM.match(text):
        return Refusal("For a secret roll, use `/roll` with `to:gm`.")
    return None


def cautions(modifiers: tuple[Modifier, ...], dice: Dice) -> list[Message]:
    """Small print for modifiers that take in more faces elsewhere than they do here.

    Roll20's `>4` includes the 4, and Dice Maiden's `r2` and `e5` are thresholds.
    """
    notes = []
    for modifier in modifiers:
        if modifier.kind not in ("REROLL", "EXPLODE", "COMPARE", "FAILURE"):
            continue
        word, comparison, face = parts_of(modifier)
        alone = sum(each.kind == modifier.kind for each in modifiers) == 1
        if face is None:
            continue
        is_exact = word in ("r", "e") and modifier.text == f"{word}{face}"
        if comparison in ("<", ">"):
            notes.append(msg("{typed} leaves out {face}", typed=modifier.text, face=face))
        elif alone and is_exact and face != (dice.high if word == "e" else dice.low):
            notes.append(msg("{typed} means {face} only", typed=modifier.text, face=face))
    return notes
