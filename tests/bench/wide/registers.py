N = 200000
# reads and writes simulated registers; the peers use plain memory
from chip import UART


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
