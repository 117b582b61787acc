/* What the mutation driver needs of a CPU. Options are read as in sim/core.h. */
#ifndef MUTATION_MACHINE_H
#define MUTATION_MACHINE_H

#include "core.h"

/* Where an instruction's carry comes from. A source below these is the register of that number. */
enum { FLAG = 16, INVERTED_FLAG, MULTIPLIER };

typedef enum { ABSENT, IDLE, LIVE } carry_state;

/* With core_create, core_load, core_reset, core_read and core_write. */

void machine_save(void);
void machine_restore(void);

/* Sets up a call by the C convention, with the stack that the machine has. */
enum { ARGUMENTS = 4 };
void machine_enter(uint32_t function, const uint32_t arguments[ARGUMENTS], uint32_t back);

/* Calls the driver's `before` ahead of each instruction until it says no. False after a crash. */
bool machine_run(void);
bool before(uint32_t pc);

/* Of the instruction that is about to run. A carry is ABSENT if that does not read the source after all. */
carry_state machine_carry(unsigned source);
void machine_drop(unsigned source);

#endif
