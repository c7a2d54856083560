# Sorting is stable, uses only <, and calls the key once per item.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

pairs = [(i * 7919 % 13, i) for i in range(300)]
up = sorted(pairs, key=lambda p: p[0])
down = sorted(pairs, key=lambda p: p[0], reverse=True)
print(up == sorted(pairs), down == sorted(pairs, key=lambda p: (-p[0], p[1])), up[:3], down[:3])
print(sorted([1, 1.0, True, 0, False]), sorted([1, 1.0, True, 0, False], reverse=1), sorted("bAa\xe9"), sorted([2 ** 70, -1.5, 3]))
calls = []
print(sorted([3, 1, 2], key=lambda v: calls.append(v) or -v, reverse=True), calls, sorted([5], key=calls.append), calls)
class Less:
    def __init__(self, v): self.v = v
    def __lt__(self, o):
        return [1] if self.v < o.v else []
class Greater:
    def __init__(self, v): self.v = v
    def __gt__(self, o): return self.v > o.v
print(sorted([2, 3, 1], key=Greater), max([2, 3, 1], key=Greater), min([2, 3, 1], key=Less))
print(max(1, 1.0), min(1.0, 1), max([(1, "a"), (1, "b")], key=lambda p: p[0]), min("ab", key=None))
t("mixed", sorted, [1, "a"])
t("one of anything", sorted, [None])
t("positional key", sorted, [1], abs)
t("positional in sort", [].sort, abs)
t("unknown keyword", [].sort, cmp=1)
t("key none", sorted, [2, 1], key=None)
t("key not callable", sorted, [1], key=1)
