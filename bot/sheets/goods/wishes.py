"""Reading what someone wants to give: `10 Gold, 2 torches and the sword`."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.markup import tidy_name
from bot.core.message import msg
from bot.core.names import begins_a_word, may_mean, name_key, near_misses, strict_key, suggestion
from bot.core.refusal import Refusal
from bot.dice.notation.as_typed.plain import make_plain
from bot.sheets import limits
from bot.sheets.as_typed.belongings import item_names
from bot.sheets.as_typed.fields import capitalised
from bot.sheets.changing.validation import check_name
from bot.sheets.character import Character
from bot.sheets.goods.holdings import WORDS, forms, is_wealth, piles, possessions
from bot.sheets.sheet import ITEM, TRACK, Entry

MOST_THINGS = 30
_SHORTEST_START = 3
_EVERYTHING = ("all", "everything")
_NUMBER = r"[-+]?[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?"
_DICE = r"[0-9]*d[0-9]+(?: ?[-+*x×] ?(?:[0-9]*d)?[0-9]+)*"
_SOME = "|".join(["all", "half", *WORDS.counts])
_AMOUNT_FIRST = re.compile(
    rf"(?:(?P<dice>{_DICE}) ?|(?P<number>{_NUMBER})(?: ?[x×*] | ?)|[x×](?P<times>[0-9]+) "
    rf"|(?P<word>{_SOME}) )(?P<name>[^0-9].*|(?<= ).+)",
    re.IGNORECASE,
)
_AMOUNT_LAST = re.compile(
    rf"(?P<name>.+?)(?: ?[:=] ?| [x×*] ?| )(?:(?P<dice>{_DICE})|(?P<number>(?![-+]){_NUMBER})"
    r"|(?P<word>all|half))",
    re.IGNORECASE,
)
_MEASURED = re.compile(r"[0-9]+(?:['’-]| ?(?:ft|feet|foot|m|lbs?|kg)\b)", re.IGNORECASE)
"""The start of a name such as `50 ft rope`, whose number is no amount."""
_FILLER = re.compile(r"^(?:(?:of|the|my|our|his|her|their) )+", re.IGNORECASE)
_AND = re.compile(r" and | & | \+ |;", re.IGNORECASE)
_AND_MORE = re.compile(rf"(?: and | & | \+ )(?=d?[0-9]|(?:{_SOME}) )|;", re.IGNORECASE)


class Wish(Frozen, frozen=True):
    """One thing to give, as it was typed."""

    name: str
    amount: int | Literal["all", "half"] | None = None
    dice: str = ""
    """They give the amount, once thrown."""


def read(typed: str, giver: Character, *, is_loot: bool = False) -> list[Wish]:
    """Split a list. What the giver has is kept whole, as `10 ft pole` and `Bow and arrows` are."""
    typed = tidy_name(typed)
    held = {form for pile in piles(giver) for form in forms(pile.name)}

    def is_held(name: str) -> bool:
        return not held.isdisjoint(forms(name))

    def wish(text: str) -> Wish:
        if is_held(text) or _MEASURED.match(text):
            return Wish(text)
        found = _wish(text)
        # There is no half of loot, but there is `Half plate`.
        is_a_name = is_loot and found.amount == "half" and not is_wealth(found.name)
        return Wish(text) if is_a_name else found

    if name_key(typed) in _EVERYTHING and not is_held(typed):
        if is_loot:
            raise _say_what()
        if not (every := possessions(giver)):
            raise Refusal("{who} has nothing to give.", who=giver)
        return [Wish(pile.name, "all") for pile in every]
    wishes = []
    for part in [typed] if is_held(wish(typed).name) else item_names(giver, typed):
        whole = is_held(wish(part).name)
        pieces = [part] if whole else (_AND_MORE if is_loot else _AND).split(part)
        wishes += [wish(piece.strip()) for piece in pieces if name_key(piece)]
    if not wishes:
        raise _say_what()
    if len(wishes) > MOST_THINGS:
        raise Refusal("List up to {most} items at once.", most=MOST_THINGS)
    return wishes


def _say_what() -> Refusal:
    return Refusal("Say what to give, as in `10 Gold`, `2 Torch` or `Sword`.")


def _wish(text: str) -> Wish:
    found = _AMOUNT_FIRST.fullmatch(plain := make_plain(text)) or _AMOUNT_LAST.fullmatch(plain)
    if not found:
        if re.fullmatch(f"{_NUMBER}|{_DICE}", plain):
            raise Refusal("Say of what, as in {example:code}.", example=f"{plain} Gold")
        return Wish(_FILLER.sub("", text))
    name = _FILLER.sub("", found["name"].strip()).strip('"')
    if found["dice"]:
        return Wish(name, dice=re.sub("[x×]", "*", found["dice"].lower()))
    if word := (found["word"] or "").lower():
        return Wish(name, WORDS.counts.get(word) or ("all" if word == "all" else "half"))
    return Wish(name, amount_in(found["number"] or found["times"]))


def amount_in(typed: str) -> int:
    digits = make_plain(typed).replace(",", "").removeprefix("+")
    if not re.fullmatch("[0-9]{1,13}", digits) or not 0 < int(digits) <= limits.MAX_AMOUNT:
        raise Refusal(
            "{typed:code} is no amount to give. Use a whole number, from 1 to {most:,}.",
            typed=typed,
            most=limits.MAX_AMOUNT,
        )
    return int(digits)


def _called(typed: str, among: Sequence[Entry]) -> list[Entry]:
    """Those of this very name; else of its singular or plural; else of the coin that it means."""
    key = strict_key(typed)
    coins = {
        form
        for coin, others in WORDS.coins.items()
        if key in (strict_key(coin), *others)
        for name in (coin, *others)
        for form in forms(name)
    }
    return (
        [pile for pile in among if strict_key(pile.name) == key]
        or [pile for pile in among if forms(pile.name) & forms(typed)]
        or [pile for pile in among if forms(pile.name) & coins and is_wealth(pile.name)]
    )


def _begun(typed: str, among: Iterable[Entry]) -> list[Entry]:
    keys = [key for key in map(name_key, forms(typed)) if len(key) >= _SHORTEST_START]
    return [
        pile
        for pile in among
        if may_mean(typed, pile.name) and any(begins_a_word(key, pile.name) for key in keys)
    ]


def _pile(giver: Character, typed: str, held: Sequence[Entry]) -> Entry:
    found = _called(typed, held)
    if not found and (name := giver.vocabulary.exact(typed)):
        raise _not_goods(name)
    found = found or _begun(typed, held)
    if len({strict_key(pile.name) for pile in found}) > 1:
        raise Refusal("{typed:code} could be {names:code or}.", typed=typed, names=found[:6])
    if not found:
        names = {name_key(pile.name): pile.name for pile in held}
        raise Refusal(
            "{who} has nothing called {typed:code} to give.", who=giver, typed=typed
        ).plus(suggestion(names[key] for key in near_misses(name_key(typed), names)))
    return max(found, key=lambda pile: pile.amount)


def _not_goods(name: str) -> Refusal:
    return Refusal(
        "{name:code} cannot be given. Items, money and counters without a maximum can; stats, "
        "skills, health and XP cannot.",
        name=name,
    )


def lots_from(giver: Character, wishes: Sequence[Wish]) -> list[Entry]:
    """What the wishes mean of the giver's goods. Their dice must have been thrown."""
    held, lots = piles(giver), []
    for wish in wishes:
        pile = _pile(giver, wish.name, held)
        if pile.amount <= 0:
            raise Refusal("{who} has no {thing:code} left.", who=giver, thing=pile)
        if wish.amount is None:
            is_one = pile.amount == 1 or (pile.kind == ITEM and _is_singular(wish.name))
            if not is_one:
                raise _how_many(pile.name).plus(
                    msg("{who} has {left:,}.", who=giver, left=pile.amount)
                )
        amount = wish.amount if isinstance(wish.amount, int) else 1
        amount = {"all": pile.amount, "half": pile.amount // 2}.get(str(wish.amount), amount)
        lots.append(replace(pile, amount=amount))
    return lots


def _is_singular(name: str) -> bool:
    return len(forms(name)) == 1 and not is_wealth(name)


def _how_many(name: str) -> Refusal:
    return Refusal("Say how many, as in {example:code}.", example=f"2 {name}")


def loot_for(receivers: Sequence[Character], wishes: Sequence[Wish]) -> list[Entry]:
    """Lots from nowhere, named as these sheets name them. Money is a counter, the rest items."""
    known = [pile for who in receivers for pile in piles(who)]
    lots = []
    for wish in wishes:
        key, alike = name_key(wish.name), _called(wish.name, known)
        coins = [coin for coin, others in WORDS.coins.items() if key in others]
        name = alike[0].name if alike else coins[0] if len(coins) == 1 else capitalised(wish.name)
        check_name(name, rolled=True)
        if key in WORDS.personal or (not alike and any(_is_own(who, name) for who in receivers)):
            raise _not_goods(wish.name)
        kind = alike[0].kind if alike else TRACK if is_wealth(name) else ITEM
        if isinstance(wish.amount, str) or (wish.amount is None and kind == TRACK):
            raise _how_many(name)
        lots.append(Entry(kind, name, 1 if wish.amount is None else wish.amount))
    return lots


def _is_own(who: Character, name: str) -> bool:
    """Whether it is one of the game's stats or counters. An item may share a skill's name."""
    proper = who.rules.names.get(name_key(name))
    return proper is not None and who.role(proper) != "skill"
