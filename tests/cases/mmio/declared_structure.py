# args: --svd awkward.svd --trace
import mmio, sim
from chip import DMA, UART, UART2
from ctypes import *

class Status(Structure):
    _fields_ = [("ie", c_uint32, 1), ("busy", c_uint32, 1), ("gap", c_uint32, 2), ("done", c_uint32, 2), ("woke", c_uint32, 1)]

class Kick(Structure):
    _fields_ = [("a", c_uint32, 4), ("b", c_int32, 4)]

class Swapped(BigEndianStructure):
    _fields_ = [("high", c_uint32, 4), ("rest", c_uint32, 28)]

class Block(Structure):
    _fields_ = [("ctrl", c_uint32), ("status", Status), ("data", c_uint32 * 2), ("kick", Kick)]

def attempt(action):
    try:
        action()
    except Exception as error:
        print(type(error).__name__)

mmio.declare(Status, busy="read_only", done="one_to_clear", woke="zero_to_clear")
mmio.declare(Kick, "write_only", 0x30)
block = mmio.at(Block, 0x40001000)
sim.poke("UART.STATUS", 0x32)
block.status.ie = 1
block.status |= 0x10
mmio.modify(block.status, ie=0, done=2)
print(int(block.status), mmio.read(block.status).busy)
block.status = 0x41
block.status = Status(woke=1)
mmio.write(block.kick, a=1)
mmio.modify(block.kick, a=0, b=-1)
block.data[1] = 0x41
mmio.at(Swapped, 0x4000101C).high = 0xA
print(mmio.at(c_uint16, 0x40001016).value)
attempt(lambda: setattr(block.status, "busy", 1))
attempt(lambda: setattr(block.kick, "a", 1))
attempt(lambda: block.kick.a)
attempt(lambda: mmio.write(block.kick, b=8))
attempt(lambda: mmio.declare(Kick, a="readonly"))
attempt(lambda: mmio.declare(Kick, c="read_only"))
attempt(lambda: bool(block.status))
attempt(lambda: block.status == 0)
attempt(lambda: bytes(block))
attempt(lambda: mmio.read(block))
attempt(lambda: block.data.__init__(-1))
attempt(lambda: setattr(Block(), "status", block.status))
attempt(lambda: mmio.at(Block, -4))
