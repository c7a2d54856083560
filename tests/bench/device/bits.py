N = 1000
# ops per iteration: 2; one op = one set and one get of a bit field on the bus; the peer's row: bitfield
import mmio
from ctypes import Structure, c_uint32


class Ctrl(Structure):
    _fields_ = [("enable", c_uint32, 1), ("mode", c_uint32, 3), ("div", c_uint32, 12)]


def main():
    p = mmio.at(Ctrl, 0x40000034)
    for i in range(N):
        p.mode = 1
        t = p.mode
        p.mode = 0
        t = p.mode


main()
