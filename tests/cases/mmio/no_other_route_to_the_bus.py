# args: --svd awkward.svd --trace
import mmio, sim
from chip import DMA, UART, UART2
from ctypes import *

def attempt(action):
    try:
        action()
    except Exception as error:
        print(type(error).__name__)

attempt(lambda: bytes(UART))
attempt(lambda: bytes(UART.CTRL))
attempt(lambda: bytearray(UART.CTRL))
attempt(lambda: memmove(byref(UART), b"abcd", 4))
attempt(lambda: memset(byref(UART.CTRL), 0, 4))
attempt(lambda: c_uint32.from_buffer_copy(UART.CTRL))
attempt(lambda: list(UART))
attempt(lambda: list(UART.CTRL))
attempt(lambda: hex(UART.CTRL))
attempt(lambda: UART.CTRL + 1)
attempt(lambda: 1 & UART.CTRL)
attempt(lambda: UART.CTRL != 0)
attempt(lambda: -UART.CTRL)
attempt(lambda: setattr(UART2, "CTRL", UART.CTRL))
attempt(lambda: setattr(UART, "SCRATCH", UART.CTRL))
attempt(lambda: setattr(UART.CTRL, "DIV", 1.0))
attempt(lambda: setattr(DMA, "SLOT", (1, 2, 3, 4)))
attempt(lambda: DMA.CH.__setitem__(0, DMA.CH[1]))
attempt(lambda: type(UART)())
attempt(lambda: mmio.read(UART))
attempt(lambda: delattr(UART, "CTRL"))
attempt(lambda: mmio.modify(UART.CTRL, EN=1, ENN=1))
attempt(lambda: mmio.write(UART.STATUS, IE=1, BUSY=1))
attempt(lambda: int(UART.TX))
attempt(lambda: mmio.read(UART.KICK))
attempt(lambda: UART.CTRL.__ior__(-1))
attempt(lambda: UART.HALF.__iand__(1 << 16))
print(dir(UART.RX), hasattr(UART, "RX"), type(UART) is type(UART2))
