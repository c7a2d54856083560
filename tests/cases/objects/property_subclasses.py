# Subclasses of property, classmethod and staticmethod, and __init_subclass__ failures.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

class Cached(property):
    def __get__(self, o, c=None):
        return self if o is None else ("cached", super().__get__(o, c))
class A:
    @Cached
    def p(self): return 1
    @p.setter
    def p(self, v): print("set", v)
    q = property(fget=lambda s: 2, doc="given")
class B(A):
    @A.q.getter
    def q(self): return super().q + 1
    @property
    def p(self): return A.p.fget(self)
    @p.setter
    def p(self, v): super(B, B).p.__set__(self, v + 1)
b = B()
b.p = 1
print(A().p, type(A.p).__name__, b.p, b.q, B.q.__doc__, A.p.fdel)
t("fget is read-only", setattr, A.q, "fget", None)
t("empty", property().__get__, 1)
def f(*a): return a
class Tagged(classmethod): pass
class C:
    c, s, n = Tagged(f), staticmethod(f), classmethod(len)
print(C.c(1), C().s(1), C.__dict__["c"].__func__ is f, C.__dict__["s"].__wrapped__ is f, C.__dict__["s"].__name__)
t("builtin as classmethod", C.n)
t("no argument", staticmethod)
class Picky:
    def __init_subclass__(cls, need): cls.need = need
t("missing keyword", type, "K", (Picky,), {})
class D(Picky, need=3): pass
print(D.need, hasattr(Picky, "need"))
