# List comprehensions have their own variables.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

x = "kept"
print([x for x in range(3)], x, [x for x in x], [(a, b) for a in range(3) if a for b in range(a) if a + b != 2 if True])
print([[r * c for c in range(r)] for r in range(4)], [a + b for a, (b,) in [(1, [2])]])
t("not leaked", lambda: a)
def f(v):
    ys = [v for v in v]
    gs = [lambda: (v, w) for w in ys]
    return v, ys, gs[0]()
print(f("ab"))
def restores():
    i = "before"
    try:
        [1 // i for i in (1, 0)]
    except ZeroDivisionError:
        return i
print(restores())
def global_elsewhere():
    return [x for x in (1,)], x
print(global_elsewhere())
def fresh():
    return [[lambda: j for j in range(i + 1)][0] for i in range(3)]
print([g() for g in fresh()])
class K:
    x = "class"
    items = [1, 2]
    seen = [(x, i) for i in items]
    try:
        [j for i in items for j in items]
    except NameError as e:
        failed = type(e).__name__
print(K.seen, K.failed, hasattr(K, "i"))
d = {}
print([0 for d["k"] in "ab"], d, [v if v else "zero" for v in (0, 1)])
t("not iterable", lambda: [v for v in 5])
t("used early", lambda: [1 for a in (1,) for b in b])
