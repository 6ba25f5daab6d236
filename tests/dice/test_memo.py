from bot.dice.memo import Memo


def test_a_memo_keeps_no_more_than_its_bytes():
    memo = Memo(lambda size: "x" * size, lambda _, text: len(text), most_bytes=100_000)
    for size in range(1_000, 200_000, 999):
        assert len(memo[size]) == size
        assert sum(map(len, memo.values())) <= 100_000
    assert memo[5_000] is memo[5_000]
