# py_object holds any value.
import gc
import weakref
from ctypes import *

def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

def mk(fields, base=Structure, **ns):
    ns["_fields_"] = fields
    return type(base)("S", (base,), ns)

class Thing: pass
thing = Thing()
w = weakref.ref(thing)
o = py_object(thing)
del thing
gc.collect()
print(o.value is w(), bool(o), py_object(3), py_object(None), py_object(), bool(py_object()), py_object._type_)
t("null", lambda: py_object().value)
S = mk([("n", c_char), ("o", py_object)])
s = S(b"n", [1, 2])
s.o.append(3)
print(s.o, sizeof(S) == 2 * sizeof(c_void_p), (py_object * 2)("a", 2.5)[:], (S * 1)(s)[0].o)
o.value = 1
print(w())
