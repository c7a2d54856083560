# __del__ may revive its object, and runs only once.
import gc
import weakref

saved = []
class Phoenix:
    def __init__(self, n): self.n = n
    def __del__(self):
        print("del", self.n)
        saved.append(self)

p = Phoenix("plain")
w = weakref.ref(p, lambda r: print("callback"))
del p
print(len(saved), saved[0].n, w() is saved[0])
saved.clear()
print(saved, w())
p = Phoenix("cycle")
p.me, p.items = p, [1, {"k": p}]
del p
gc.collect()
print(saved[0].me is saved[0], saved[0].items[0], saved[0].items[1]["k"].n)
w = weakref.ref(saved.pop())
print(w().n)
gc.collect()
print(saved, w())
class Child:
    def __del__(self): print("del child")
p = Phoenix("parent")
p.child = Child()
del p
print("revived with", type(saved[0].child).__name__)
saved.clear()
class Tidy:
    def __del__(self):
        try:
            raise KeyError("inner")
        except KeyError:
            print("handled in del")
def unwinds():
    [Tidy(), 1 // 0]
try:
    unwinds()
except ZeroDivisionError as e:
    print(type(e).__name__, e.__context__)
class Kept(list):
    def __del__(self): saved.append(self)
Kept([1, 2])
print(saved)
c = Child()
c.__del__()
del c
