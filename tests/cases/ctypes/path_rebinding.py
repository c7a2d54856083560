# A path sees changes to the classes along it.
from ctypes import *

def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

class Inner(Structure):
    _fields_ = [("x", c_int), ("y", c_int)]
class Outer(Structure):
    _fields_ = [("a", Inner), ("b", Inner * 2)]
o = Outer((1, 2), ((3, 4), (5, 6)))
def walk(i):
    o.b[i].y += 1
    return o.a.x, o.b[i].y
print(walk(0), walk(1), walk(-1))
t("index", walk, 2)
t("index type", walk, "0")
Inner.x = Inner.y
print(walk(0))
Inner.x = property(lambda self: "property")
print(walk(0))
Outer.a = property(lambda self: self.b[1])
del Inner.x
t("deleted", walk, 0)
Inner.__getattr__ = lambda self, name: name + str(self.y)
print(walk(1))
