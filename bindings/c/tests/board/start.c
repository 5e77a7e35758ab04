// Runs `main` on a bare Cortex-M4 with no C library, and hands its result to the emulator.
#include <stdint.h>

int main(void);

void reset(void) {
    *(volatile uint32_t *)0xE000ED88 |= 0xFu << 20; // Turns the floating-point unit on.
    __asm__ volatile("dsb; isb" ::: "memory");
    const uint32_t exit_code[] = {0x20026, (uint32_t)main()};
    __asm__ volatile("mov r1, %0; movs r0, #0x20; bkpt 0xab" : : "r"(exit_code) : "r0", "r1", "memory");
}
