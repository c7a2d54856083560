# Integers as addresses.
from ctypes import *

b = create_string_buffer(b"abcdef")
at = addressof(b)
memmove(at + 1, at + 3, 2)
memset(at + 5, 33, 1)
print(string_at(at), string_at(at + 2, 2), cast(at, c_char_p).value, cast(at, POINTER(c_char))[3])
v = c_short.from_address(at)
v.value = 0x4241
print(b.value, v._b_needsfree_, v._b_base_, addressof(v) == at, pointer(v)[0])
