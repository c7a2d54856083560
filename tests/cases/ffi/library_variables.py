# in_dll, and the objects that stand for libraries.
from ctypes import *

def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

libc = CDLL("libc.so.6")
index = c_int.in_dll(libc, "optind")
print(type(index).__name__, index.value, index._b_needsfree_, index._b_base_)
index.value = 3
print(c_int.in_dll(CDLL("libc.so.6"), "optind").value, (c_ubyte * 4).in_dll(libc, "optind")[:])
class Halves(Structure):
    _fields_ = [("low", c_short), ("high", c_short)]
print(Halves.in_dll(libc, "optind").low, addressof(Halves.in_dll(libc, "optind")) == addressof(index))
index.value = 1
print(c_char_p.in_dll(libc, "optarg").value, bool(POINTER(c_int).in_dll(libc, "stdout")))
t("missing", c_int.in_dll, libc, "no_such_variable")
t("not a library", c_int.in_dll, 5, "optind")
t("bytes", c_int.in_dll, libc, b"optind")
t("abstract", Structure.in_dll, libc, "optind")
print(CDLL(None).abs(-1), CDLL(None)._name, type(libc._handle).__name__, repr(libc).startswith("<CDLL 'libc.so.6', handle "))
print(CDLL("other", handle=libc._handle).abs(-2), CDLL(name="libc.so.6", mode=RTLD_GLOBAL).abs(-3), RTLD_LOCAL, DEFAULT_MODE)
print(cdll["libc.so.6"] is cdll["libc.so.6"], cdll.LoadLibrary("libc.so.6") is cdll.LoadLibrary("libc.so.6"), type(cdll).__name__)
t("loader", getattr, cdll, "libno_such_library_here")
t("private", getattr, cdll, "_private")
t("dunder", getattr, libc, "__wrapped__")
t("name", CDLL, 5)
t("no name", CDLL)
t("ordinal", lambda: libc[1])
print(libc[b"abs"](-4), type(libc.abs).__name__, isinstance(libc.abs, libc._FuncPtr), "abs" in vars(libc), callable(libc.abs))
class Wide(CDLL):
    _func_restype_ = c_long
    def __init__(self):
        super().__init__("libc.so.6")
print(Wide().labs(c_long(-2 ** 40)), LibraryLoader(CDLL).LoadLibrary("libc.so.6").abs(-5))
libc.abs.note = "kept"
print(libc.abs.note, sizeof(libc.abs), bool(libc.abs))
