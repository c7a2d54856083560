# Private names in __slots__ are mangled with the class's name.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

def members(cls):
    return [k for k in cls.__dict__ if type(cls.__dict__[k]).__name__ == "member_descriptor"]

class A:
    __slots__ = ("__x", "_y", "__z__", "__w_")
    def put(self, v): self.__x = v
    def get(self): return self.__x
class B(A):
    __slots__ = "__x"
    def mine(self, v):
        self.__x = v
        return self.__x, self.get()
class __Under:
    __slots__ = ("__x",)
class ___:
    __slots__ = ("__x",)
print(members(A), members(B), members(__Under), members(___), A.__slots__)
b = B()
b.put(1)
print(b.mine(2), b._A__x, b._B__x, A._A__x.__name__, A._A__x.__qualname__)
t("unmangled", setattr, b, "__x", 1)
t("by type()", members, type("_K", (), {"__slots__": ["__b", "a"]}))
t("clash", type, "K", (), {"__slots__": ["__b"], "_K__b": 1})
t("no clash", members, type("K", (), {"__slots__": ["__b"], "__b": 1}))
t("qualname", members, type("K", (), {"__slots__": ["__qualname__"], "__qualname__": "Q"}))
t("doc", members, type("K", (), {"__slots__": ["__doc__"]}))
class Outer:
    __v = 1
    def f(self, __a=2):
        def inner(): return self.__v + __a
        return inner(), (lambda **k: k)(__kw=1)
    class __In:
        __u = 3
print(Outer().f(), Outer().f(_Outer__a=5), Outer._Outer__In.__name__, Outer._Outer__In._In__u)
