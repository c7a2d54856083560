# Records that a C header cannot simply copy.
from ctypes import *

class Node(Structure):
    pass
class Flags(Structure):
    _fields_ = [("ready", c_bool, 1), ("level", c_int, 5), ("wide", c_uint64, 40)]
Node._fields_ = [("tag", c_char), ("next", POINTER(Node)), ("flags", Flags), ("end", c_short)]
class Declarators(Structure):
    _fields_ = [("grid", c_short * 3 * 2), ("rows", POINTER(c_int * 3) * 2), ("text", c_wchar_p), ("big", c_longdouble),
                ("handler", CFUNCTYPE(POINTER(Node), c_char_p, Flags) * 2), ("stop", CFUNCTYPE(None)), ("rest", c_int * 0)]
class Names(Structure):
    _fields_ = [("int", c_int), ("int_", c_int), ("a b", c_char), ("a_b", c_char), ("", c_char), ("1st", c_char),
                ("*/ #error", c_char), ("__LINE__", c_char), ("linux", c_char), ("same", c_char), ("same", c_char)]
class Base(Structure):
    _fields_ = [("a", c_int), ("b", c_char)]
class Derived(Base):
    _fields_ = [("c", c_char), ("d", c_uint, 3), ("e", c_ushort, 12)]
class Wire(BigEndianStructure):
    _fields_ = [("version", c_uint8, 4), ("length", c_uint16), ("offset", c_uint16, 13)]
class Host(LittleEndianUnion):
    _fields_ = [("low", c_uint32, 4), ("all", c_uint16 * 3)]
class Microsoft(Structure):
    _layout_ = "ms"
    _pack_ = 2
    _fields_ = [("a", c_uint8, 3), ("b", c_uint32, 30), ("c", c_double)]
class Gnu(Structure):
    _layout_ = "gcc-sysv"
    _fields_ = [("a", c_uint8, 3), ("b", c_uint32, 9), ("c", c_char)]
class Empty(Structure):
    _fields_ = []
class Aligned(Structure):
    _align_ = 32
    _fields_ = [("nothing", Empty), ("x", c_char), ("inner", type(Structure)("Base", (Structure,), {"_fields_": [("q", c_long)]}))]
print("printed by the script")
