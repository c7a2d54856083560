# Dicts keep insertion order through deletion and growth; their views are live.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

d = {}
for i in range(200):
    d[i * 37 % 101] = i
    if i % 3 == 0:
        d.pop(i * 11 % 101, None)
print(len(d), list(d)[:8], list(reversed(d.items()))[:3], sum(d.values()))
d = {"a": 1, "b": 2, "c": 3, "a": 4}
del d["b"]
d["b"] = 5
ks, vs, its = d.keys(), d.values(), d.items()
d["z"] = []
print(d, ks, vs, its, list(reversed(vs)), type(its).__name__)
print("z" in ks, [] in vs, ("z", []) in its, ["z", []] in its, ("z",) in its, bool({}.keys()), len(its))
d = {}
d[1] = d.values()
print(d)
t("unhashable", lambda: {[]: 1})
t("unhashable lookup", {}.get, [])
t("unhashable view", hash, ks)
t("pop missing", {}.pop, 1)
t("order", lambda: {} < {})
t("or list", lambda: {} | [])
t("pair of one", dict, [(1,)])
t("not a pair", dict, [1])
t("keyword", {}.get, key=1)
try:
    {}[1, 2]
except KeyError as e:
    print(e.args)
nan = float("nan")
print({nan: 1}[nan], {0: "a", -0.0: "b", False: "c"}, {-1: 1, -2: 2}, {(1, "a"): 1}[1, "a"], {b"a": 1, "a": 2})
print({1: nan} == {1: nan}, {1: 2} != {1: 3}, {1: 2} == {2: 2}, dict(["ab", (1, 2)], c=3), dict(self=1))
