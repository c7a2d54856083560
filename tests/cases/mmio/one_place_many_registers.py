# args: --svd awkward.svd --trace
# One place in a program sees other registers, copies and Structures in turn.
import mmio
from chip import DMA, UART, UART2
from ctypes import Structure, c_uint32


class Nibble(Structure):
    _fields_ = [("done", c_uint32, 1), ("N", c_uint32, 4)]


def put(register, value):
    register.N = value


def mode(channel):
    return channel.MODE.P1


own, in_ram, copy = mmio.at(Nibble, 0x4000101C), Nibble(), mmio.read(UART.LOW)
UART.SCRATCH = 1
for value in (1, 2):
    for register in (UART.LOW, UART.HALF, UART2.HALF, own, in_ram, copy):
        put(register, value)
print(in_ram.N, copy.N)

# A new declaration holds for a place that has run before.
put(own, 3)
mmio.declare(Nibble, done="one_to_clear")
put(own, 4)
mmio.declare(Nibble, N="read_only")
try:
    put(own, 5)
except mmio.AccessError:
    print("refused")

print(mode(DMA.CH[1]))
try:
    mode(DMA.CH)
except AttributeError:
    print("needs an index")
