# args: --svd effects.svd --trace
import mmio, sim
from chip import FX

def attempt(action):
    try:
        action()
    except Exception as error:
        print(type(error).__name__)

sim.poke("FX.EVENTS", 0x2013)
print(FX.EVENTS, FX.LOCK, FX.FIFO, FX)
attempt(lambda: setattr(FX.EVENTS, "ACK", 1))  # LIMIT needs keeping
attempt(lambda: mmio.modify(FX.EVENTS, ACK=1))
def set_bit():
    FX.EVENTS |= 0x10
attempt(set_bit)
FX.EVENTS.LIMIT = 7  # nothing else does
events = mmio.read(FX.EVENTS)
print(events.COUNT, events.ACK, events.LIMIT, sim.peek("FX.EVENTS.COUNT"))
print(FX.LOCK.TAKEN, FX.LOCK.TAKEN)
FX.LOCK.TAKEN = 0
FX.FIFO.DATA = 0x80000001
