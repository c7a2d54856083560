# Pair loops, slices, forwarded calls and chained comparisons, with plain values and with others.
def attempt(function, *args):
    try:
        print(function(*args))
    except (TypeError, ValueError, RuntimeError, KeyError) as error:
        print(type(error).__name__)


def pairs(items):
    out = []
    for x, y in items:
        out.append((y, x))
    return out


def same(items):
    for x, x in items:
        pass
    return x


def into(items):
    box = [0, 0]
    for box[0], (box[1], z) in items:
        pass
    return box, z


def grows(d):
    for k, v in d.items():
        d[k + 1] = v


for items in (
    enumerate("ab", 2**63 - 1), zip("abc", [1, 2]), zip("a", "b", "c"), zip("ab", "c", strict=True), {1: 2}.items(),
    {(1, 2): 3}, [(1, 2), [3, 4], "ab"], [(1, 2), (3,)], range(2), (),
):
    attempt(pairs, items)
print(same(enumerate("ab")), into(enumerate([(1, 2), (3, 4)])))
attempt(grows, {1: 1})
rest = iter([1, 2, 3])
print(pairs(zip(rest, "a")), list(rest))


class Index:
    def __index__(self):
        return 1


class Echo(list):
    def __getitem__(self, key):
        return type(key).__name__, key.stop


def part(sequence, a, b):
    return sequence[a:b], sequence[b::-1], sequence[:]


def assign(sequence, a, b, items):
    sequence[a:b] = items
    sequence[a:b] += items
    return sequence


for sequence in ([1, 2, 3], (1, 2, 3), "abc", b"abc", range(3), Echo(), {}, 1):
    attempt(part, sequence, Index(), 2)
attempt(part, [1], "a", 2)
for sequence, items in (([1, 2, 3], "ab"), ([1, 2, 3], 1), (bytearray(b"abc"), b"x"), ((1, 2), ())):
    attempt(assign, sequence, 1, 2, items)
