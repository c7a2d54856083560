# Prints how many accesses by a nested path fail once the heap is full to its last block: those allocate.
from chip import TIM2
from ctypes import Structure, c_uint32


class Channel(Structure):
    _fields_ = [("word", c_uint32), ("bits", c_uint32, 31)]


class Block(Structure):
    _fields_ = [("channel", Channel)]


class Device(Structure):
    _fields_ = [("block", Block)]


def main():
    device, ballast, failures = Device(), None, 0
    for warm in range(2):
        for path in range(6):
            for size in range(20 * warm, 0, -1):
                try:
                    while True:
                        ballast = (ballast,) * size
                except MemoryError:
                    pass
            try:
                if path == 0:
                    device.block.channel.word = 0xDEADBEEF
                elif path == 1:
                    assert device.block.channel.word == 0xDEADBEEF
                elif path == 2:
                    device.block.channel.bits = 0x7EADBEEF
                elif path == 3:
                    assert device.block.channel.bits == 0x7EADBEEF
                elif path == 4:
                    TIM2.ARR.ARR_H = 0xDEAD
                else:
                    assert TIM2.ARR.ARR_H == 0xDEAD
            except MemoryError:
                failures += 1
    # The heap must really be full, or the count means nothing.
    try:
        view = device.block
    except MemoryError:
        return failures


print(main())
