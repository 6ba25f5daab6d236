from bot.dice.memo import Memo


def test_a_memo_keeps_no_more_than_its_bytes():
    memo = Memo(lambda size: "x" * size, lambda _, text: (len(text), ()), most_bytes=100_000)
    for size in range(1_000, 200_000, 999):
        assert len(memo[size]) == size
        assert sum(map(len, memo.values())) <= 100_000
    assert memo[5_000] is memo[5_000]


def test_a_part_that_keys_share_is_counted_once_and_one_of_their_own_each_time():
    def filled(part_of):
        memo = Memo(len, lambda key, _: (0, key[1:]), most_bytes=100_000)
        for number in range(100):
            memo[number, part_of(number)]
        return len(memo)

    common = "x" * 5_000
    assert filled(lambda _: common) == 100
    assert filled(lambda number: common + str(number)) <= 11
