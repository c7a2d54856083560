# __set_name__ runs over a snapshot of the class dictionary, before __init_subclass__.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

class Named:
    def __set_name__(self, owner, name):
        print("set_name", owner.__name__, name, name in owner.__dict__)
class Base:
    def __init_subclass__(cls): print("init_subclass", cls.__name__)
class A(Base):
    z = Named()
    a = b = Named()
    __p = Named()
    wrapped = staticmethod(Named())
    cls = type("Inner", (), {})
class B(A): pass
A.late = Named()
class Meddles:
    def __set_name__(self, owner, name):
        print("meddles", name)
        owner.added = Named()
        del owner.second
        delattr(owner, name)
class C:
    first = Meddles()
    second = Named()
print(hasattr(C, "first"), hasattr(C, "second"), hasattr(C, "added"))
class Fails:
    def __set_name__(self, owner, name): raise KeyError(name)
t("raises", type, "D", (Base,), {"f": Fails(), "g": Named()})
class Plain: pass
p = Plain()
p.__set_name__ = lambda *a: print("never")
t("on the instance", lambda: type("E", (), {"p": p}).__name__)
t("arity", type, "F", (), {"p": type("W", (), {"__set_name__": lambda s: 0})()})
class Meta(type):
    def __set_name__(cls, owner, name): print("meta", cls.__name__, name)
class G:
    class H(metaclass=Meta): pass
    @property
    def prop(self): pass
print(G.prop.__name__)
