# Arrays of arrays, and arrays of structures that hold arrays.
from ctypes import *

def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

Grid = c_short * 3 * 2
g = Grid((1, 2, 3), (4,))
print(len(g), len(g[0]), sizeof(g), [row[:] for row in g], bytes(g).hex(), type(g[0]).__name__)
row = g[1]
row[2] = -1
g[0] = (c_short * 3)(7, 8, 9)
print([r[:] for r in g], row._b_base_ is g, g[0] is g[0], addressof(row) - addressof(g))
g[0], g[1] = g[1], g[0]
print([r[:] for r in g])
g[:] = [(1,), (2, 2)]
print([r[:] for r in g], g[-1][-2])
t("list row", g.__setitem__, 0, [1, 2, 3])
t("long row", g.__setitem__, 0, (1, 2, 3, 4))
t("other row", g.__setitem__, 0, (c_short * 2)())
t("inner index", lambda: g[1][3])
t("outer index", lambda: g[2][0])
names = (c_char * 4 * 2)()
names[1].value = b"abc"
print(bytes(names), names[1].value, type(names[0]).__name__, hasattr(names, "value"))
t("bytes for a row", names.__setitem__, 0, b"ab")
class S(Structure):
    _fields_ = [("tag", c_char), ("cube", c_int * 2 * 2 * 2), ("names", c_char * 2 * 2)]
s = (S * 2)()
s[1].cube[1][0][1] = 5
s[1].names[1][0] = b"n"
print(sizeof(s), bytes(s[1]).hex(), s[1].cube[1][0]._b_base_._b_base_._b_base_._b_base_ is s)
