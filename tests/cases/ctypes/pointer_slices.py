# Pointers index and slice without a length.
from ctypes import *

def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

a = (c_int * 6)(*range(10, 16))
p = cast(a, POINTER(c_int))
print(p[:3], p[1:5:2], p[4:1:-1], p[3:3], p[4:2], p[5:-1:-2], p[True])
middle = cast(byref(a, 12), POINTER(c_int))
print(middle[-3], middle[-2:2], middle[2:-4:-1])
middle[-1] = 99
print(a[:])
for s in (slice(None), slice(1, None), slice(None, 0, -1), slice(0, 2, 0), slice(0, 2 ** 70), slice(0, "2"), 1.0, "0", 2 ** 70):
    t(repr(s), p.__getitem__, s)
t("assign a slice", p.__setitem__, slice(0, 1), [1])
t("delete", p.__delitem__, 0)
t("empty slice of NULL", POINTER(c_int)().__getitem__, slice(0, 0))
text = cast(create_string_buffer(b"ab\0cd"), POINTER(c_char))
print(text[:5], text[4:0:-2], text[2:2], text[1])
wide = cast(create_unicode_buffer("ab\0cd"), POINTER(c_wchar))
print(repr(wide[:5]), repr(wide[4:0:-1]), repr(wide[2:2]))
class P(Structure):
    _fields_ = [("x", c_short), ("y", c_short)]
points = cast((P * 3)((1, 2), (3, 4), (5, 6)), POINTER(P))
points[1:3][1].y = 60
points[0] = (7, 8)
print([(q.x, q.y) for q in points[:3]], points[1]._b_base_ is points)
for v in p:
    if v == 14:
        break
print(v, 11 in p)
