"""Each shipped game's rule written again in icepool, as a die whose faces are its degrees.

It is the reference for the tests, and the peer in the benchmark. Every die is made anew, since
icepool keeps its standard dice and what it has worked out from them.
"""

from itertools import starmap

import icepool
from icepool import Die, Vector
from icepool.evaluator import SumEvaluator

# Explosions are followed until what is left is about 1e-12.
_DEPTH = {4: 20, 6: 15, 8: 13, 10: 12, 12: 11}


def d(sides):
    return Die(range(1, sides + 1))


def kept(count, sides, keep, adv):
    """With `adv` of 1 or -1, the best or worst `keep` of `count`; with 0, just `keep` dice."""
    if not adv:
        return keep @ d(sides)
    pool = d(sides).pool(count)
    return SumEvaluator().evaluate(pool.highest(keep) if adv > 0 else pool.lowest(keep))


def tallies(count, die, *readings):
    """How many of the dice pass each test, together."""
    one = die.map(lambda face: Vector(int(reading(face)) for reading in readings))
    return count @ one if count > 0 else Die([Vector(0 for _ in readings)])


def passed(holds):
    return "success" if holds else "failure"


def dnd(bonus, target, adv=0):
    return kept(2, 20, 1, adv).map(lambda die: passed(die + bonus >= target))


def dnd_attack(bonus, target, crit=20, adv=0):
    def degree(die):
        if die >= crit or die == 1:
            return "critical miss" if die == 1 else "critical hit"
        return "hit" if die + bonus >= target else "miss"

    return kept(2, 20, 1, adv).map(degree)


def pf2(bonus, target, adv=0):
    def degree(die):
        over = die + bonus - target
        step = 3 if over >= 10 else 2 if over >= 0 else 0 if over <= -10 else 1
        step = min(3, step + 1) if die == 20 else max(0, step - 1) if die == 1 else step
        return ("critical failure", "failure", "success", "critical success")[step]

    return kept(2, 20, 1, adv).map(degree)


def coc(skill, bonus=0):
    def result(units):
        one = Die([10 * tens + units or 100 for tens in range(10)])
        return one.lowest(1 + bonus) if bonus >= 0 else one.highest(1 - bonus)

    def degree(roll):
        if roll == 1:
            return "critical"
        if roll >= (96 if skill < 50 else 100):
            return "fumble"
        if roll > skill:
            return "failure"
        return "extreme" if roll <= skill // 5 else "hard" if roll <= skill // 2 else "regular"

    return Die(range(10)).map(result).map(degree)


def rq(skill, adv=0):
    def degree(roll):
        if roll <= max(1, (skill + 10) // 20):
            return "critical"
        if roll > 100 - max(1, (110 - skill) // 20):
            return "fumble"
        if roll > max(5, min(skill, 95)):
            return "failure"
        return "special" if roll <= (2 * skill + 5) // 10 else "success"

    return kept(2, 100, 1, -adv).map(degree)


def gurps(skill):
    def degree(roll):
        if roll <= 4 or (roll == 5 and skill >= 15) or (roll == 6 and skill >= 16):
            return "critical success"
        if roll == 18 or (roll == 17 and skill < 16) or roll >= skill + 10:
            return "critical failure"
        return passed(roll <= min(skill, 16))

    return (3 @ d(6)).map(degree)


def pbta(bonus, adv=0):
    return (kept(3, 6, 2, adv) + bonus).map(
        lambda total: "strong hit" if total >= 10 else "weak hit" if total >= 7 else "miss"
    )


def blades(dice):
    def degree(best):
        return "success" if best == 6 else "partial" if best >= 4 else "failure"

    if dice <= 0:
        return d(6).lowest(2).map(degree)
    return tallies(dice, d(6), lambda face: face == 6, lambda face: face >= 4).map(
        lambda sixes, highs: "critical" if sixes > 1 else degree(6 if sixes else 4 if highs else 1)
    )


def fate(bonus, target):
    return (4 @ Die([-1, 0, 1]) + (bonus - target)).map(
        lambda over: "success with style" if over >= 3 else passed(over > 0) if over else "tie"
    )


def savage(sides, bonus=0, target=4, extra=False):
    def degree(best):
        over = best + bonus - target
        if best == 1 and not extra:
            return "critical failure"
        return "raise" if over >= 4 else passed(over >= 0)

    trait = d(sides).explode(depth=_DEPTH[sides])
    return (trait if extra else icepool.highest(trait, d(6).explode(depth=_DEPTH[6]))).map(degree)


def v5(dice, hunger, target):
    def degree(plain, hungry):
        tens = plain[1] + hungry[1]
        total = plain[0] + hungry[0] + tens // 2 * 2
        if total >= target:
            return "success" if tens < 2 else "messy critical" if hungry[1] else "critical"
        return "bestial failure" if hungry[2] else "failure" if total else "total failure"

    hunger = min(dice, hunger)
    hit, ten, one = (lambda face: face >= 6), (lambda face: face == 10), (lambda face: face == 1)
    pools = tallies(dice - hunger, d(10), hit, ten), tallies(hunger, d(10), hit, ten, one)
    return icepool.map(degree, *pools, star=False)


def wod(dice, difficulty=6, target=1):
    return tallies(dice, d(10), lambda face: face >= difficulty, lambda face: face == 1).map(
        lambda hits, ones: "botch" if ones and not hits else passed(hits - ones >= target)
    )


def cod(dice, again=10):
    if dice <= 0:
        return d(10).map(lambda face: "dramatic failure" if face == 1 else passed(face == 10))
    # Past five successes nothing changes, so five explosions of one die are enough.
    one = Die(
        [1 + icepool.Again if n >= again else int(n >= 8) for n in range(1, 11)], again_depth=5
    )
    return (dice @ one).map(lambda hits: "exceptional success" if hits >= 5 else passed(hits))


def sr(dice, limit=0, target=1):
    def degree(hits, ones):
        if 2 * ones > dice:
            return "glitch" if hits else "critical glitch"
        return passed(min(hits, limit or hits) >= target)

    return tallies(dice, d(6), lambda face: face >= 5, lambda face: face == 1).map(degree)


def yze(base, skill=0, gear=0, target=1):
    sixes = (base + skill + gear) @ d(6).map(lambda face: int(face == 6))
    return sixes.map(lambda count: passed(count >= target))


def cpr(bonus, target):
    die = d(10).map({10: 10 + d(10), 1: 1 - d(10)})
    return die.map(lambda roll: passed(roll + bonus > target))


def ironsworn(bonus, progress=False):
    def degree(score, one, other):
        return ("miss", "weak hit", "strong hit")[(min(10, score) > one) + (min(10, score) > other)]

    return icepool.map(degree, Die([bonus]) if progress else d(6) + bonus, d(10), d(10))


def daggerheart(bonus, target, adv=0):
    def degree(hope, fear, more):
        if hope == fear:
            return "critical success"
        verdict = passed(hope + fear + more + bonus >= target)
        return f"{verdict} with {'hope' if hope > fear else 'fear'}"

    return icepool.map(degree, d(12), d(12), d(6) * adv)


# A triumph is written as the success that it counts as, and a despair as a failure.
_GENESYS = {
    "ability": "- S S SS A A SA AA",
    "proficiency": "- S S SS SS A SA SA SA AA AA S",
    "boost": "- - S SA AA A",
    "difficulty": "- F FF T T T TT FT",
    "challenge": "- F F FF FF T T FT FT TT TT F",
    "setback": "- - F F T T",
}


def genesys(**counts):
    def pool(kind, count):
        faces = [[face.count(sign) for sign in "SFAT"] for face in _GENESYS[kind].split()]
        return count @ Die([Vector((s - f, a - t)) for s, f, a, t in faces])

    def degree(net, edge):
        return passed(net > 0) + (" with advantage" if edge > 0 else " with threat" * (edge < 0))

    first, *rest = starmap(pool, counts.items())
    return sum(rest, first).map(degree)
