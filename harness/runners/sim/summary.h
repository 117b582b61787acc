/* What one call did to the shadows, and all that decided it. Another call that begins alike does the same,
 * so it can run without flows, at the speed of a plain run (replay.c).
 *
 * That rests on the rule of propagate.c: shadows follow from earlier shadows and from public bits alone. Of
 * the public bits, only some matter. They chose the path or an address, or they met a secret in a sum, a
 * product or a mask. The code must not change, and no interrupt may cut in. */
#ifndef SIM_SUMMARY_H
#define SIM_SUMMARY_H

#include "observer.h"
#include "shadow.h"

/* `needed` has the bits of the value that matter. */
typedef struct {
    place at;
    shadow held;
    uint32_t value, needed;
} place_state;

typedef struct {
    uint32_t address;
    byte_shadow held;
    uint8_t value, needed;
} byte_state;

typedef struct {
    place_state *places;
    byte_state *bytes;
    size_t place_count, byte_count;
} machine_state;

typedef struct summary {
    struct summary *next;
    machine_state before, after; /* what it read before writing it, and what it wrote */
    uint64_t instructions;
    uint32_t lowest_stack, last_stack;
} summary;

/* summary.c. Between these two, `propagate` tells of each flow, and `end_summary_step` of each step. */
void begin_summary(void);
summary *end_summary(void); /* NULL if the call rests on something that cannot be compared */
bool end_summary_step(const step_report *step); /* false if the call can have no summary */

/* replay.c */
void record_step(const step_report *step); /* while `flow_listener` is set */
void give_up_recording(void);              /* the shadows were changed from outside, or something was found */

/* At a function's first instruction. If a summary fits, this runs the whole call, and reports it as one step.
 * Otherwise it gives NULL, and may begin to record the call. */
const summary *replay_call(step_report *whole);
extern uint64_t replayed_instructions;

#endif
