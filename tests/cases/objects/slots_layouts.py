# Which bases can be combined, and which one is the layout's base.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

def k(name, bases=(), slots=None):
    return type(name, bases, {} if slots is None else {"__slots__": slots})
def best(*bases):
    return k("K", bases).__base__.__name__

A, B, E, P = k("A", (), ("a",)), k("B", (), ("a",)), k("E", (), ()), k("P")
A1, A2, A0 = k("A1", (A,), ("b",)), k("A2", (A,), ("c",)), k("A0", (A,), ())
D, W = k("D", (), ("__dict__",)), k("W", (), ("__weakref__",))
for bases in [(A, B), (E, A), (P, A), (A, P), (A1, A2), (A0, A1), (D, W), (W, A), (D, A), (E, P), (A, list), (E, list),
              (P, int), (list, dict), (int, str), (int, float), (tuple, list), (P, Exception), (A, Exception),
              (KeyError, ValueError), (dict, Exception), (type, P), (bytes, bytearray)]:
    t([b.__name__ for b in bases], best, *bases)
for base in (int, tuple, bytes, str, float, list, dict, bytearray, Exception, type, property):
    t(base.__name__ + " empty", lambda: k("K", (base,), ()).__name__)
    t(base.__name__ + " slot", lambda: k("K", (base,), ("x",)).__name__)
for base, arg in ((str, "text"), (float, 1.5), (list, [1]), (dict, {1: 2}), (bytearray, b"b")):
    o = k("K", (base,), ("x", "y"))(arg)
    o.x, o.y = 1, 2
    print(o == arg, o.x, o.y, hasattr(o, "__dict__"))
o = k("K", (A0, A1, P), ("z",))()
o.a, o.b, o.z, o.free = 1, 2, 3, 4
print(o.a, o.b, o.z, vars(o))
print(A1.__basicsize__ > A.__basicsize__ > E.__basicsize__ == object.__basicsize__, A0.__basicsize__ == A.__basicsize__)
print(A.__itemsize__, tuple.__itemsize__ > 0, int.__itemsize__ > 0, list.__itemsize__)
