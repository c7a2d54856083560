# The most derived metaclass wins, and unrelated ones conflict.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

class M(type): pass
class N(type): pass
class MN(M, N): pass
class A(metaclass=M): pass
class B(metaclass=N): pass
def make(*bases, **kw):
    class K(*bases, **kw): pass
    return type(K).__name__

t("inherited", make, A)
t("conflict", make, A, B)
t("resolved", make, A, B, metaclass=MN)
t("weaker given", make, A, metaclass=type)
t("unrelated given", make, A, metaclass=N)
t("later base wins", make, A, MN("C", (), {}))
t("too late", make, A, B, MN("C", (), {}))
t("by type()", lambda: type(type("K", (A,), {})).__name__)
t("function", make, A, B, metaclass=lambda n, b, d, **k: (n, len(b), k), x=1)
t("not callable", make, metaclass=5)
t("instance as base", make, 5)
class Odd(type):
    def __new__(m, n, b, d): return n
    def __init__(*a): print("not called")
class S(metaclass=Odd): pass
print(S)
class Loud(M):
    def __new__(m, n, b, d):
        print("Loud.new", m.__name__, n)
        return super().__new__(m, n, b, d)
L = Loud("L", (), {})
print(type(type.__new__(M, "X", (L,), {})).__name__)
t("one argument", M, 1)
t("new on non-type", type.__new__, int, "X", (), {})
