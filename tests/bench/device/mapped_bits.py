N = 1000
# ops per iteration: 2; one op = one set and one get of a field of the chip's map; the peer's row: bitfield
from chip import TIM2


def main():
    p = TIM2.CR1
    for i in range(N):
        p.URS = 1
        t = p.URS
        p.URS = 0
        t = p.URS


main()
