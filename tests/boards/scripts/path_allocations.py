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
    for warm in 0, 1:
        # These loops need no iterators, for which there would be no room.
        path = 6
        while path:
            path -= 1
            size = 20 * warm
            while size:
                try:
                    ballast = (ballast,) * size
                except MemoryError:
                    size -= 1
            try:
                if path == 5:
                    device.block.channel.word = 0xDEADBEEF
                elif path == 4:
                    assert device.block.channel.word == 0xDEADBEEF
                elif path == 3:
                    device.block.channel.bits = 0x7EADBEEF
                elif path == 2:
                    assert device.block.channel.bits == 0x7EADBEEF
                elif path == 1:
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
