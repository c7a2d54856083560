# Character arrays in a structure read and write as strings.
from ctypes import *

def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

def mk(fields, base=Structure, **ns):
    ns["_fields_"] = fields
    return type(base)("S", (base,), ns)

class S(Structure):
    _fields_ = [("name", c_char * 4), ("wide", c_wchar * 3), ("raw", c_ubyte * 2), ("none", c_char * 0)]
s = S(b"ab", "xy")
print(s.name, s.wide, s.none, type(s.raw).__name__)
for v in (b"abcd", b"z", b"", b"a\0b", b"ab\0defgh", b"abcde", "s", bytearray(b"a"), (c_char * 4)(), (65,), None, 5):
    t(type(v).__name__, lambda: setattr(s, "name", v) or (s.name, bytes(s)[:4]))
for v in ("abc", "z", "a\0b", "abcd", b"s", (c_wchar * 3)()):
    t(type(v).__name__, lambda: setattr(s, "wide", v) or (s.wide, bytes(s)[4:16].hex()))
t("bytes for c_ubyte", setattr, s, "raw", b"ab")
class Name(c_char * 4): pass
class Letter(c_char): pass
print(mk([("n", Name)])(b"hi").n, mk([("n", Letter * 2)])(b"h").n, (Letter * 2)(b"a")[:], (Letter * 2)(b"a").value)
