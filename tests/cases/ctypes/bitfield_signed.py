# Signed bit fields wrap into their range.
from ctypes import *

def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

class S(Structure):
    _fields_ = [("one", c_int, 1), ("three", c_int, 3), ("byte", c_int8, 4), ("rest", c_int32, 24), ("all", c_int16, 16)]
for v in (0, 1, -1, 3, 4, -4, -5, 8, 2 ** 23, -2 ** 23 - 1, 2 ** 64 - 2):
    s = S(v, v, v, v, v)
    print(v, [getattr(s, f[0]) for f in S._fields_], bytes(s).hex())
s = S(three=3)
s.three += 1
print(s.three, s.one, s.byte)
t("text", setattr, s, "three", "1")
t("none", setattr, s, "three", None)
class Index:
    def __index__(self): return 6
s.three = Index()
print(s.three)
