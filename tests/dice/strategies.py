"""Rolls for property tests: well-formed ones, and soups of the notation's pieces."""

from hypothesis import strategies as st

MODIFIERS = "kh1 kl2 dl1 dh1 ! !! !p !>=4 r1 ro<=2 min2 max3 count>=3 count<2f4".split()
PIECES = [
    *"d 2d6 d10 d20 4d12 dF d% 0 1 7 99 1.5 + - * / ( ) { } , ; # [ ] x vs dc >= <= < > =".split(),
    *"adv dis stress calm aspect take7 critonly s6 c10 f1 Easy Prof@2 round( max( avg(".split(),
    *'agi melee force climb Lore sneak . " − × ≥ é e k r count'.split(),
    *"d66 w6 t7 ie6 and against fire".split(),
    *MODIFIERS,
    " ",
    " ",
]

dice = st.builds(
    lambda count, sides, modifiers: f"{count}d{sides}{' '.join(modifiers)}",
    st.integers(1, 5),
    st.sampled_from(["4", "6", "10", "%"]),
    st.lists(st.sampled_from(MODIFIERS), max_size=2, unique=True),
)
expressions = st.recursive(
    dice | st.sampled_from(["1", "3", "12", "0.5", "2.25", "4dF", "d6[fire]", "(d4)d6"]),
    lambda inner: st.one_of(
        st.builds(
            "{} {} {}".format, inner, st.sampled_from(["+", "-", "*", "/", "+-", "*-"]), inner
        ),
        st.builds("{}({})".format, st.sampled_from(["", "-", "round", "ceil", "abs"]), inner),
        st.builds("{}({}, {})".format, st.sampled_from(["min", "max", "avg"]), inner, inner),
        st.builds("{{{}, {}}}kh1".format, inner, inner),
    ),
    max_leaves=5,
)
bonus = st.sampled_from(["", "+1", "-2", "+2+1", "+avg(4, 5)"])
twice = st.sampled_from(["", "", " adv", " dis"])
targets = st.sampled_from(["", " vs 9", " vs <=12", " vs >3", " vs 2d6+1", " vs >=d8", " DC 7/2"])
rolls = st.one_of(
    st.tuples(expressions, targets, twice),
    st.tuples(
        st.sampled_from(["2d6", "take7"]), bonus, st.sampled_from([" vs Prof", " vs easy@2"])
    ),
    st.tuples(st.sampled_from(["stress d10", "calm 3", "stress 7"]), bonus, targets, twice),
    st.tuples(
        st.sampled_from(["4d12 s6 c10", "aspect 3", "2d12s8"]),
        bonus,
        st.sampled_from(["", " critonly"]),
        st.sampled_from(["", " vs 2", " vs aspect 2", " vs aspect 5 critonly"]),
    ),
).map("".join)
soup = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
