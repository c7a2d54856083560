# Pointer types: the cache, subclasses and odd targets.
import gc
import weakref
from ctypes import *

def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

P = POINTER(c_int)
Base = P.__base__
class Own(Base):
    _type_ = c_int
class Child(P):
    def first(self): return self[0]
print(Own(c_int(3))[0], POINTER(c_int) is P, Own._type_, Child._type_, sizeof(Child))
print(cast(pointer(c_int(4)), Own)[0])
class Fresh(Structure):
    _fields_ = [("x", c_int)]
class ToFresh(Base):
    _type_ = Fresh
print(POINTER(Fresh) is ToFresh, type(pointer(Fresh())).__name__)
t("abstract", Base)
t("no target", lambda: type(Base)("X", (Base,), {})())
t("python type", POINTER, int)
t("abstract target", POINTER, Structure)
t("two arguments", P, c_int(), c_int())
t("array", lambda: P((c_int * 2)(1, 2))[1])
rows = pointer((c_int * 3)(1, 2, 3))
rows[0][1] = 20
print(rows.contents[:], type(rows).__name__, rows[0]._b_base_ is rows)
s = pointer(c_char_p(b"text"))
s[0] = b"ne" + b"w"
print(s[0], s.contents.value)
class Gone(Structure): pass
w = weakref.ref(POINTER(Gone))
del Gone
gc.collect()
print(w())
