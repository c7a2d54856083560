# Assigning __class__ needs a matching layout.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

def k(name, bases=(), **ns):
    return type(name, bases, ns)
def become(o, cls):
    o.__class__ = cls
    return type(o).__name__

A, B = k("A", f=lambda s: "a"), k("B", f=lambda s: "b", __len__=lambda s: 3)
o = A()
o.x = 1
print(o.f(), become(o, B), o.f(), len(o), o.x, isinstance(o, A))
XY, YX, XZ = k("XY", __slots__=("x", "y")), k("YX", __slots__=("y", "x")), k("XZ", __slots__=("x", "z"))
s = XY()
s.x, s.y = 1, 2
print(become(s, YX), s.x, s.y)
for label, cls in [("other names", XZ), ("dict", A), ("object", object), ("int", int), ("value", 5),
                   ("empty child", k("C", (XY,), __slots__=())), ("wider child", k("W", (XY,), __slots__=("w",)))]:
    t(label, become, XY(), cls)
t("from object", become, object(), k("E", __slots__=()))
t("from int", become, 1, bool)
t("lists", become, k("L1", (list,))([1]), k("L2", (list,)))
t("list to dict", become, k("L1", (list,))(), k("D", (dict,)))
t("to builtin", become, k("L1", (list,), __slots__=())(), list)
t("ints", become, k("I1", (int,))(5), k("I2", (int,)))
t("delete", delattr, o, "__class__")
M1, M2 = k("M1", (type,)), k("M2", (type,), hello=lambda c: c.__name__)
C = M1("C", (), {})
print(become(C, M2), C.hello())
t("plain class", become, A, M1)
class Liar:
    __class__ = property(lambda s: int)
print(isinstance(Liar(), int), isinstance(Liar(), Liar), type(Liar()).__name__)
o = A()
o.__class__ = k("Dies", __del__=lambda s: print("del as", type(s).__name__))
del o
