N = 200000
from uctypes import BF_LEN, BF_POS, BFUINT32, UINT32, addressof, struct

CONTROL = {"EN": BFUINT32 | 1 << BF_LEN, "DIV": BFUINT32 | 8 << BF_POS | 8 << BF_LEN}
MEMORY = bytearray(8)
UART = struct(addressof(MEMORY), {"CTRL": (0, CONTROL), "SCRATCH": 4 | UINT32})


def main():
    uart = UART
    total = 0
    for i in range(N):
        uart.CTRL.DIV = i & 255
        uart.CTRL.EN = i & 1
        uart.SCRATCH = i
        total += uart.CTRL.DIV + uart.CTRL.EN + uart.SCRATCH
    print(total)


main()
