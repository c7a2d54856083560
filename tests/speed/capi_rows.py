"""Runs in CPython 3.14, with capi.so in FOLDER.

`capi_rows.py FOLDER` lists the rows, and `capi_rows.py FOLDER ROW COUNT` prints the seconds that one takes.
"""

import ctypes
import importlib
import sys
from typing import Any


class Slotted:
    __slots__ = ("a", "b", "c", "d")


class Open:
    pass


class Words(ctypes.Structure):
    _fields_ = [(name, ctypes.c_uint32) for name in "abcd"]


class Bits(ctypes.Structure):
    _fields_ = [(name, ctypes.c_uint32, 5) for name in "abcd"]


def rows(device: object) -> dict[str, tuple[Any, ...]]:
    """For each row, a function of capi.c and its arguments."""
    absolute = ctypes.CDLL("libc.so.6").abs
    absolute.argtypes, absolute.restype = [ctypes.c_int], ctypes.c_int
    table: dict[str, tuple[Any, ...]] = {
        "instance_new": ("call", Slotted, ()),
        "structure_new": ("call", Words, ()),
        "native_method": ("call_method", device, sys.intern("poke")),
        "class_new": ("call", type, ("C", (), {"__slots__": ("a", "b", "c", "d")})),
        "multiply_2048": ("multiply", 3**1292, 7**729),
        "multiply_65536": ("multiply", 3**41348, 7**23344),
        "foreign_abs": ("call", absolute, (-5,)),
    }
    holders = {
        "slot": (Slotted, 7),
        "dict": (Open, 7),
        "field": (Words, 7),
        "large_field": (Words, 0xDEADBEEF),
        "bit_field": (Bits, 7),
    }
    for row, (kind, number) in holders.items():
        instance: Any = kind()
        instance.a, instance.b = 1, number
        table[f"{row}_get"] = ("get", instance, sys.intern("b"))
        table[f"{row}_set"] = ("set", instance, sys.intern("b"), number)
    return table


if __name__ == "__main__":
    sys.path.insert(0, sys.argv[1])
    capi = importlib.import_module("capi")
    table = rows(capi.Device())
    if sys.argv[2:]:
        function, *arguments = table[sys.argv[2]]
        print(getattr(capi, function)(int(sys.argv[3]), *arguments))
    else:
        print(*table)
