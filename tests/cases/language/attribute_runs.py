# Runs of accesses to one variable, getters that only return an attribute, and appends, once their caches are warm.
import ctypes


class Noisy:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print("del", self.name)


class Plain:
    def method(self):
        return "method"

    @property
    def first(self):
        return self.a


class Slotted:
    __slots__ = ("a", "b", "c")


class Record(ctypes.Structure):
    _fields_ = [("a", ctypes.c_int, 3), ("b", ctypes.c_uint32), ("c", ctypes.c_uint8)]


def rotate(p):
    t = p.a
    p.a = p.b
    p.b = p.c
    p.c = t
    return p.a, p.b, p.c


for cls in Plain, Slotted, Record:
    p = cls()
    p.a, p.b, p.c = -1, 300, 5
    print([rotate(p) for _ in range(4)])


class Meddler:
    def __del__(self):
        del victim.c


victim = Plain()
victim.a, victim.b, victim.c = 1, 2, 3
rotate(victim)


def overwrite(p):
    p.a = 0
    p.b = p.a
    p.a = p.c
    p.c = p.b
    return p.a


print(overwrite(victim), overwrite(victim))
victim.b = Meddler()
try:
    overwrite(victim)
except AttributeError:
    print("no c")


def look(p):
    return p.first, p.method()


p = Plain()
p.a = 1
print(look(p), look(p), look(p))
p.method = lambda: "own"
print(look(p))
del p.a
try:
    look(p)
except AttributeError:
    print("no a")


def make(name):
    p = Plain()
    p.a, p.b = name, Noisy(name)
    return p


for name in "xyz":
    print(make(name).first)


class Loud(list):
    def append(self, item):
        print("append", item)
        return 7


def fill(items, x):
    items.append(x)
    result = items.append((x, 0))
    return result


items = []
print(fill(items, 1), fill(Loud(), 2), fill(items, Noisy("item")), len(items), items[1])
del items
print("end")
