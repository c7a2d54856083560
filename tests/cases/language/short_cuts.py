# What the VM short-cuts (len, isinstance, append, leaf calls, ranges, paths) still follows every change.
from ctypes import *
def sizes(x):
    return [(len(x), isinstance(x, list)) for _ in (0, 1)]
print(sizes([1]), sizes("ab"))
len, isinstance = (lambda x: "mine"), (lambda x, y: "too")
print(sizes([1]))
del len, isinstance
print(sizes([1]))

class Loud(list):
    def append(self, x): return "loud"
class Plain: pass
plain = Plain()
plain.append = lambda x: x * 2
for target in [], Loud(), plain, [], bytearray():
    print(target.append(3), end=" ")
print()

def maybe(flag):
    if flag: x = 1
    return x
for flag in 1, 1, 0, 1, 0:
    try: print(maybe(flag), end=" ")
    except UnboundLocalError: print("unbound", end=" ")
class Endless:
    @property
    def p(self): return self.p
try: Endless().p
except RecursionError: print("recursion")
class Wrong:
    def __init__(self, result): return result
for result in None, None, 1:
    try: print(type(Wrong(result)).__name__, end=" ")
    except TypeError: print("TypeError")

for bits in 31, 32, 63, 64:
    top = 2 ** bits
    print([n - top for n in range(top - 2, top + 1)], [n // (top // 2) for n in range(-top, top - 1, top // 2)],
          [n + top for n in range(1 - top, -top - 1, -1)])

class Point(Structure): _fields_ = [("x", c_int), ("y", c_uint8, 3)]
class Shape(Structure): _fields_ = [("points", Point * 3)]
shape = Shape()
for i in 0, 1, -1, 3, True, "a":
    try:
        shape.points[i].x = 7
        shape.points[i].y += 9
        print(shape.points[i].x, shape.points[i].y, end="; ")
    except Exception as e: print(type(e).__name__, end="; ")
def first(): return shape.points[0].x
print(first(), first())
Point.x = property(lambda self: "property")
print(first())
