# Function pointers: by address, as results, and as members.
from ctypes import *

def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

libc = CDLL("libc.so.6")
import gc, weakref
Unary = CFUNCTYPE(c_int, c_int)
address = cast(libc.abs, c_void_p).value
print(Unary(address)(-1), cast(address, Unary)(-2), cast(libc.abs, Unary)(-3), cast(c_void_p(address), Unary)(-4))
print(Unary is CFUNCTYPE(c_int, c_int), Unary is CFUNCTYPE(c_int, c_int, use_errno=True), Unary.__name__, sizeof(Unary), alignment(Unary))
print(Unary._restype_, Unary._argtypes_, Unary._flags_, Unary(address).restype, Unary(address).argtypes)
print(bool(Unary()), bool(Unary(0)), bool(Unary(address)), cast(Unary(), c_void_p).value)
for bad in (1.5, "abs", None, ("abs",), ("no_such_function_here", libc), ("abs", 5)):
    t("made from", Unary, bad)
t("two", Unary, 1, 2)
t("argument type", CFUNCTYPE, c_int, 5)
t("result type", CFUNCTYPE, 5)
t("keyword", CFUNCTYPE, c_int, colour=1)
t("too few", Unary(address))
t("wrong", Unary(address), "1")
lookup = libc.dlsym
lookup.restype, lookup.argtypes = Unary, [c_void_p, c_char_p]
print(lookup(None, b"toupper")(97), bool(lookup(None, b"no_such_function_here")))
f = Unary(address)
f.restype = c_ubyte
print(f(-257), Unary(address)(-257))
del f.restype
print(f(-257), f.restype)
class Doubler:
    def __call__(self, v): return 2 * v
class Ops(Structure):
    _fields_ = [("tag", c_char), ("apply", Unary), ("table", Unary * 2)]
doubler = Doubler()
alive = weakref.ref(doubler)
ops = Ops(b"a", Unary(doubler))
ops.table[1] = Unary(lambda v: v + 1)
del doubler
gc.collect()
print(sizeof(ops), ops.apply(4), ops.table[1](4), bool(ops.table[0]), type(ops.apply) is Unary, alive() is not None)
print(pointer(ops.apply)[0](5), Ops.from_buffer_copy(ops).apply(6))
t("bare function", setattr, ops, "apply", abs)
t("other prototype", setattr, ops, "apply", CFUNCTYPE(None)(print))
t("address", setattr, ops, "apply", address)
ops.apply = Unary(address)
gc.collect()
print(ops.apply(-7), alive())
class Owner:
    def __init__(self): self.callback = Unary(self.method)
    def method(self, v): return v
owner = Owner()
alive = weakref.ref(owner)
del owner
gc.collect()
print(alive())
takes = CFUNCTYPE(c_bool, Unary)(bool)
print(takes(Unary(abs)), takes(Unary()))
for bad in (abs, None, address, CFUNCTYPE(None)(print), libc.abs):
    t("as argument", takes, bad)
Compare = CFUNCTYPE(c_int, c_void_p, c_void_p)
words = ((c_char * 2) * 3)(*[create_string_buffer(w) for w in (b"c", b"a", b"b")])
libc.qsort(words, c_size_t(3), c_size_t(2), libc.strcmp)
print(bytes(words))
@CFUNCTYPE(c_int, c_int, c_int)
def add(a, b):
    return a + b
print(add(1, 2))
