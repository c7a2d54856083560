# A subclass adds its fields after those of its base.
from ctypes import *

def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

class A(Structure):
    _fields_ = [("a", c_int), ("b", c_char)]
    def total(self): return self.a
class B(A):
    _fields_ = [("c", c_char), ("d", c_short, 4)]
class C(B): pass
class D(C):
    _fields_ = [("a", c_short)]
print([(sizeof(k), alignment(k)) for k in (A, B, C, D)], B.c.offset, B.d.offset, B.d.bit_offset, D.a.offset)
print(B.a is A.a, C._fields_ is B._fields_, len(B._fields_), "a" in B.__dict__, hasattr(A, "c"))
b = C(1, b"b", b"c", 7)
print(bytes(b).hex(), b.total(), isinstance(b, A))
d = D(1, b"b", b"c", 7, 9)
print(bytes(d).hex(), A.a.__get__(d), d.a)
t("too many", B, 1, b"b", b"c", 2, 3)
t("duplicate in the base", B, 1, a=2)
t("late fields on a used child", setattr, C, "_fields_", [])
class Later(B): pass
Later._fields_ = [("e", c_double)]
print(sizeof(Later), Later.e.offset, Later(e=2).e)
class Holder(Structure):
    _fields_ = [("base", A), ("child", B)]
h = Holder(b, b)
print(bytes(h).hex(), type(h.base).__name__)
t("base into child", setattr, h, "child", A())
class Mixin:
    def describe(self): return type(self).__name__ + str(sizeof(self))
class First(Mixin, A):
    _fields_ = [("z", c_byte)]
class Second(A, Mixin):
    _fields_ = [("z", c_byte)]
print(First().describe(), Second().describe(), First.z.offset)
class Empty(Structure): pass
class Filled(Empty):
    _fields_ = [("x", c_short)]
print(sizeof(Empty), sizeof(Filled), Filled(3).x)
