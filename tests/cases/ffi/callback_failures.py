# An exception in a callback is reported, and goes no further.
from ctypes import *

def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

libc = CDLL("libc.so.6")
calls = []
def broken(a, b):
    calls.append(1)
    raise ValueError("no order")
pair = (c_int * 2)(2, 1)
libc.qsort.restype = None
Compare = CFUNCTYPE(c_int, c_void_p, c_void_p)
print(libc.qsort(pair, c_size_t(2), c_size_t(4), Compare(broken)), calls, sorted(pair))
for bad in (lambda a, b: "text", lambda a, b: None, lambda a, b: 1.5, lambda: 0):
    print(libc.qsort(pair, c_size_t(2), c_size_t(4), Compare(bad)))
def careful():
    try:
        1 // 0
    except ZeroDivisionError:
        return 7
try:
    raise KeyError("outer")
except KeyError as e:
    print(CFUNCTYPE(c_int)(careful)(), CFUNCTYPE(None)(lambda: [][0])(), repr(e))
def with_errno():
    print("sees", set_errno(9))
    return 0
set_errno(4)
CFUNCTYPE(c_int, use_errno=True)(with_errno)()
print(get_errno())
