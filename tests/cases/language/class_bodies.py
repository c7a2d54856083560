# A class body is a scope that functions inside it do not see.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

x = y = "global"
def make():
    x = y = z = "enclosing"
    class K:
        nonlocal z
        before = x, y, z
        x = "class"
        after = x
        def m(self, d=x): return x, d
        del x
        global made
        made = "from body"
        z = "changed"
        for i in range(2):
            pass
        if i:
            class Inner:
                def f(self): pass
    return K, z
K, z = make()
print(K.before, K.after, K().m(), made, z, K.i, hasattr(K, "x"), hasattr(K, "made"), K.Inner.f.__qualname__)
def sees_itself():
    class A:
        me = A
t("not yet bound", sees_itself)
class Names:
    "doc"
    here = __qualname__, __module__, __doc__
    def helper(): return 1
    v = helper()
    def m(self): return helper()
print(Names.here, Names.v)
t("method", Names().m)
try:
    class Names:
        raise KeyError
except KeyError:
    print(Names.v)
bases, options = (Names,), {"metaclass": type}
class Starred(*bases, **options): pass
class Empty(): x = 1; y = x + 1
print(Starred.__bases__, Empty.y)
