# Hooks that change the class or the instance in the middle of a lookup.
import gc

def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

class A: pass
class Dies:
    def __del__(self): print("  del sees", getattr(A, "x", None), getattr(a, "x", None))
a = A()
A.x = Dies()
a.x
A.x = "new"
a.x = Dies()
a.x = "own"
a.x = Dies()
del a.x
class S:
    __slots__ = ("x",)
a = S()
a.x = Dies()
a.x = "slot"
class Other:
    def __getattr__(self, n): return "other " + n
    def __add__(self, o): return "other add"
class Turns:
    @property
    def p(self):
        self.__class__ = Other
        return 1
    def __iadd__(self, o):
        self.__class__ = Other
        return NotImplemented
o = Turns()
print(o.p, o.p)
o = Turns()
o += 1
print(o)
class Once:
    def __call__(self):
        del Once.__call__
        gc.collect()
        return "called"
o = Once()
t("first", o)
t("second", o)
class Name(str):
    def __hash__(self): return str.__hash__(self)
o = A()
setattr(o, Name("n"), 1)
print(o.n, getattr(o, Name("n")))
class Loops:
    def __getattr__(self, n): return self.again
    def __repr__(self): return repr(self)
    def __eq__(self, o): return self == o
    def __hash__(self): return hash((self,))
for label, fn in [("getattr", lambda o: o.x), ("repr", repr), ("eq", lambda o: o == 1), ("hash", hash)]:
    t(label, fn, Loops())
xs, ys = [], []
xs.append(xs)
ys.append(ys)
t("endless equality", lambda: xs == ys)
