# with calls __exit__ on every way out.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

class Guard:
    def __init__(self, n, swallow=False): self.n, self.swallow = n, swallow
    def __enter__(self):
        print("  enter", self.n)
        return self.n
    def __exit__(self, kind, value, tb):
        print("  exit", self.n, kind and kind.__name__, isinstance(value, kind or ()), tb is None)
        if self.swallow == "raise":
            raise IndexError("exit")
        return self.swallow

with Guard(1) as a, Guard((2, 3)) as (b, c), Guard(4):
    print(a, b, c)
with (Guard(5) as a, Guard(6, [1]) as b):
    raise KeyError("k")
def leaves():
    for i in range(3):
        with Guard(i, True):
            if i == 0:
                continue
            break
    with Guard("return"):
        return i
t("leaves", leaves)
def use(manager):
    with Guard("outer"), manager as (p, q):
        return p
t("not a manager", use, 5)
t("no exit", use, type("K", (), {"__enter__": lambda s: print("never")})())
t("enter raises", use, type("K", (Guard,), {"__enter__": lambda s: {}[0]})(0))
t("exit raises", use, Guard("ab", "raise"))
try:
    with Guard(7, "raise"):
        raise KeyError("body")
except IndexError as e:
    print(repr(e.__context__))
g = Guard(8)
g.__exit__ = lambda *a: print("never")
with g as g.target:
    print(g.target)
