# Hooks that move, free or retarget C data in the middle of an access.
import gc
from ctypes import *

REFUSALS = (TypeError, ValueError, IndexError, BufferError, ArgumentError)


class Inner(Structure):
    _fields_ = [("items", c_int * 4), ("bits", c_int, 3)]


class Outer(Structure):
    _fields_ = [("inner", Inner), ("next", POINTER(c_int)), ("text", c_char_p), ("any", py_object)]


class Tiny(Structure):
    _fields_ = [("byte", c_char)]


class Hook:
    def __index__(self):
        global fired
        fired += 1
        attack()
        gc.collect()
        return 1


def grow():
    resize(outer, sizeof(outer) + 4096)


def shrink():
    outer.__class__ = Tiny
    resize(outer, 1)


def retarget():
    Outer.next.__set__(outer, None)
    Outer.text.__set__(outer, None)
    Outer.any.__set__(outer, None)


def scribble():
    memset(byref(outer), 0x41, sizeof(outer))


def forget():
    global outer, view
    outer = view = None


def assign(items, key, value):
    items[key] = value


fired = 0
OPERATIONS = [
    lambda: assign(view, Hook(), 1),
    lambda: assign(view, 3, Hook()),
    lambda: assign(view, slice(0, 2), [Hook(), Hook()]),
    lambda: view[Hook() :],
    lambda: setattr(outer.inner, "bits", Hook()),
    lambda: setattr(outer, "inner", ((Hook(), 2), 3)),
    lambda: outer.__init__(((Hook(),),), None, b"new"),
    lambda: outer.next[Hook()],
    lambda: outer.next[0 : Hook()],
    lambda: assign(outer.next, 1, Hook()),
    lambda: pointer(view)[0][Hook()],
    lambda: memmove(view, outer.next, Hook()),
    lambda: memset(view, Hook(), 16),
    lambda: string_at(outer.next, Hook()),
    lambda: c_int.from_buffer(view, Hook()).value,
    lambda: c_int.from_buffer_copy(view, Hook()).value,
    lambda: cast(byref(view, Hook()), POINTER(c_int))[2],
]
for attack in grow, shrink, retarget, scribble, forget:
    for operation in OPERATIONS:
        outer = Outer(((1, 2, 3, 4), 1), (c_int * 2)(5, 6), b"te" + b"xt", [7])
        view = outer.inner.items
        for use in operation, lambda: view[:], lambda: outer.next[1], lambda: outer.text, lambda: outer.any:
            try:
                use()
            except REFUSALS + (AttributeError,):
                pass
assert fired >= 75, fired


# A bytearray stays in place while anything at all leads to a view of it.
for derive in [
    lambda s: s,
    lambda s: s.items,
    lambda s: iter(s.items),
    lambda s: pointer(s),
    lambda s: byref(s, 4),
    lambda s: cast(s.items, c_void_p),
    lambda s: Outer(next=s.items),
    lambda s: c_int.from_buffer(s.items, 8),
]:
    data = bytearray(sizeof(Inner))
    holder = derive(Inner.from_buffer(data))
    gc.collect()
    for change in data.extend, data.__iadd__, data.__init__, lambda tail: assign(data, slice(1, None), tail):
        try:
            change(bytes(500))
            raise AssertionError("resized")
        except BufferError:
            pass
    del holder
    data.extend(b"free")


# The old target of a pointer overwrites that pointer as it dies.
class Target(c_int * 2):
    def __del__(self):
        outer.next = (c_int * 2)(8, 9)
        resize(outer, 999)


outer = Outer(next=Target())
outer.next = (c_int * 2)(1, 2)
assert outer.next[:2] == [8, 9]
