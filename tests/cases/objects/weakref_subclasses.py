# Weak references as keys, as base classes, and to many kinds of object.
import gc
import weakref

def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

class K:
    def m(self): pass
class Keyed(weakref.ref):
    def __new__(cls, o, callback, key): return super().__new__(cls, o, callback)
    def __init__(self, o, callback, key):
        super().__init__(o, callback)
        self.key = key
table = {}
objects = [K(), K(), K()]
for i in range(3):
    table[i] = Keyed(objects[i], lambda r: print("drop", table.pop(r.key).key), i)
del objects[1]
print(list(table), table[0]() is objects[0], table[0] == weakref.ref(objects[0]), table[0] is weakref.ref(objects[0]))
objects.clear()
o = K()
by_ref = {weakref.ref(o): 1}
print(by_ref[weakref.ref(o, len)], weakref.ref(o) != weakref.ref(K), weakref.ref(o, None) is weakref.ref(o))
del o
print([r() for r in by_ref], K().__weakref__)
for base in (list, dict, str, float, int, tuple, Exception):
    o = type("Sub", (base,), {})()
    t(base.__name__, lambda: weakref.ref(o)() is o)
o = K()
bound = o.m
r = weakref.ref(bound)
print(r() is bound, weakref.ref(o.m)())
t("call with argument", r, 1)
t("order", lambda: r < r)
t("no referent", weakref.ref)
t("ref to ref", weakref.ref, r)
t("set __weakref__", setattr, o, "__weakref__", 1)
r = weakref.ref(type("Gone", (), {}), lambda r: print("class gone"))
gc.collect()
print(r())
