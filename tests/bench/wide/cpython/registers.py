N = 200000
from ctypes import Structure, c_uint32


class Control(Structure):
    _fields_ = [("EN", c_uint32, 1), ("PARITY", c_uint32, 2), ("", c_uint32, 5), ("DIV", c_uint32, 8)]


class Uart(Structure):
    _fields_ = [("CTRL", Control), ("SCRATCH", c_uint32)]


UART = Uart()


def main():
    uart = UART
    total = 0
    for i in range(N):
        uart.CTRL.DIV = i & 255
        uart.CTRL.EN = i & 1
        uart.SCRATCH = i
        total += uart.CTRL.DIV + uart.CTRL.EN + uart.SCRATCH
    print(total)


main()
