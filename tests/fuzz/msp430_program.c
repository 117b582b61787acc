/* A libFuzzer target: each input is a program, run from RAM on the core that the command line describes.
 * The core cannot be reset, so memory and peripherals carry over, and a failure may need the whole seeded
 * run. */
#include <stdlib.h>
#include <string.h>

#include "cpu.h"
#include "host.h"

enum { ORIGIN = 0x2400, ROOM = 0x400, STEPS = 400, VECTORS = 0xFF80 };

core_state core;

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    /* libFuzzer takes NAME=VALUE for a folder, so these follow its -ignore_remaining_args. */
    (void)argc;
    arguments = *argv;
    core_create();
    for (uint32_t vector = VECTORS; vector <= RESET_VECTOR; vector += 2)
        core_load(vector, (const uint8_t[]){ORIGIN & 0xFF, ORIGIN >> 8}, 2);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *code, size_t size)
{
    core_load(ORIGIN, code, size < ROOM ? size : ROOM);
    core = (core_state){.cycles = core.cycles};
    memset(cpu.reg, 0, sizeof cpu.reg);
    core_reset();
    for (int step = 0; step < STEPS && !core.halted && !core.fault; step++) {
        uint64_t before = core.cycles;
        core_step();
        if (core.cycles <= before && !core.halted && !core.fault)
            abort();
        for (int i = 0; i < 16; i++)
            if (cpu.reg[i] > cpu.register_mask)
                abort();
        if (core.pc > cpu.register_mask || core.pc % 2)
            abort();
        core_return_address();
    }
    return 0;
}
