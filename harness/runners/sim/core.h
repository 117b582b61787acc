/* The contract between a simulated CPU and the host program that measures code on it.
 * A simulator is the host's sources and one core, compiled together. */
#ifndef SIM_CORE_H
#define SIM_CORE_H

#include "step.h"

#define INLINE      static inline __attribute__((always_inline))
#define UNLIKELY(x) __builtin_expect(!!(x), 0)

INLINE uint32_t rotated(uint32_t value, unsigned right)
{
    return value >> (right & 31) | value << (-right & 31);
}

/* Bits of core.events, from which the host tells a function from the interrupts and tasks that cut into it.
 */
enum {
    /* The step entered a handler and ran no instruction. It also sets `called` and `interrupt_frame`. */
    ENTERED_INTERRUPT = 1,
    /* The step returned from a handler, and its cycles include all that the return takes. Only a core that
     * `links` reports this, since on the others the stack shows it. With ENTERED_INTERRUPT, it went straight
     * on to another handler, and no frame was popped or pushed. */
    LEFT_INTERRUPT = 2,
    /* An instruction gave core.stack a value from a register or from memory, so it may be another task's. */
    LOADED_STACK = 4,
    TRAPPED = 8, /* with ENTERED_INTERRUPT: an instruction asked for it. A bare trap's step is that one's. */
    USED_ACCELERATOR = 16, /* in a step with flows: those flows depend on state that is in no place */
};

/* What the host reads between instructions. Addresses count bytes. */
typedef struct {
    uint32_t pc;
    uint32_t stack;    /* the lowest address that the stack holds; never a half-written value */
    uint64_t cycles;   /* since reset */
    bool called;       /* set by a call or an interrupt's entry; the host clears it */
    uint32_t modelled; /* a bit for each cause that was met (cause_name in devices.h); the host clears it */
    bool halted;       /* the program can never go on: it spins or sleeps with interrupts off */
    bool links;        /* a call leaves its return address in a register, and the stack as it was */
    /* With `links`: an interrupt pushes nothing, and its handler saves registers and changes stacks itself.
     */
    bool has_bare_traps;
    bool has_cache;    /* so that a data address can change the time */
    const char *fault; /* why the program crashed, or NULL */
    /* Bytes by which the program starts its stack above the board's RAM. They come off the stack's room. */
    uint32_t stack_overhang;
    uint32_t events;          /* the host clears it */
    uint32_t interrupt_frame; /* the lowest address that the last entry pushed to, on the interrupted stack */
    /* The lowest address at which a handler stored registers just below a task's stack pointer, without
     * moving it, as a Cortex-M's kernel does. The host clears it. */
    uint32_t saved_context;
    uint32_t exit_cycles; /* with LEFT_INTERRUPT: what the return took beyond its instruction */
    uint64_t leapt_over;  /* instructions that leaps have run besides their first */
    /* How many of the first places core_register reads. No call is replayed unless the stack pointer is one.
     */
    unsigned readable_places;
} core_state;

extern core_state core;

/* The registers that a function must preserve, by name, ending with NULL. */
extern const char *const core_saved_names[];
uint32_t core_saved_register(size_t index);

/* The peripherals and events whose timing the core does not know exactly, ending with NULL. */
extern const char *const core_cause_names[];

/* In this order: core_create, core_load for each segment of the image, core_reset. */
void core_create(void);
void core_load(uint32_t address, const uint8_t *bytes, size_t size);
void core_reset(void);

/* Runs one instruction, or enters one interrupt, or lets time pass while asleep. */
void core_step(void);

/* For a loop that has no observer. It is core_step, unless the core can go faster by running on: at most
 * until an instruction has jumped or moved the stack, or host_stops_at. An interrupt's entry is always a leap
 * of its own. */
void core_leap(void);

/* As core_step, and adds the step's flows to a report, in as much detail as this core has. The host fills in
 * the rest, and asks only for an observer that needs flows. */
void core_step_with_flows(step_report *report) __attribute__((noinline));
/* The same, but the core may run on through instructions that decide nothing, as far as core_leap. It then
 * moves the report's pc to each in turn. A core need not define this. */
void core_leap_with_flows(step_report *report);
extern const detail core_detail;
extern const char *const core_place_names[]; /* ending with NULL */
uint32_t core_register(unsigned number);     /* the value of a general register, or other readable place */

/* At a function's first instruction: where it will return to. It changes nothing. */
uint32_t core_return_address(void);

/* The host is about to time a call from here. A core need not define this. */
void core_begin_call(void);

/* After a return: what it took because of the caller's code at core.pc, which an empty function would take
 * too. A core need not define this. */
unsigned core_landing_cycles(void);

/* After LOADED_STACK: whether the code just before worked the value out from the stack pointer itself, as it
 * does for a frame. */
bool core_stack_is_derived(void);

/* The register that holds a function's first argument, and then its result, if each is a pointer or a size.
 */
uint32_t core_argument(void);

/* Data memory, without side effects or time passing. */
uint8_t core_read(uint32_t address);
void core_write(uint32_t address, uint8_t value);

/* Given by the host. Options are NAME=VALUE on the command line; numbers are as in C. */
const char *option(const char *name); /* NULL if absent */
uint64_t option_number(const char *name, uint64_t absent);
bool has_feature(const char *name); /* whether the option `features` lists it */
/* Whether the host must see the core arrive at this address, even without a jump. It never changes. */
bool host_stops_at(uint32_t pc);
/* Reports a mistake of the simulated program, which ends the run. Only the first one is kept. */
void fault(const char *format, ...) __attribute__((cold, format(printf, 1, 2)));
/* Ends the program over a problem with its set-up, as opposed to one with the simulated code. */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
