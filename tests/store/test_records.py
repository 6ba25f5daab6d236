from msgspec.structs import replace

from bot.dice.rolling.roller import Roller
from bot.store.records import Record, decode, encode
from tests.shipped import plan_plain


def record_of(checks):
    return Record(1, 1, 1, 1, 0, "Raven", tuple(map(Roller().roll, checks)))


def test_ordinary_rolls_come_back_as_they_were():
    record = record_of(plan_plain("3x 4d6kh3 # stats; d20 vs d20; 2x d8"))
    assert decode(encode(record)) == record


def test_rolls_that_read_hundreds_of_sheets_fit_and_still_name_them_all():
    checks = [
        replace(check, left=replace(check.left, sheets=tuple(range(70_000 + n, 70_400 + n))))
        for n, check in enumerate(plan_plain("100x d6"))
    ]
    record = record_of(checks)
    data = encode(record)
    assert len(data) < 100_000
    for before, after in zip(record.results, decode(data).results, strict=True):
        assert after.total == before.total
        assert after.check.left.sheets[0] == before.check.left.sheets[0]
        assert set(after.check.left.sheets) >= set(before.check.left.sheets)
