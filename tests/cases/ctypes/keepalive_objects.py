# _objects shows what an object keeps alive.
from ctypes import *

def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

class S(Structure):
    _fields_ = [("n", c_int), ("s", c_char_p), ("t", c_char_p), ("p", POINTER(c_int))]
s = S(1)
print(s._objects, c_int(1)._objects, c_char_p()._objects, c_char_p(b"x")._objects, POINTER(c_int)()._objects)
s.t = b"two"
print(s._objects)
s.s = b"one"
print(sorted(s._objects.items()))
s.t = b"again"
print(sorted(s._objects.items()))
v = c_int(5)
print(pointer(v)._objects, S(p=pointer(v))._objects)
table = (S * 12)()
table[11].s = b"deep"
print(table._objects, table[11]._objects)
strings = (c_char_p * 3)(b"a", None, b"c")
print(strings._objects)
t("assign", setattr, s, "_objects", {})
t("assign base", setattr, s, "_b_base_", None)
