# args: --svd effects.svd --trace
import mmio, sim
from chip import FX

def attempt(action):
    try:
        action()
    except Exception as error:
        print(type(error).__name__)

sim.poke("FX.KINDS", 0xA5555555)
FX.KINDS.PLAIN = 3
print(hex(sim.peek("FX.KINDS")))
FX.KINDS = 0x03333333
print(hex(sim.peek("FX.KINDS")))
FX.KINDS ^= 0x1001
mmio.write(FX.KINDS, W0C=0)
sim.poke("FX.WIPE", 0x9A0)
FX.WIPE.PLAIN = 1
print(hex(sim.peek("FX.WIPE")))
sim.poke("FX.FLAGS", 0x13)
FX.FLAGS.A = 1  # B inherits its effect, and MASK has its own
print(hex(sim.peek("FX.FLAGS")))
sim.poke("FX.PENDING", 0x70)
FX.PENDING |= 0x10  # an integer member, yet the other flags stay
FX.PENDING = FX.PENDING
FX.KEY = 1
FX.KEY = 2
print(FX.KEY)
attempt(lambda: setattr(FX.FUSE, "A", 1))
mmio.modify(FX.FUSE, A=1, B=2)
FX.INTSET.RX = "Unmask"
attempt(lambda: setattr(FX.INTSET, "RX", "Masked"))
FX.INTSET["in"] = True
