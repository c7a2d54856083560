# Members of a union overlap.
from ctypes import *

def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

class Halves(Structure):
    _fields_ = [("lo", c_uint16), ("hi", c_uint16)]
class U(Union):
    _fields_ = [("i", c_uint32), ("f", c_float), ("h", Halves), ("b", c_ubyte * 5), ("s", c_char * 3)]
u = U(f=1.5)
print(sizeof(U), alignment(U), [getattr(U, f[0]).offset for f in U._fields_], hex(u.i), hex(u.h.hi), u.b[:])
u.h.lo = 0x4241
print(u.s, u.f, bytes(U(1, 2.0)).hex())
t("too many", U, 1, 2.0, (), (), b"", 6)
t("duplicate", U, 1, i=1)
class Bits(Union):
    _fields_ = [("a", c_uint16, 3), ("b", c_uint16, 11), ("c", c_int8, 2)]
v = Bits(b=0x406)
print(sizeof(Bits), bytes(v).hex(), v.a, v.c, Bits.b.bit_offset)
class Wider(U):
    _fields_ = [("d", c_double * 2)]
print(sizeof(Wider), Wider.d.offset, Wider(7).i, type(U).__name__, issubclass(U, Structure))
class Nothing(Union):
    _fields_ = []
print(sizeof(Nothing), alignment(Nothing))
class Tagged(Structure):
    _fields_ = [("tag", c_char), ("u", U), ("end", c_char)]
print(sizeof(Tagged), Tagged.u.offset, Tagged(b"t", (5,)).u.h.lo)
