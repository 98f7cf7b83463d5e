/*
 * Runs the built sketch on simavr's ATmega328P, with its serial port on standard input and output.
 * The front right and rear left sensors see dark once the wheels have run for 200 ms.
 */
#include <simavr/avr_adc.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>

#include <stdbool.h>
#include <stdio.h>

enum { CYCLES_PER_MILLISECOND = 16000, PORT_B = 0x25, PORT_D = 0x2B };

static bool line_ended;

static void print_byte(avr_irq_t *irq, uint32_t byte, void *unused)
{
    (void)irq;
    (void)unused;
    putchar((int)byte);
    line_ended = byte == '\n';
}

/* The sketch's pins 2 and 4 turn the left wheel, and 7 and 8 the right. */
static int left_wheel(const avr_t *avr)
{
    return (avr->data[PORT_D] >> 2 & 1) - (avr->data[PORT_D] >> 4 & 1);
}

static int right_wheel(const avr_t *avr)
{
    return (avr->data[PORT_D] >> 7 & 1) - (avr->data[PORT_B] & 1);
}

static void run_a_millisecond(avr_t *avr)
{
    const avr_cycle_count_t end = avr->cycle + CYCLES_PER_MILLISECOND;
    while (avr->cycle < end && avr_run(avr) == cpu_Running)
        continue;
}

static void await_reply(avr_t *avr)
{
    int left = 0;
    int right = 0;
    int running = 0;
    line_ended = false;
    for (int waited = 0; waited < 2000 && !line_ended; waited++) {
        run_a_millisecond(avr);
        if (left_wheel(avr) && right_wheel(avr)) {
            left = left_wheel(avr);
            right = right_wheel(avr);
            running++;
        }
        for (int sensor = ADC_IRQ_ADC1; running == 200 && sensor <= ADC_IRQ_ADC2; sensor++)
            avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, sensor), 4000);
    }
    if (running)
        printf("wheels %d %d for %d ms\n", left, right, (running + 5) / 10 * 10);
}

int main(int argc, char **argv)
{
    static elf_firmware_t firmware;
    avr_t *const avr = avr_make_mcu_by_name("atmega328p");
    if (argc != 2 || !avr || avr_init(avr) || elf_read_firmware(argv[1], &firmware))
        return 1;
    avr_load_firmware(avr, &firmware);
    avr->frequency = 1000 * CYCLES_PER_MILLISECOND;
    avr->vcc = avr->avcc = avr->aref = 5000;
    uint32_t no_flags = 0;
    avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &no_flags);
    avr_irq_t *const uart = avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), 0);
    avr_irq_register_notify(uart + UART_IRQ_OUTPUT, print_byte, NULL);

    for (int i = 0; i < 10; i++)
        run_a_millisecond(avr);
    for (int byte = 0; (byte = getchar()) != EOF;) {
        avr_raise_irq(uart + UART_IRQ_INPUT, byte);
        if (byte == '\n')
            await_reply(avr);
    }
    return 0;
}
