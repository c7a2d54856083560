# What from_param gives, and the corners of argtypes and restype.
from ctypes import *

def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

libc = CDLL("libc.so.6")
print(c_int.from_param(5), c_double.from_param(1.5), c_ubyte.from_param(257), c_long.from_param(-1))
print([type(c.from_param(v)).__name__ for c, v in (
    (c_char_p, b"x"), (c_wchar_p, "x"), (c_void_p, 5), (c_void_p, None), (c_void_p, (c_int * 1)()),
    (c_char_p, create_string_buffer(1)), (POINTER(c_int), c_int()), (POINTER(c_int), (c_int * 1)()))])
class Point(Structure):
    _fields_ = [("x", c_int)]
class Point3(Point):
    _fields_ = [("y", c_int)]
class Wrap:
    def __init__(self, v): self._as_parameter_ = v
p = Point(-3)
print(Point.from_param(p) is p, Point.from_param(Wrap(p)) is p)
t("tuple", Point.from_param, (1,))
f = libc["abs"]
f.argtypes = [Point]
print(f(p), f(Point3(-4, 1)), f.argtypes)
print(libc.abs(c_int.from_param(-6)), libc.strlen(c_char_p.from_param(b"abc")), libc.wcslen(c_wchar_p.from_param("ab")))
loop = Wrap(None)
loop._as_parameter_ = loop
f.argtypes = [c_int]
t("typed loop", f, loop)
class Index:
    def __index__(self): return -8
print(f(Index()), f(2 ** 70 - 9), libc.abs(2 ** 64 - 9), libc.abs(c_byte(-10)), libc.abs(c_ushort(65535)), libc.abs(c_char(b"a")))
t("index without argtypes", libc.abs, Index())
t("too long", libc.abs, 2 ** 64)
try:
    f("x")
except ArgumentError as e:
    print(str(e).split(":")[:2])
class Later(c_int): pass
Later.from_param = classmethod(lambda cls, v: -len(v))
f.argtypes = (Later,)
print(f("four"))
class Text(c_char_p):
    @classmethod
    def from_param(cls, v): return super().from_param(v.encode())
g = libc["strlen"]
g.argtypes = [Text]
t("super", g, "abc")
del f.argtypes
print(f.argtypes, f(-1))
f.argtypes = []
print(f.argtypes, f(-2))
class Checked(c_int):
    def _check_retval_(self): return ("checked", self.value)
f.restype = Checked
print(f(-3))
f.restype = c_bool
print(f(-1), f(0))
f.restype = bool
print(f(-256))
f.restype = Point
print(f(-5).x)
libc.getenv.restype = Text
print(type(libc.getenv(b"NO_SUCH_VARIABLE")).__name__, libc.getenv(b"NO_SUCH_VARIABLE").value)
t("many", libc.abs, *range(1025))
print(libc.abs(*range(-5, 1019)))
