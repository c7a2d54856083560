# dir, vars and the attributes that every class has.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

def public(names):
    return [n for n in names if n[:2] != "__"]

class A:
    "doc"
    z = 1
    def m(self): pass
class B(A):
    __slots__ = ("s",)
    z = 2
b = B()
b.own = b.Z = 1
print(public(dir(b)), public(dir(B)), public(vars(B)), vars(b), dir(b) == sorted(dir(b)), dir(b).count("z"))
print([n in dir(b) for n in ("__class__", "__dict__", "__init__", "__doc__", "__name__", "__mro__")])
print(A.__doc__, B.__doc__, b.__module__, vars(b) is b.__dict__, "append" in dir([]), "from_bytes" in dir(int))
vars(b)["added"] = 2
vars(b)[5] = "not a name"
print(b.added, b.__dict__.pop(5), list(vars(b)))
del b.own
b.own = 3
print(list(vars(b)))
class Own:
    def __init__(self, v): self.v = v
    def __dir__(self): return self.v
t("custom", dir, Own(("b", "a", "a")))
t("not iterable", dir, Own(5))
t("unsortable", dir, Own([1, "a"]))
t("object's", lambda: public(sorted(object.__dir__(Own(1)))))
for v in (1, [], object()):
    t(type(v).__name__, vars, v)
class Fake:
    __dict__ = property(lambda s: {"fake": 1})
print(vars(Fake()), public(dir(Fake())))
setattr(b, "not a name", 1)
print(getattr(b, "not a name"), hasattr(b, ""), delattr(b, "not a name"))
t("delete twice", delattr, b, "not a name")
t("hasattr name", hasattr, b, None)
A.__doc__ = "new"
print(A.__doc__, A().__doc__)
