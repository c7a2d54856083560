# Special methods are looked up on the type, and may come and go.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

class A: pass
class B(A): pass
class C(B):
    def __len__(self): return 1
b, c = B(), C()
uses = {"len": len, "neg": lambda o: -o, "add": lambda o: o + 1, "radd": lambda o: 1 + o, "getitem": lambda o: o[0],
        "contains": lambda o: 0 in o, "call": lambda o: o(), "lt": lambda o: o < 1, "index": hex, "int": int,
        "next": next, "abs": abs, "reversed": reversed}
for name, use in uses.items():
    special = "__" + name + "__"
    setattr(b, special, lambda *a: 9)
    t(name + " on instance", use, b)
    setattr(A, special, lambda *a: 7)
    t(name + " on base", lambda: (use(b), use(c)))
    delattr(A, special)
    t(name + " removed", use, b)
A.__repr__ = staticmethod(lambda: "static")
A.__str__ = classmethod(lambda cls: cls.__name__)
A.__bool__ = property(lambda s: lambda: False)
print([b], c, bool(c))
A.__init__ = lambda s, v: print("init", v)
C(1)
A.__new__ = lambda cls, v: v
print(C(2))
class I(int): pass
class L(list): pass
I.__add__ = lambda s, o: "added"
L.__getitem__ = lambda s, i: "item"
L.__iter__ = lambda s: iter("it")
print(I(1) + 1, L([1])[0], [v for v in L([1])], list(L([1])), tuple(L([1])))
del I.__add__, L.__getitem__, L.__iter__
print(I(1) + 1, L([1])[0], [v for v in L([1])])
