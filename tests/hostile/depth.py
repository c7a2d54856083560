# Chains that are far longer than the stack is deep: each operation finishes or raises RecursionError.
import gc
import weakref
from ctypes import *


class Node:
    def __init__(self, inner=None):
        self.inner = inner


class Mortal(Node):
    def __del__(self):
        pass


def linked(inner):
    error = ValueError()
    error.__cause__ = error.__context__ = inner
    return error


def chain(wrap, item, length):
    for _ in range(length):
        item = wrap(item)
    return item


Method = type(Node().__init__)
USES = [repr, str, hash, lambda x: x(), next, lambda x: isinstance(1, x), lambda x: x.__name__]
for wrap, seed, length in [
    (lambda x: (x,), int, 5000),
    (lambda x: {1: x}, None, 5000),
    (lambda x: lambda: x(), int, 5000),
    (lambda x: slice(x), None, 5000),
    (lambda x: Method(x, 1), print, 2000),
    (lambda x: x.__call__, int, 5000),
    (staticmethod, int, 5000),
    (classmethod, int, 5000),
    (property, int, 5000),
    (enumerate, [1], 5000),
    (zip, [1], 5000),
    (ValueError, None, 5000),
    (linked, None, 5000),
    (Mortal, None, 5000),
    (py_object, None, 5000),
    (lambda x: c_int.from_buffer(x), c_int(), 5000),
    (lambda x: cast(x, c_void_p), pointer(c_int()), 5000),
    (lambda x: type("T", (), {"__call__": x})(), int, 2000),
]:
    one, other = chain(wrap, seed, length), chain(wrap, seed, length)
    for use in USES + [lambda x: x == other, lambda x: x < other]:
        try:
            use(one)
        except (RecursionError, TypeError, AttributeError, StopIteration):
            pass
    gc.collect()

last = Node()
reference = weakref.ref(last)
one = chain(Node, last, 5000)
del last, one
assert reference() is None
