# args: --svd awkward.svd --trace
import mmio, sim
from chip import DMA, UART, UART2
from ctypes import *

def attempt(action):
    try:
        action()
    except Exception as error:
        print(type(error).__name__)

sim.on_write("UART.TX.DATA", lambda byte: sim.poke("UART.STATUS.DONE", 1))
sim.on_read("UART.CTRL.DIV", lambda stored: stored + 1)
sim.queue_reads("UART.STATUS.BUSY", [1, 1, 0])
while UART.STATUS.BUSY:
    pass
UART.TX.DATA = 0x41
print(UART.STATUS.DONE, UART.CTRL.DIV)
sim.expect("R+ UART.STATUS", "W UART.TX DATA=0x41", "R UART.STATUS.DONE 1", "R UART.CTRL")
attempt(lambda: sim.expect("R UART.ID"))
sim.fail_next_read("UART.STATUS")
attempt(lambda: mmio.modify(UART.STATUS, IE=1))
sim.on_read("UART.HALF", lambda stored: 1 // stored)
attempt(lambda: setattr(UART.HALF, "N", 1))
sim.set_poll_limit(2)
try:
    while not UART.LOW.N:
        pass
except mmio.AccessError as error:
    print(error)
attempt(lambda: sim.peek("UART.STATSU"))
attempt(lambda: sim.poke("UART.LOW", 256))
