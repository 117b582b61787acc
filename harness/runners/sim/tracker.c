/* The observer `track` (tracker.h). Unlike the others, it also sees the steps between the timed calls, since
 * a secret may be decoded or copied before one begins.
 *
 * Options     addresses_leak=1  the chip has, or may have, a cache
 *             replays=1         repeated calls are replayed (summary.h), and add nothing to `stack`
 *             keep_secret=1     the `secret` bytes stay secret even where a call writes them
 *             stops_when_slow=1 `follow` takes no further call once those so far have passed the limit */
#include "tracker.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "devices/waits.h"

enum { MAX_STACK = 1 << 20 }; /* a stack pointer that is further off belongs to another task */

typedef enum { ENTRY, REGION_BEGIN, REGION_END } bound_kind;

typedef struct {
    uint32_t address;
    bound_kind kind;
} bound;

enum { BELOW_STACK = 256 }; /* bytes that assembly might use without moving the stack pointer */

static const uint32_t FIRST_EXC_RETURN = 0xffffff00, NO_RETURN = UINT32_MAX; /* the second is a region's */

bool is_checking;

static stretch *stretches;
static bound *bounds;
static size_t stretch_count, bound_count;
static char *incoming, *next_incoming; /* only the firmware of a benchmark has them */
static bool replays, keeps_secret, in_call, has_read_secret;
static call_entry entry;
static uint32_t lowest = UINT32_MAX, nested_handlers;
static uint64_t steps, first_public; /* of this call; the second counts from 1 */

static detail needs(void)
{
    addresses_leak = option_number("addresses_leak", core.has_cache);
    replays = option_number("replays", 0);
    return DATA_FLOW;
}

static void mark_stretches(bool also_public)
{
    for (const stretch *each = stretches; each < stretches + stretch_count; each++)
        if (!each->secrets && also_public)
            mark_bytes(each->start, each->size, 0);
    for (const stretch *each = stretches; each < stretches + stretch_count; each++)
        for (uint32_t i = 0; each->secrets && i < each->size; i++)
            set_shadow_at(each->start + i, 0xff, each->secrets);
}

static void keep_stretches_secret(const step_report *step)
{
    for (const data_flow *flow = step->flows; flow < step->flows + step->flow_count; flow++)
        for (size_t i = 0; flow->kind == FLOW_STORE && i < stretch_count; i++)
            for (uint32_t at = flow->address; at - flow->address < flow->bits / 8u; at++)
                if (stretches[i].secrets && at - stretches[i].start < stretches[i].size)
                    set_shadow_at(at, 0xff, stretches[i].secrets);
}

static void look_for_secrets(const step_report *step)
{
    for (const data_flow *flow = step->flows; flow < step->flows + step->flow_count; flow++)
        has_read_secret |= place_shadows[flow->to].bits || place_shadows[flow->a.from].bits;
}

/* What the driver left in registers and on the stack, as it coded the operands, is not the next call's doing.
 * Variables, the heap and the AES unit keep their secrets from one call to the next. */
static void forget_scratch(uint32_t stack)
{
    bool is_named = true;
    for (size_t i = 0; i <= NOWHERE; i++) {
        is_named = is_named && core_place_names[i];
        if (!is_named || strncmp(core_place_names[i], "AES", 3))
            place_shadows[i] = (shadow){0, 0};
    }
    if (lowest < stack)
        mark_bytes(lowest, stack - lowest, 0);
}

static void begin(const call_entry *call)
{
    if (incoming)
        forget_scratch(call->stack);
    else
        start_calls_here();
    mark_stretches(true);
    entry = *call;
    lowest = call->stack;
    steps = first_public = core.leapt_over = 0;
    is_checking = in_call = true;
    forget_waits();
    if (apply_marks(call->pc))
        first_public = 1;
}

static void end_call(uint32_t stack)
{
    const uint32_t room = incoming ? lowest - (uint32_t)option_number("stack_floor", 0) : 0;
    note_residue(lowest - (room < BELOW_STACK ? room : BELOW_STACK), stack);
    is_checking = in_call = false;
    mark_stretches(false);
}

INLINE void arrive(const step_report *step)
{
    follow_calls(step);
    steps++;
    if (step->stack < lowest && (incoming || entry.stack - step->stack < MAX_STACK))
        lowest = step->stack;
    if (UNLIKELY(!in_call) && !incoming)
        forget_device_secrets(); /* or to print a result would make every timer secret */
    if (UNLIKELY(stretch_count)) {
        if (!in_call || keeps_secret)
            keep_stretches_secret(step);
        if (in_call && !has_read_secret)
            look_for_secrets(step);
    }
    if (UNLIKELY(may_be_marked[step->next_pc / 2 % MARK_FILTER]) && apply_marks(step->next_pc) &&
        !first_public)
        first_public = steps + core.leapt_over;
    if (UNLIKELY(step->next_pc == entry.return_address) && in_call && step->stack + core.links > entry.stack)
        end_call(step->stack);
}

static __attribute__((noinline)) void try_replay(void)
{
    step_report whole;
    const summary *replayed = replay_call(&whole);
    if (!replayed || core.fault)
        return;
    if (replayed->lowest_stack < lowest)
        lowest = replayed->lowest_stack;
    arrive(&whole);
}

static void after_step(const step_report *step)
{
    propagate(step);
    if (UNLIKELY(flow_listener))
        record_step(step);
    arrive(step);
    if (UNLIKELY(step->called) && replays)
        try_replay();
}

static void print(void)
{
    if (first_public)
        printf(", \"first_public\": %" PRIu64, first_public);
}

const observer tracker = {"track", needs, begin, after_step, print};

void tracker_serve(uint32_t address)
{
    const bool is_secret = next_incoming && *next_incoming >= 'a';
    mark_bytes(address, 1, is_secret ? 1u << (*next_incoming - 'a') : 0);
    if (next_incoming && *next_incoming)
        next_incoming++;
}

bool tracker_take(const char *command, char *rest)
{
    if (!strcmp(command, "mark")) {
        add_mark(rest);
    } else if (!strcmp(command, "incoming")) {
        free(incoming);
        if (!(incoming = next_incoming = strdup(rest)))
            fail("the simulator is out of memory");
        forget_scratch(core.stack);
        forget_device_secrets();
        lowest = UINT32_MAX;
        is_checking = true;
    } else if (!strcmp(command, "entry") || !strcmp(command, "begin") || !strcmp(command, "end")) {
        const bound_kind kind = *command == 'b' ? REGION_BEGIN : !strcmp(command, "end") ? REGION_END : ENTRY;
        bounds = grow(bounds, bound_count, sizeof *bounds);
        bounds[bound_count++] = (bound){strtoul(rest, NULL, 0), kind};
    } else if (!strcmp(command, "secret") || !strcmp(command, "public")) {
        const uint32_t start = strtoul(rest, &rest, 0), size = strtoul(rest, &rest, 0);
        stretches = grow(stretches, stretch_count, sizeof *stretches);
        stretches[stretch_count++] =
            (stretch){start, size, *command == 's' ? 1u << strtoul(rest, NULL, 0) : 0};
    } else {
        return false;
    }
    return true;
}

/* The stretches are looked after between instructions, until a call has read one. */
bool tracker_may_leap(void)
{
    return !stretch_count || (in_call && has_read_secret && !keeps_secret);
}

bool tracker_stops_at(uint32_t pc)
{
    for (const bound *each = bounds; each < bounds + bound_count; each++)
        if (each->address == pc)
            return true;
    return may_be_marked[pc / 2 % MARK_FILTER];
}

static bool is_at(bound_kind kind)
{
    for (const bound *each = bounds; each < bounds + bound_count; each++)
        if (each->address == core.pc && each->kind == kind)
            return true;
    return false;
}

static const char *why_ended(uint64_t deadline)
{
    return core.fault ? "fault" : core.halted ? "halted" : core.cycles > deadline ? "limit" : NULL;
}

void tracker_step(bool may_leap)
{
    step_report step;
    step.wanted = DATA_FLOW;
    core.called = false;
    take_step(&step, !may_leap || !tracker_may_leap(), true);
    step.called = core.called;
    if (!core.fault)
        after_step(&step);
}

/* A handler has no return address, so its call ends with its exception. */
static bool handler_has_returned(void)
{
    if (entry.return_address < FIRST_EXC_RETURN || entry.return_address == NO_RETURN)
        return false;
    if (core.events & LEFT_INTERRUPT && !nested_handlers--)
        return true;
    nested_handlers += !!(core.events & ENTERED_INTERRUPT);
    return false;
}

/* A program that fails before the first call gives up as any other. After that, what was found still counts,
 * and the response is the text of any fault. */
static void follow_program(uint64_t most)
{
    const uint64_t patience = option_number("stops_when_slow", 0) ? cycle_limit : UINT64_MAX;
    uint64_t calls = 0, first_call = 0, deadline = core.cycles + cycle_limit;
    unsigned vector_steps = 0; /* 2 at a bare trap's vector, and 1 where its jump leads */
    keeps_secret = option_number("keep_secret", 0);
    mark_stretches(false);
    while (!why_ended(deadline) && (in_call || calls < most)) {
        if (!in_call && (is_at(ENTRY) || is_at(REGION_BEGIN))) {
            first_call = calls ? first_call : core.cycles;
            if (core.cycles - first_call > patience)
                break;
            const uint32_t back = vector_steps ? FIRST_EXC_RETURN : core_return_address();
            begin(&(call_entry){core.pc, core.stack, is_at(ENTRY) ? back : NO_RETURN});
            nested_handlers = 0;
            calls++;
            deadline = core.cycles + cycle_limit;
        }
        const bool was_in_call = in_call;
        core.events = 0;
        tracker_step(true);
        if (core.has_bare_traps)
            vector_steps = core.events & ENTERED_INTERRUPT ? 2 : vector_steps == 2 && !core.called;
        if (in_call && is_at(REGION_END))
            end_call(core.stack);
        else if (in_call && handler_has_returned())
            end_call(entry.stack);
        if (was_in_call && !in_call)
            deadline = core.cycles + cycle_limit;
    }
    if (!calls)
        check_running(deadline, "without calling the function");
    for (const char *c = core.fault; c && *c; c++)
        printf("%02x", (unsigned char)*c);
    printf("\", \"calls\": %" PRIu64 ", \"in_call\": %s, \"has_read_secret\": %s, \"pc\": %" PRIu32, calls,
           in_call ? "true" : "false", has_read_secret ? "true" : "false", core.pc);
    printf(", \"ended\": \"%s\"", why_ended(deadline) ? why_ended(deadline) : "calls");
}

void tracker_answer(uint64_t calls)
{
    if (calls)
        follow_program(calls);
    else
        printf("\"");
    print_findings();
    printf(", \"replayed\": %" PRIu64 "}\n", replayed_instructions);
}
