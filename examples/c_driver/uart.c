/* A polling driver for the UART of Tintype's built-in chip.
 *
 * On the chip, READ and WRITE are volatile accesses. With HOST_TEST they go
 * through two function pointers that the test fills in. */

#include <stddef.h>
#include <stdint.h>

#ifdef HOST_TEST
struct bus {
    uint32_t (*read)(uint32_t address);
    void (*write)(uint32_t address, uint32_t value);
} bus;
#define READ(address) bus.read(address)
#define WRITE(address, value) bus.write(address, value)
#else
#define READ(address) (*(volatile uint32_t *)(address))
#define WRITE(address, value) (*(volatile uint32_t *)(address) = (value))
#endif

enum { CTRL = 0x40001000, STATUS = 0x40001004, TX = 0x4000100c };
enum { CTRL_EN = 1 << 0, STATUS_IE = 1 << 0, STATUS_DONE = 1 << 4 };
enum { MOST_POLLS = 100 };

struct uart_config {
    unsigned parity : 2;
    unsigned divisor : 8;
};

void uart_init(struct uart_config config)
{
    WRITE(CTRL, config.divisor << 8 | config.parity << 1 | CTRL_EN);
}

/* Returns how many bytes were sent before the port stalled. */
size_t uart_send(const char *text)
{
    size_t sent = 0;
    for (; text[sent]; sent++) {
        uint32_t status;
        int polls = 0;
        WRITE(TX, (uint8_t)text[sent]);
        while (!((status = READ(STATUS)) & STATUS_DONE))
            if (++polls == MOST_POLLS)
                return sent;
        /* Writing `status` back would also clear LOST. */
        WRITE(STATUS, (status & STATUS_IE) | STATUS_DONE);
    }
    return sent;
}
