# from_buffer_copy and bytes() take copies.
from ctypes import *

def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

class H(Structure):
    _fields_ = [("a", c_uint16), ("b", c_uint16)]
    def __init__(self, *args):
        print("init", args)
data = bytearray(range(8))
h = H.from_buffer_copy(data, 2)
data[2] = 0xFF
data += b"+"
h.b = 0
print(hex(h.a), data, h._b_needsfree_, h._objects)
print(c_int.from_buffer_copy(h), (c_ubyte * 2).from_buffer_copy(b"abc", 1)[:], c_char.from_buffer_copy(c_int(65)))
for args in [(b"abc",), (b"abcd", 1), (b"abcd", -1), (b"abcd", 9), ("abcd",), ([1, 2, 3, 4],), (b"abcde", 1.0), ()]:
    t(repr(args), H.from_buffer_copy, *args)
t("abstract", Structure.from_buffer_copy, b"abcd")
t("on an instance", lambda: h.from_buffer_copy)
print(bytes(h), bytearray(h), b"<" + bytes(h), int.from_bytes(h, "little"))
print(bool(POINTER(c_int).from_buffer_copy(bytes(sizeof(c_void_p)))))
