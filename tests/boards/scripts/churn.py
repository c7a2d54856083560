# Each call of churn makes and drops 20,000 objects of mixed kinds.


import board
import gc
from ctypes import Structure, c_uint32


class Node:
    __slots__ = ("next",)


class Pair(Structure):
    _fields_ = [("a", c_uint32), ("b", c_uint32)]


def make(kind, n):
    if kind == 0:
        node = Node()
        node.next = node
        return node
    if kind == 1:
        return Pair(n, n)
    if kind == 2:
        return [n] * (n % 7)
    if kind == 3:
        return {n: n}
    if kind == 4:
        return f"{n}" * (n % 5)
    if kind == 5:
        return n << 70
    if kind == 6:
        return lambda: n
    try:
        return n // 0
    except ZeroDivisionError:
        return n / 3


def churn(seed):
    live = [None] * 5
    for n in range(20000):
        seed = (seed * 75 + 74) % 65537
        live[seed % 5] = make(seed >> 4 & 7, n)
