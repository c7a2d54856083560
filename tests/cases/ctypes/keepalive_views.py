# Views, casts and buffers keep their owners alive.
import gc
import weakref
from ctypes import *

class Inner(Structure):
    _fields_ = [("v", c_int * 2)]
class Outer(Structure):
    _fields_ = [("inner", Inner), ("p", POINTER(c_int)), ("s", c_char_p), ("w", c_wchar_p)]
def outlives(label, make, use):
    o = Outer(((1, 2),))
    w = weakref.ref(o)
    held = make(o)
    del o
    gc.collect()
    before = w() is not None, use(held)
    del held
    gc.collect()
    print(label, before, w() is None)
outlives("member", lambda o: o.inner, lambda h: h.v[1])
outlives("nested", lambda o: o.inner.v, lambda h: h[1])
outlives("pointer", pointer, lambda h: h[0].inner.v[0])
outlives("pointer to a member", lambda o: pointer(o.inner), lambda h: h[0].v[0])
outlives("contents", lambda o: pointer(o).contents, lambda h: h.inner.v[0])
outlives("item", lambda o: pointer(o)[0].inner, lambda h: h.v[0])
outlives("byref", byref, lambda h: h._obj.inner.v[0])
outlives("cast", lambda o: cast(pointer(o), POINTER(c_int)), lambda h: h[1])
outlives("from_buffer", Inner.from_buffer, lambda h: h.v[1])
outlives("array in a pointer field", lambda o: Outer(p=o.inner.v), lambda h: h.p[1])
outlives("copy", Inner.from_buffer_copy, lambda h: h.v[1])
table = (c_char_p * 2)()
table[1] = b"ab" + bytes([99])
o = Outer(w="wi" + str(2))
gc.collect()
print(table[:], o.w)
