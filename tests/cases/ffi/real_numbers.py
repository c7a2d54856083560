# float, double and long double as arguments and results.
from ctypes import *

def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

libc = CDLL("libc.so.6")
libm = CDLL("libm.so.6")
class Index:
    def __index__(self): return 3
class Real:
    def __float__(self): return 0.5
for suffix, c in (("f", c_float), ("", c_double), ("l", c_longdouble)):
    power = libm["pow" + suffix]
    power.restype = c
    print(c.__name__, power(c(2), c(-3)))
    power.argtypes = [c, c]
    print(power(0.1, 1), power(True, c(5)), power(Index(), 2), power(16, Real()), power(1e300, 1), power(-0.0, 1))
    for bad in ("1", None, c_int(1), 10 ** 400):
        t("refused", power, bad, 1)
    scale = libm["ldexp" + suffix]
    scale.restype, scale.argtypes = c, [c, c_int]
    split = libm["modf" + suffix]
    split.restype, split.argtypes = c, [c, POINTER(c)]
    whole = c()
    fused = libm["fma" + suffix]
    fused.restype, fused.argtypes = c, [c] * 3
    print(scale(1.5, 4), split(-2.75, whole), whole.value, fused(2, 3, 0.5), fused(float("nan"), 1, 1))
libc.strtold.restype = c_longdouble
print([libc.strtold(b"0.1", None) for _ in range(10)][-1], libc.strtold(b"1e4000", None))
class Metres(c_double): pass
libm.sqrt.restype, libm.sqrt.argtypes = Metres, [Metres]
print(type(libm.sqrt(9)).__name__, libm.sqrt(libm.sqrt(81)).value)
t("base for subclass", libm.sqrt, c_double(4))
