# memmove, memset, string_at and wstring_at.
from ctypes import *

def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

def mk(fields, base=Structure, **ns):
    ns["_fields_"] = fields
    return type(base)("S", (base,), ns)

b = create_string_buffer(b"abcdefgh")
print(memmove(b, b"XY", 2) == addressof(b), b.value)
memmove(byref(b, 2), b, 5)
print(b.value)
memmove(b, byref(b, 3), 4)
print(b.value, memset(byref(b, 1), 0x141, 3) - addressof(b), b.value)
v = c_uint32()
memmove(pointer(v), (c_ubyte * 4)(1, 2, 3, 4), sizeof(v))
memset(byref(v), -1, 1)
memmove(b, c_char_p(b"12"), 2)
memset(b, 0, 0)
print(hex(v.value), string_at(b), string_at(b, 3), string_at(b, 0), string_at(byref(v), 4), string_at(b"a\0b"), string_at(b"a\0b", 4))
print(string_at(cast(b, c_void_p), 2), string_at(cast(b, POINTER(c_int)), size=1))
w = create_unicode_buffer("wide")
print(wstring_at(w), wstring_at(w, 2), repr(wstring_at(w, 5)), wstring_at("text"), wstring_at(c_wchar_p("p")))
t("structure by value", memmove, mk([("x", c_int)])(), b, 1)
t("number by value", memset, v, 0, 1)
t("bytearray", memmove, bytearray(2), b, 1)
t("float count", memset, b, 0, 1.0)
t("bytes for the fill", memset, b, b"a", 1)
t("too few", memmove, b, b)
t("float address", string_at, 1.5)
memset(b, c_int(66), c_size_t(1))
print(b.value)
