"""Putting a game file's roll together: its options, its pools and its scheme."""

from collections.abc import Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.schemes.facts import reader
from bot.dice.schemes.scheme import TARGET, TOTAL, VALUE, Fact, FollowUp, Formula, Scheme, Tally
from bot.rules.written.file.faults import at
from bot.rules.written.file.shape import OptionFile
from bot.rules.written.rolls.formulas import RollFormulas
from bot.rules.written.rolls.judging import formulas_in, judging
from bot.rules.written.rolls.pools import Pool
from bot.rules.written.rolls.resolving import FROM_SHEET, parts_of
from bot.rules.written.rolls.roll import ADV, Option, Roll, Variant
from bot.rules.written.rolls.working import addends_of, set_out


class _Resolved(Struct, frozen=True):
    pool: Pool
    count: Formula
    holes: tuple[Formula, ...]


def compiled(name: str, roll: RollFormulas) -> Roll:
    file, reads = roll.file, roll.reads
    roll.without_target(Fact(TOTAL), "total")
    scheme, options, pools = judging(roll), [*_options(roll)], _pools(roll)
    every_pool = [each for variant in pools.values() for each in variant]
    counts = [each.count for each in every_pool]
    times = roll.beforehand(
        roll.read(file.value_dice_times, "value_dice_times"), "value_dice_times"
    )
    # These are worked out once, when the roll is planned; the rest goes in its scheme.
    settled = [hole for each in every_pool for hole in each.holes]
    settled += [roll.beforehand(roll.target or 0, "target"), times, *(each for _, each in options)]
    stored = [*counts, *formulas_in(scheme), Fact(TOTAL)]
    faces = [roll.beforehand(each) for each in _faces_compared([*stored, *roll.named.values()])]
    needed = {each for each in reads.of(*stored) if isinstance(each, str)}
    everything = needed | {each for each in reads.of(*settled) if isinstance(each, str)}
    working, asides = set_out(roll.named[TOTAL], list(roll.pools), reads)
    scheme = replace(
        scheme,
        formulas=tuple(each for each in roll.named.items() if each[0] in needed),
        value_last=VALUE not in reads.of(*counts, *settled, *faces),
        is_adjustable=VALUE in needed and VALUE not in reads.of(*settled),
        follow_ups=tuple(_marked(roll, scheme, counts)),
        working=working,
        asides=asides,
        addends=tuple(addends_of(roll.named[TOTAL], roll.named)),
    )
    if not scheme.is_adjustable and any(each.adds != 0 for each in scheme.follow_ups):
        with at("follow_ups"):
            raise Refusal("`adds` raises the value, which this roll cannot take once it is made.")
    variants = {key: _variant(roll, scheme, each) for key, each in pools.items()}
    if ADV in everything:
        variants = {key: variants.get(key, variants[""]) for key in ("", ADV, "dis")}
    from_sheet = (each for each in sorted(everything) if each.startswith(FROM_SHEET))
    return Roll(
        name=name,
        file=file,
        variants=variants,
        options={option.name: option for option, _ in options},
        formulas={key: reader(formula) for key, formula in roll.named.items()},
        given=tuple(sorted(needed - {*roll.named, VALUE, TARGET})),
        from_sheet=tuple(each.removeprefix(FROM_SHEET) for each in from_sheet),
        comparison=roll.comparison,
        usual_target=None if roll.target is None else reader(roll.target),
        takes_target=roll.target is not None
        or not scheme.degrees
        or any(each.needs_target for each in scheme.degrees),
        takes_value=VALUE in everything or file.value_is == "die" or bool(file.skill_goes_in),
        needs_value=file.value is None and VALUE in everything,
        dice_times=reader(times),
        not_for=dict(_not_for(roll)),
    )


def _marked(roll: RollFormulas, scheme: Scheme, counts: list[Formula]) -> Iterator[FollowUp]:
    """The follow-ups, with those that change nothing about the roll marked."""
    judged = roll.reads.of(Fact(TOTAL), *counts, *formulas_in(replace(scheme, follow_ups=())))
    for each in scheme.follow_ups:
        yield replace(each, only_pays=not (each.reroll or each.adds or each.key in judged))


def _faces_compared(formulas: list[Formula]) -> Iterator[Formula]:
    return (part.face for each in formulas for part in parts_of(each) if isinstance(part, Tally))


def _not_for(roll: RollFormulas) -> Iterator[tuple[str, frozenset[str]]]:
    for key, follow_up in roll.file.follow_ups.items():
        with at("follow_ups", key, "not_for"):
            for name in follow_up.not_for:
                if name_key(name) not in roll.rules.names:
                    raise Refusal("The sheet has no {name:code}.", name=name)
        if names := frozenset(roll.rules.names[name_key(each)] for each in follow_up.not_for):
            yield name_key(key), names


def _options(roll: RollFormulas) -> Iterator[tuple[Option, Formula]]:
    """Each option, with the formula of its default."""
    earlier: set[str | int] = {VALUE}
    for name, written in roll.file.options.items():
        with at("options", name):
            if written is True:
                raise Refusal("A switch is off until it is typed, so write `false`.")
            given = written if isinstance(written, OptionFile) else OptionFile(written or 0)
            default = roll.read(given.default, sheet_first=True)
            if not all(
                str(each).startswith(FROM_SHEET) for each in roll.reads.of(default) - earlier
            ):
                raise Refusal("A default reads the sheet, `value` and the options above it.")
        earlier.add(name_key(name))
        usual = default if isinstance(default, int) else None
        is_switch = written is False
        option = Option(name_key(name), reader(default), is_switch, given.range, usual, given.alone)
        yield option, default
    if roll.file.skill_goes_in and name_key(roll.file.skill_goes_in) not in earlier - {VALUE}:
        with at("skill_goes_in"):
            raise Refusal("`skill_goes_in` names one of this roll's `options`.")


def _pools(roll: RollFormulas) -> dict[str, list[_Resolved]]:
    """The pools as they are thrown plainly and, if the file gives them, with `adv` and `dis`."""
    file = roll.file
    plain = _resolved(roll, "dice", roll.pools)
    pools = {"": [*plain.values()]}
    for key, written in ((ADV, file.adv), ("dis", file.dis)) if file.adv or file.dis else ():
        pools[key] = [*(plain | _resolved(roll, key, roll.read_pools(key, written))).values()]
    return pools


def _resolved(roll: RollFormulas, key: str, pools: Mapping[str, Pool]) -> dict[str, _Resolved]:
    found = {}
    for name, pool in pools.items():
        is_from_notation = key == "dice" and name not in roll.file.dice
        with at(*(["roll"] if is_from_notation else [key, name])):
            written = pool.count
            count = (
                roll.read(written) if isinstance(written, str) else roll.resolver.resolved(written)
            )
            count = roll.beforehand(count, pools=list(roll.pools).index(name))
            holes = tuple(roll.beforehand(roll.read(each)) for each in pool.holes)
        found[name] = _Resolved(pool, count, holes)
    return found


def _variant(roll: RollFormulas, scheme: Scheme, pools: list[_Resolved]) -> Variant:
    reads_dice = [
        any(isinstance(each, int) for each in roll.reads.of(pool.count)) for pool in pools
    ]
    return Variant(
        replace(scheme, counts=tuple(each.count for each in pools)),
        tuple((each.pool, tuple(map(reader, each.holes))) for each in pools),
        tuple(
            reader(0 if later else each.count)
            for each, later in zip(pools, reads_dice, strict=True)
        ),
    )
