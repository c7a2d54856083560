# Starred targets and displays, lambdas, and the order in which operands are evaluated.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

a, *b = "xyz"
*c, d = [1]
e, *f, (g, *h) = 1, 2, 3, range(3)
print(a, b, c, d, e, f, g, h, [*b, 0, *"q"], (*b,), {**{1: 2, 3: 4}, 1: 5})
def split(v):
    p, *q, r = v
    return p, q, r
t("too few", split, [1])
t("just enough", split, iter("ab"))
log = []
def v(x):
    log.append(x)
    return x
v(print)(v(1), *v([2]), sep=v("-"), **v({}))
v([0, 1, 2])[v(0):v(2):v(1)]
v(1) if v(0) else v(2)
f"{v(3):{v(4)}}"
print(log[1:])
def swap(x, y):
    x, y = y, x + y
    x = y = x + y
    return x, y
def reads_first(xs):
    xs = [xs, xs]
    xs = xs[0] and xs
    return xs
print(swap(1, 2), reads_first(1), (lambda: lambda x, *, y=2: x + y)()(1), (lambda *a, **k: (a, k))())
def doc(x, y=[1], *, z=2):
    "text"
print(doc.__name__, doc.__doc__, doc.__module__, doc(0))
total = 1 + \
    2
print(total, [
    1,  # a comment
    2,
], "a" if not total else "b")
