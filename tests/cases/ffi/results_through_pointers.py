# C writes through pointers: byref, pointer, arrays, and instances that argtypes takes by reference.
from ctypes import *

def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

libc = CDLL("libc.so.6")
libm = CDLL("libm.so.6")
number, real, word = c_int(), c_float(), create_string_buffer(8)
print(libc.sscanf(b"12 2.5 abc", b"%d %f %7s", byref(number), pointer(real), word), number.value, real.value, word.value)
frexp = libm.frexp
frexp.restype, frexp.argtypes = c_double, [c_double, POINTER(c_int)]
cells = (c_int * 2)()
print(frexp(48, number), number.value, frexp(0.25, cells), frexp(8.0, byref(c_int.from_buffer(cells, 4))), cells[:])
class Exponent(c_int): pass
print(frexp(1, Exponent()), frexp(1, byref(Exponent())), frexp(1, pointer(Exponent())), frexp(1, (Exponent * 1)()))
for bad in (c_uint(), byref(c_long()), pointer(c_short()), (c_long * 1)(), c_void_p(), byref(cells), 0):
    t("wrong target", frexp, 1, bad)
end = c_char_p()
text = b"42 rest"
libc.strtol.argtypes = [c_char_p, POINTER(c_char_p), c_int]
print(libc.strtol(text, end, 10), end.value, libc.strtol(text, None, 16))
class Tm(Structure):
    _fields_ = [(name, c_int) for name in "sec min hour day month year wday yday dst".split()] + [("off", c_long), ("zone", c_char_p)]
libc.gmtime_r.restype = POINTER(Tm)
tm = Tm()
same = libc.gmtime_r(byref(c_long(86400 * 365 + 61)), byref(tm))
print(tm.year, tm.min, tm.sec, tm.zone, addressof(same.contents) == addressof(tm), same[0].wday)
block = c_void_p()
print(libc.posix_memalign(byref(block), c_size_t(64), c_size_t(16)), block.value % 64)
memset(block, 65, 16)
print(string_at(block, 3), cast(block, POINTER(c_char))[1:4])
libc.free.restype = None
print(libc.free(block))
made = POINTER(c_char)()
print(libc.asprintf(byref(made), b"%d!", 7), made[:2], libc.free(made))
grid = ((c_ubyte * 2) * 2)()
libc.memset(grid[1], 9, c_size_t(2))
libc.memset(byref(grid, 1), 4, c_size_t(1))
print(bytes(grid))
shared = bytearray(b"abcd")
libc.memset((c_char * 2).from_buffer(shared, 1), 45, c_size_t(2))
print(shared)
