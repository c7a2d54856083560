# Structures have methods, properties and hooks like any class.
from ctypes import *

def mk(fields, base=Structure, **ns):
    ns["_fields_"] = fields
    return type(base)("S", (base,), ns)

class Temperature(Structure):
    _fields_ = [("raw", c_int16), ("flags", c_uint8)]
    scale = 16
    def __init__(self, degrees=0, **kw):
        super().__init__(degrees * self.scale, **kw)
    @property
    def degrees(self): return self.raw // self.scale
    @degrees.setter
    def degrees(self, v): self.raw = v * self.scale
    @classmethod
    def parse(cls, data): return cls.from_buffer_copy(data)
    def __eq__(self, other): return bytes(self) == bytes(other)
    def __hash__(self): return self.raw
    def __repr__(self): return f"T({self.degrees})"
class Log(Structure):
    _fields_ = [("items", Temperature * 2), ("last", Temperature)]
    def __len__(self): return len(self.items)
    def __getitem__(self, i): return self.items[i]
    def __getattr__(self, name): return "no " + name
log = Log(((1,), Temperature(2, flags=1)), (3,))
log.last.degrees += 1
log[0].degrees = 4
print(list(log), log.last, log.last == log[0], {log.last: 1}[log[0]], log.other, Temperature.parse(b"\x20\0\0\0"))
print(Temperature(degrees=2, flags=3).flags, pointer(log.last)[0].degrees)
class Watched(Structure):
    _fields_ = [("x", c_int), ("inner", Temperature)]
    def __setattr__(self, name, v):
        print("set", name)
        super().__setattr__(name, v)
    def __getattribute__(self, name):
        print("get", name)
        return super().__getattribute__(name)
class Holder(Structure):
    _fields_ = [("w", Watched)]
h = Holder((1,))
for i in range(2):
    h.w.x = i
    h.w.inner.raw = h.w.x
class Doubled(c_int * 2):
    def __getitem__(self, i): return 2 * super().__getitem__(i)
d = mk([("d", Doubled)])((1, 2))
print(d.d[1], list(d.d))
class Shadow(Temperature):
    @property
    def flags(self): return "shadowed"
class Noisy(Structure):
    _fields_ = [("x", c_int)]
    def __del__(self): print("view dropped")
o = mk([("s", Shadow), ("n", Noisy)])()
for i in range(2):
    print(o.s.flags, o.s.raw, o.n.x)
