N = 1000
# ops per iteration: 2; one op = one set and one get of dev.uart.ctrl.enable on the bus; the peer's row: nested_path
import mmio
from ctypes import Structure, c_uint32


class Ctrl(Structure):
    _fields_ = [("enable", c_uint32, 1), ("mode", c_uint32, 3), ("div", c_uint32, 12)]


class Uart(Structure):
    _fields_ = [("data", c_uint32), ("ctrl", Ctrl)]


class Dev(Structure):
    _fields_ = [("id", c_uint32), ("uart", Uart)]


def main():
    p = mmio.at(Dev, 0x40000034)
    for i in range(N):
        p.uart.ctrl.enable = 1
        t = p.uart.ctrl.enable
        p.uart.ctrl.enable = 0
        t = p.uart.ctrl.enable


main()
