N = 1000
# ops per iteration: 2; one op = one set and one get of a word on the bus; the peer's row: struct_u32_small
import mmio
from ctypes import Structure, c_uint32


class Compare(Structure):
    _fields_ = [("first", c_uint32), ("second", c_uint32)]


def main():
    p = mmio.at(Compare, 0x40000034)
    for i in range(N):
        p.second = 1
        t = p.second
        p.second = 0
        t = p.second


main()
