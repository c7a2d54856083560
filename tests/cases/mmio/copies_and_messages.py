# args: --svd awkward.svd --trace
import mmio, sim
from chip import DMA, UART, UART2
from ctypes import *

copy = mmio.read(UART.CTRL)
copy.PARITY = "Even"
copy.DIV = 0x105  # RAM truncates
print(copy, copy == 0x504, copy & 4, bytes(copy).hex())
UART.CTRL = copy
print(UART.CTRL)
mmio.at(type(UART), 0x40002000).SCRATCH = 1
for view, name, value in [
    (UART, "CRTL", 0),
    (UART.CTRL, "PARITY", "odd"),
    (UART.KICK, "A", 1),
    (DMA.CH[1].MODE, "P0", 4),
]:
    try:
        setattr(view, name, value)
    except Exception as error:
        print(error)
