# Each type into a callback and out again.
from ctypes import *

def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

libc = CDLL("libc.so.6")
def echo(c, *values):
    seen = []
    def same(v):
        seen.append(v)
        return v
    f = CFUNCTYPE(c, c)(same)
    print(c.__name__, [f(v) for v in values], seen)
for c in (c_byte, c_ubyte, c_short, c_ushort, c_int, c_uint, c_long, c_ulong):
    echo(c, -3, 2 ** 63 + 0x80008081)
for c in (c_float, c_double, c_longdouble):
    echo(c, 0.1, -2)
echo(c_bool, 2, "")
echo(c_char, b"x", 255)
echo(c_wchar, "y")
echo(c_void_p, 5, None, -1)
echo(py_object, [1], "text")
print(CFUNCTYPE(c_int, c_char_p, c_wchar_p, c_char_p)(lambda *a: print(a) or 1)(b"narrow", "wide", None))
print(CFUNCTYPE(c_char_p)(lambda: b"made" + b" here")(), CFUNCTYPE(c_wchar_p)(lambda: "wide")(), CFUNCTYPE(c_char_p)(lambda: None)())
print(CFUNCTYPE(None)(lambda: 5)(), CFUNCTYPE(c_ubyte)(lambda: 257)(), CFUNCTYPE(c_double)(lambda: 2)())
class Code(c_int): pass
print(CFUNCTYPE(c_int, Code)(lambda v: print(type(v).__name__) or v.value)(4))
class Point(Structure):
    _fields_ = [("x", c_int), ("y", c_double)]
class Big(Structure):
    _fields_ = [("v", c_long * 5)]
kept = []
def take(p, big, q):
    kept.append(p)
    q[0].x = p.x + big.v[4]
    p.x = 0
    return p.y
p, q = Point(1, 2.5), Point()
print(CFUNCTYPE(c_double, Point, Big, POINTER(Point))(take)(p, Big((1, 2, 3, 4, 5)), q), p.x, q.x, kept[0].y)
print(CFUNCTYPE(c_bool, POINTER(c_int))(bool)(None))
many = [c_int, c_double, c_byte, c_float] * 6
print(CFUNCTYPE(c_double, *many)(lambda *a: sum(a))(*range(24)))
class Counter:
    n = 0
    def bump(self, by):
        self.n += by
        return self.n
    __call__ = bump
counter = Counter()
Unary = CFUNCTYPE(c_int, c_int)
print(Unary(counter.bump)(2), Unary(counter)(3), Unary(abs)(-4), Unary(Unary(abs))(-5))
print(CFUNCTYPE(c_int, Unary, c_int)(lambda f, v: f(f(v)))(Unary(lambda v: v * 3), 2))
factorial = Unary(lambda n: n * factorial(n - 1) if n else 1)
print(factorial(10))
t("pointer result", CFUNCTYPE(POINTER(c_int)), lambda: None)
