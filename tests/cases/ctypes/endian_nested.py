# Byte order reaches into arrays, and nested records keep their own.
from ctypes import *

def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

class Little(Structure):
    _fields_ = [("v", c_uint16)]
class Big(BigEndianStructure):
    _fields_ = [("v", c_uint16)]
class Packet(BigEndianStructure):
    _fields_ = [("little", Little), ("big", Big), ("words", c_uint16 * 2), ("grid", c_int16 * 2 * 2),
                ("bigs", Big * 2), ("name", c_char * 2), ("floats", c_float * 1)]
p = Packet((0x0102,), (0x0304,), (0x0506, 0x0708), ((1, 2), (3, -4)), ((9,), (10,)), b"ab", (1.5,))
print(bytes(p).hex(), p.words[:], p.grid[1][1], p.bigs[1].v, p.name, p.floats[0])
print([f[1].__name__ for f in Packet._fields_], Packet.words.type._type_.__name__)
t("native array", setattr, p, "words", (c_uint16 * 2)(1, 2))
p.words = (c_uint16.__ctype_be__ * 2)(1, 2)
p.words[1] += 0x100
print(bytes(p.words).hex())
t("native box", setattr, p.big, "v", c_uint16(1))
p.big.v = c_uint16.__ctype_be__(0x1122)
print(bytes(p.big).hex(), c_int.__ctype_be__(3), pointer(c_int.__ctype_be__(258))[0])
class Host(Structure):
    _fields_ = [("big", Big), ("n", c_uint16), ("be", c_uint32.__ctype_be__)]
print(bytes(Host((1,), 2, 3)).hex())
class Code(c_short): pass
class Coded(BigEndianStructure):
    _fields_ = [("c", Code)]
print(bytes(Coded(1)).hex(), Coded.c.type.__name__, Code.__ctype_le__ is Code, type(Coded(1).c).__name__)
def pointers():
    class Bad(BigEndianStructure):
        _fields_ = [("p", c_void_p * 2)]
t("array of pointers", pointers)
class Anonymous(BigEndianStructure):
    _anonymous_ = ["b"]
    _fields_ = [("n", c_uint8), ("b", Big)]
print(bytes(Anonymous(v=0x0102)).hex(), hasattr(Big, "_swappedbytes_"), hasattr(Little, "_swappedbytes_"))
