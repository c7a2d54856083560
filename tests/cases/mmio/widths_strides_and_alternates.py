# args: --svd effects.svd --trace
import mmio, sim
from chip import FX
from ctypes import addressof, sizeof

def attempt(action):
    try:
        action()
    except Exception as error:
        print(type(error).__name__)

FX.WIDE.ACROSS = 0xAB
FX.WIDE.TOP = 1
FX.WIDE &= ~(1 << 63)
FX.COUNTER = 2**64 - 1
print(FX.COUNTER)
attempt(lambda: setattr(FX, "COUNTER", 2**64))
FX.SPARSE[-1] = 5
print(list(FX.SPARSE))
attempt(lambda: FX.SPARSE[-4])
FX.BANK[1].LANE[1].GAIN[1].STEP = 7
FX.BANK[0].LANE[1].GAIN[0] |= 1
print([hex(addressof(bank)) for bank in FX.BANK], sizeof(FX.WIDE))
sim.poke("FX.RBR", 0x52)
FX.THR = 0x54
print(FX.RBR, sim.peek("FX.THR"))
