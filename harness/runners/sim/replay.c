/* Keeps the summaries of the calls from each site (summary.h), and chooses which calls to record. */
#include <inttypes.h>

#include "summary.h"

enum { SITE_SLOTS = 1 << 14, MAX_SITES = SITE_SLOTS / 2, MAX_SUMMARIES = 64 }; /* the last is for one site */
enum { MAX_KEPT_BYTES = 1 << 24 };                                             /* in all summaries */

/* The calls of one function from one place, at one depth of the stack. */
typedef struct {
    call_entry entry;
    uint32_t count, hits, misses;
    bool is_used, is_hopeless;
    summary *summaries; /* the latest to fit comes first */
} site;

uint64_t replayed_instructions;

static site sites[SITE_SLOTS], *recorded;
static size_t site_count, kept_bytes;

static site *site_of(call_entry entry)
{
    size_t slot = (entry.return_address * 0x9e3779b1 + entry.stack * 0x85ebca6b) >> 18;
    for (; sites[slot].is_used; slot = (slot + 1) % SITE_SLOTS) {
        const call_entry *known = &sites[slot].entry;
        if (known->pc == entry.pc && known->stack == entry.stack &&
            known->return_address == entry.return_address)
            return &sites[slot];
    }
    if (site_count == MAX_SITES)
        return NULL;
    site_count++;
    sites[slot] = (site){entry, .is_used = true};
    return &sites[slot];
}

static bool holds_now(const machine_state *state)
{
    for (const place_state *each = state->places; each < state->places + state->place_count; each++) {
        const shadow held = place_shadows[each->at];
        if (held.bits != each->held.bits || held.secrets != each->held.secrets ||
            (each->needed && (core_register(each->at) ^ each->value) & each->needed))
            return false;
    }
    for (const byte_state *each = state->bytes; each < state->bytes + state->byte_count; each++)
        if (shadow_at(each->address) != each->held ||
            (each->needed && (core_read(each->address) ^ each->value) & each->needed))
            return false;
    return true;
}

static void set_shadows(const machine_state *state)
{
    for (const place_state *each = state->places; each < state->places + state->place_count; each++) {
        place_shadows[each->at] = each->held;
        forget_reach(each->at);
    }
    for (const byte_state *each = state->bytes; each < state->bytes + state->byte_count; each++)
        set_shadow_at(each->address, (uint8_t)each->held, each->held >> 8);
}

static const summary *fitting(site *at)
{
    for (summary **link = &at->summaries, *each; (each = *link); link = &each->next)
        if (holds_now(&each->before)) {
            *link = each->next;
            each->next = at->summaries;
            return at->summaries = each;
        }
    return NULL;
}

/* Recording is slow, so a first call is not worth it, and summaries that seldom fit are made ever more
 * rarely. */
static bool is_worth_recording(const site *at)
{
    const bool is_due = at->count < 2 + at->hits / 2 || !(at->misses & (at->misses - 1));
    return at->misses > 1 && is_due && at->count < MAX_SUMMARIES && kept_bytes < MAX_KEPT_BYTES;
}

static void run_plainly(const summary *like, const call_entry *entry)
{
    uint64_t leaps = 0;
    const uint64_t end = core.leapt_over + like->instructions;
    for (; core.leapt_over + leaps < end && !core.fault; leaps++)
        core_leap();
    core.leapt_over += leaps;
    if (core.fault)
        return;
    if (core.leapt_over != end || core.pc != entry->return_address || core.stack != like->last_stack)
        fail("the call of 0x%" PRIx32 " left the path of an earlier one that began alike", entry->pc);
    core.leapt_over--; /* it counts as one step */
    core.called = false;
}

const summary *replay_call(step_report *whole)
{
    site *at = recorded ? NULL : site_of((call_entry){core.pc, core.stack, core_return_address()});
    if (!at)
        return NULL;
    const summary *found = fitting(at);
    if (!found) {
        at->misses++;
        if (!at->is_hopeless && is_worth_recording(at)) {
            recorded = at;
            begin_summary();
        }
        return NULL;
    }
    at->hits++;
    replayed_instructions += found->instructions;
    run_plainly(found, &at->entry);
    set_shadows(&found->after);
    whole->pc = at->entry.pc;
    whole->next_pc = core.pc;
    whole->stack = core.stack;
    whole->called = false;
    whole->flow_count = 0;
    return found;
}

static void end_recording(summary *made)
{
    if (made) {
        made->next = recorded->summaries;
        recorded->summaries = made;
        recorded->count++;
        kept_bytes += made->before.byte_count + made->after.byte_count;
    }
    recorded->is_hopeless = !made;
    recorded = NULL;
    flow_listener = NULL;
}

void give_up_recording(void)
{
    if (recorded)
        end_recording(NULL);
}

void record_step(const step_report *step)
{
    const call_entry *entry = &recorded->entry;
    const bool is_fit = end_summary_step(step);
    if (is_fit && step->next_pc == entry->return_address && step->stack + core.links > entry->stack)
        end_recording(end_summary());
    else if (!is_fit || step->stack > entry->stack)
        end_recording(NULL);
}
