# Ranges of any size, and slice objects.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

big = 10 ** 20
for r in (range(5), range(5, 0), range(10, -10, -7), range(True, 3), range(big, big + 5, 2), range(-big, big, big),
          range(2 ** 63 - 2, 2 ** 63 + 1), range(2 ** 31 - 1, -2 ** 31 - 1, -2 ** 31)):
    print(r, list(r), list(reversed(r)), len(r), bool(r), r[::-2], r[1:-1], r.start, r.stop, r.step)
r = range(0, big, 3)
print(r[big // 10], r[-2], r[big // 10:][:2], r[::big], bool(r), next(reversed(r)), 3 * 10 ** 19 in r, -3 in r)
print(2.0 in range(3), "a" in range(3), True in range(2), 4 in range(5, 0, -2), 5 in range(5, 0, -2))
print(range(0, 3, 5) == range(1), range(0, 4, 2) == range(0, 3, 2), range(2) == [0, 1], {range(1): 1}[range(0, 1, 9)])
t("index", lambda: range(3)[3])
t("huge index", lambda: range(3)[-big])
t("float index", lambda: range(3)[1.0])
t("float", range, 1.0)
t("none", range)
t("keyword", range, stop=1)
t("order", lambda: range(1) < range(2))
t("add", lambda: range(1) + range(2))
it = iter(range(3))
print(type(it).__name__, next(it), list(it), list(it))
s = slice(1, "a")
print(s, slice(3), s.start, s.stop, s.step, s == slice(1, "a", None), slice(1) < slice(2), s == (1, "a", None))
print({slice(1, 2): "key"}[slice(1, 2)])
t("no arguments", slice)
t("read-only", setattr, s, "start", 0)
t("unhashable part", hash, slice([]))
