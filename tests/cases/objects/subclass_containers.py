# Subclasses of list, dict and bytearray, and which overrides the built-ins honour.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

class L(list):
    def __init__(self, *items):
        super().__init__(items)
        self.tag = "tag"
    def __getitem__(self, i): return ("got", super().__getitem__(i))
    def append(self, v): super().append(v * 2)
xs = L(3, 1)
xs.append(2)
xs.extend([5])
print(xs, xs[0], xs[1:], xs.pop(), list(xs), xs == [3, 1, 4], vars(xs), list(reversed(xs)))
print([type(v).__name__ for v in (xs + xs, xs * 2, xs.copy(), sorted(xs), [] + xs)])
xs += [0]
xs *= 1
print(type(xs).__name__, list.__init__(xs, "ab"), xs, list.__new__(L, 1, 2))
class D(dict):
    def __missing__(self, k): return k * 2
    def __setitem__(self, k, v): super().__setitem__(k, ("set", v))
d = D({1: 1}, a=2)
d[2] = 2
d.update({3: 3})
d.setdefault(4, 4)
print(d, d[21], d.get(21), 21 in d, type(d | {}).__name__, type({} | d).__name__)
class Hides(dict):
    def __getitem__(self, k): return "hidden"
class Walks(Hides):
    def __iter__(self): return iter(["w"])
    def keys(self): return ["k"]
print(dict(Hides(a=1)), dict(Walks(a=1)), (lambda **k: k)(**Hides(a=1)), list(Hides(a=1).values()))
class B(bytearray): pass
b = B(b"ab")
b += b"c"
print(b, type(b[:1]).__name__, type(b + b).__name__, bytes(b))
t("hash", hash, xs)
t("list keyword", list, sequence=[])
t("dict arity", dict, {}, {})
