/* Runs a program on the core that it is linked with, and times calls of the watched functions.
 *
 * Options     watch=ADDRESS, watch_empty=ADDRESS   the functions to time
 *             exchange=ADDRESS, mailbox=ADDRESS    the firmware's port (firmware/port_simulator.c)
 *             stack_floor=ADDRESS                  where static data ends
 *             limit=CYCLES                         for one timed call, and for the code around it
 *             progress=CYCLES                      so often, a call says how far it is on standard error
 *             hashing=ADDRESS,...                  the functions whose share of a call is counted (hashing.h)
 *             observe=NAME                         of calls to `watch`; see observer.h
 * Input       load ADDRESS HEX, and the lines of sampler/sampler.h; then, any number of times:
 *             request HEX           serve the port until the firmware ends its response
 *             call                  run until the first call of a watched function has returned
 *             sample                run, and time every call (sampler/sampler.h)
 *             settle CYCLES         run on, until the program halts at the latest
 *             read ADDRESS SIZE     give data memory as the response
 *             run                   run for good, as a board does, with the UART on a line (line.h)
 *             The observer `track` has further lines (tracker.h).
 * Output      One JSON object for each of the last six. One with a `status` is the last. */
#define _POSIX_C_SOURCE 200809L
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "devices/devices.h"
#include "devices/waits.h"
#include "hashing.h"
#include "sampler/sampler.h"
#include "stack_depth.h"
#include "tracker.h"

enum { GET, PUT, END, SERVED };
enum { MAX_SAVED = 64, MAX_RESPONSE = 1 << 24 };
/* Cycles that our own firmware may always take around a call, so that a low limit is for the call alone. */
enum { DRIVER_CYCLES = 100000000 };

core_state core;
uint64_t cycle_limit;
uint32_t stack_floor;

static uint32_t watch, watch_empty, exchange, mailbox;
static const observer *chosen;
static hashing_functions hashing;
static uint64_t progress_step;

static struct {
    bool made;
    uint64_t cycles;
    hashing_time hashing;
    uint32_t stack, modelled;
    const char *clobbered;
    const observer *observer;
} call;

__attribute__((weak)) void core_begin_call(void) {}

__attribute__((weak)) unsigned core_landing_cycles(void)
{
    return 0;
}

static void print_answer_end(bool has_samples)
{
    printf("\"");
    if (has_samples)
        print_samples();
    if (call.made) {
        printf(", \"cycles\": %" PRIu64 ", \"stack\": %" PRIu32 ", \"modelled\": ", call.cycles, call.stack);
        print_causes(call.modelled);
        if (hashing.count && !call.hashing.is_inside)
            printf(", \"hashing\": %" PRIu64, call.hashing.cycles);
        if (call.clobbered)
            printf(", \"clobbered\": \"%s\"", call.clobbered);
        if (call.observer)
            call.observer->print();
    }
    print_waits();
    printf("}\n");
    call.made = false;
}

static void check_stack(void)
{
    if (core.stack < lowest_allowed())
        overflow(lowest_allowed() - core.stack);
}

__attribute__((weak)) void core_leap(void)
{
    core_step();
}

__attribute__((weak)) void core_leap_with_flows(step_report *report)
{
    core_step_with_flows(report);
}

bool host_stops_at(uint32_t pc)
{
    return sampler_stops_at(pc) || tracker_stops_at(pc);
}

static detail detail_for(const observer *observer)
{
    return observer->needs ? observer->needs() : PATH_ONLY;
}

/* When a call that has run for so many cycles must next be looked at. */
static uint64_t next_pause(uint64_t run)
{
    return cycle_limit - run > progress_step ? run + progress_step : cycle_limit;
}

/* Inlined, so that a call with no observer but the stack's has a loop of its own. */
INLINE void run_call(const call_entry entry, const observer *observer, bool times_hashing)
{
    const uint64_t start = core.cycles, deadline = start + cycle_limit;
    uint64_t pause = start + next_pause(0);
    hashing_time hashed = {0};
    const bool with_flows = observer && detail_for(observer) > PATH_ONLY;
    step_report step;
    step.wanted = observer ? detail_for(observer) : PATH_ONLY;
    core.called = false;
    stack_depth depth = stack_depth_begin(&entry);
    if (observer)
        observer->begin(&entry);
    do {
        take_step(&step, observer == &tracker ? !tracker_may_leap() : observer != NULL, with_flows);
        if (UNLIKELY(stack_depth_after_step(&depth, &step)))
            check_stack();
        if (UNLIKELY(core.fault) || UNLIKELY(core.halted) || UNLIKELY(core.cycles > pause)) {
            check_wrapped_stack(lowest_allowed());
            check_running(deadline, "inside the call");
            fprintf(stderr, "progress %" PRIu64 "\n", pause - start);
            pause = start + next_pause(pause - start);
        }
        if (times_hashing)
            hashing_after_step(&hashed, &hashing);
        if (observer) {
            step.called = core.called;
            core.called = false;
            observer->after_step(&step);
        }
    } while (core.pc != entry.return_address || core.stack + core.links <= entry.stack);
    call.stack = stack_depth_bytes(&depth);
    call.hashing = hashed;
}

/* From the function's first instruction through its return. */
static void time_call(void)
{
    uint32_t saved[MAX_SAVED];
    for (size_t i = 0; core_saved_names[i]; i++)
        saved[i] = core_saved_register(i);
    core_begin_call();
    const call_entry entry = {core.pc, core.stack, core_return_address()};
    const uint64_t start = core.cycles;
    core.modelled = 0;
    forget_waits();
    check_stack();
    call.observer = core.pc == watch ? chosen : NULL;
    if (call.observer)
        run_call(entry, call.observer, hashing.count);
    else if (hashing.count)
        run_call(entry, NULL, true);
    else
        run_call(entry, NULL, false);

    call.made = true;
    call.cycles = core.cycles - start;
    call.modelled = core.modelled;
    call.clobbered = NULL;
    for (size_t i = 0; core_saved_names[i]; i++)
        if (saved[i] != core_saved_register(i))
            call.clobbered = core_saved_names[i];
}

/* Runs untimed code until it reaches the port or a watched function. */
static void advance(void)
{
    const uint64_t deadline =
        core.cycles + (mailbox && cycle_limit < DRIVER_CYCLES ? DRIVER_CYCLES : cycle_limit);
    do {
        uint32_t before = core.stack;
        if (chosen == &tracker)
            tracker_step(mailbox);
        else if (mailbox) /* our own firmware, which comes to each of those by a jump */
            core_leap();
        else
            core_step();
        if (before >= lowest_allowed()) /* else start-up code has yet to set the stack pointer */
            check_stack();
        check_running(deadline, call.made ? "after the call" : "without calling the function");
    } while (core.pc != exchange && core.pc != watch && core.pc != watch_empty);
    give_up_recording(); /* or a replay would run past this place */
}

/* Or until the program that started this one has gone. */
static void run_for_good(void)
{
    for (const pid_t parent = getppid(); getppid() == parent;) {
        for (unsigned steps = 1 << 20; steps && !core.fault && !core.halted; steps--)
            core_step();
        check_running(UINT64_MAX, "on the virtual board");
    }
}

/* An interrupt that is taken at the port returns to it, and must not have the same byte served twice. */
static uint8_t take_from_mailbox(void)
{
    const uint8_t wanted = core_read(mailbox);
    core_write(mailbox, SERVED);
    return wanted;
}

static void serve(char *request)
{
    const size_t size = from_hex(request);
    for (size_t received = 0, sent = 0;;) {
        advance();
        if (core.pc != exchange) {
            time_call();
            continue;
        }
        const uint8_t wanted = take_from_mailbox();
        if (wanted == GET && chosen == &tracker)
            tracker_serve(mailbox + 1);
        if (wanted == GET && received < size)
            core_write(mailbox + 1, (uint8_t)request[received++]);
        else if (wanted == PUT && sent++ < MAX_RESPONSE)
            printf("%02x", core_read(mailbox + 1));
        else if (wanted == END)
            return;
        else if (wanted != SERVED)
            give_up("crashed", "the firmware lost its place in the request");
    }
}

static void answer(const char *command, char *rest)
{
    printf("{\"response\": \"");
    if (!strcmp(command, "request")) {
        serve(rest);
    } else if (!strcmp(command, "call")) {
        if (core.pc != watch)
            advance();
        time_call();
    } else if (!strcmp(command, "sample")) {
        run_sampler();
    } else if (!strcmp(command, "settle")) {
        uint64_t deadline = core.cycles + strtoull(rest, NULL, 0);
        while (!core.fault && !core.halted && core.cycles < deadline)
            core_step();
    } else if (!strcmp(command, "run")) {
        run_for_good();
    } else if (!strcmp(command, "follow") || !strcmp(command, "findings")) {
        tracker_answer(strtoull(rest, NULL, 0));
        return;
    } else if (!strcmp(command, "read")) {
        uint32_t address = (uint32_t)strtoul(rest, &rest, 0);
        for (unsigned long size = strtoul(rest, NULL, 0); size; size--)
            printf("%02x", core_read(address++));
    } else {
        fail("unknown command %s", command);
    }
    print_answer_end(!strcmp(command, "sample"));
}

static const observer *observer_named(const char *name)
{
    static const observer *const observers[] = {&profiler, &tracer, &step_logger, &tracker, NULL};
    for (const observer *const *each = observers; *each; each++) {
        if (strcmp((*each)->name, name))
            continue;
        if (detail_for(*each) > core_detail)
            fail("this simulator does not report all that the observer %s needs", name);
        return *each;
    }
    fail("unknown observer %s", name);
}

int main(int argc, char **argv)
{
    arguments = argv + (argc > 0);
    watch = (uint32_t)option_number("watch", UINT32_MAX);
    watch_empty = (uint32_t)option_number("watch_empty", UINT32_MAX);
    exchange = (uint32_t)option_number("exchange", UINT32_MAX);
    mailbox = (uint32_t)option_number("mailbox", 0);
    stack_floor = (uint32_t)option_number("stack_floor", 0);
    cycle_limit = option_number("limit", 2000000000);
    progress_step = option_number("progress", UINT64_MAX);
    read_hashing_functions(&hashing);
    core_create();
    if (option("observe"))
        chosen = observer_named(option("observe"));

    bool started = false;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, stdin) > 1;) {
        char *rest = line + strcspn(line, " \n");
        if (*rest)
            *rest++ = 0;
        if (!strcmp(line, "load")) {
            uint32_t address = (uint32_t)strtoul(rest, &rest, 0);
            core_load(address, (uint8_t *)rest + 1, from_hex(rest + 1));
        } else if (!sampler_takes(line, rest) && !tracker_take(line, rest)) {
            if (!started) {
                core_reset();
                probe_wait();
            }
            started = true;
            answer(line, rest);
        }
    }
    free(line);
    return 0;
}
