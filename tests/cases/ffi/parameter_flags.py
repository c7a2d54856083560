# Prototypes with named, default and output parameters.
from ctypes import *

def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

libc = CDLL("libc.so.6")
libm = CDLL("libm.so.6")
Frexp = CFUNCTYPE(c_double, c_double, POINTER(c_int))
frexp = Frexp(("frexp", libm), ((1, "x", 8.0), (2, "exponent")))
print(frexp(48), frexp(x=0.25), frexp())
t("too many", frexp, 1, 2)
t("unknown", frexp, y=1)
t("twice", frexp, 1, x=1)
frexp.errcheck = lambda result, f, args: (result, args[1].value)
print(frexp(48))
frexp.errcheck = lambda result, f, args: args
print(frexp(48))
both = Frexp(("frexp", libm), ((1, "x"), (3, "exponent")))
print(both(48, c_int()))
t("missing", both, 48)
sincos = CFUNCTYPE(None, c_double, POINTER(c_double), POINTER(c_double))(("sincos", libm), ((1,), (2,), (2,)))
print(sincos(0))
text = CFUNCTYPE(c_int, c_char * 8, c_char_p)(("strcpy", libc), ((2, "to"), (1, "source")))
print(text(source=b"copied").value)
strtol = CFUNCTYPE(c_long, c_char_p, c_void_p, c_int)(("strtol", libc), ((1, "text"), (1, "end", None), (5, "base")))
print(strtol(b"0x10"))
t("length", Frexp, ("frexp", libm), ((1, "x"),))
t("not a pointer", Frexp, ("frexp", libm), ((2, "x"), (2, "e")))
t("list", Frexp, ("frexp", libm), [(1,), (2,)])
t("flag", Frexp, ("frexp", libm), ((1,), (7,)))
print(libc.abs(-1, ignored=2))
