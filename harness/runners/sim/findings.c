/* What the tracker finds: leaks, each with the calls under way, and secrets that a call leaves behind. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tracker.h"

enum { MAX_DEPTH = 256, MAX_LEAKS = 1 << 15, SLOTS = 2 * MAX_LEAKS };
enum { MAX_CHAINS = 16 }; /* of calls that are kept apart for one instruction */

typedef struct {
    uint32_t site, return_address;
    uint32_t stack; /* just after the call */
    uint64_t hash;  /* of the sites up to this one */
} frame;

typedef struct {
    uint64_t key, count;
    uint32_t pc, secrets, *sites, depth, chains;
    flow_kind kind;
} leak;

static frame frames[MAX_DEPTH + 1]; /* the first stands for no call */
static size_t depth, outer_depth;
static leak leaks[MAX_LEAKS], *slots[SLOTS];
static size_t leak_count;
static bool has_more;

static struct {
    uint32_t stack_bytes, stack_secrets, places[C_PLACE];
    stretch *variables;
    size_t variable_count;
} residue;

static bool has_returned(const frame *top, const step_report *step)
{
    return step->stack > top->stack ||
           (core.links && step->stack == top->stack && step->next_pc == top->return_address);
}

static uint64_t hashed(uint64_t hash, uint32_t value)
{
    hash = (hash + value + 1) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

void follow_calls(const step_report *step)
{
    while (depth && has_returned(&frames[depth], step))
        depth--;
    if (!step->called)
        return;
    /* Thumb code also uses its call instruction to jump far, and never comes back. */
    if (core.links && !core.has_bare_traps && depth > outer_depth && frames[depth].stack == step->stack)
        depth--;
    if (depth < MAX_DEPTH) {
        const uint64_t hash = hashed(depth > outer_depth ? frames[depth].hash : 0, step->pc);
        frames[++depth] = (frame){step->pc, core_return_address(), step->stack, hash};
    }
}

void start_calls_here(void)
{
    outer_depth = depth ? depth - 1 : 0;
}

/* Where a call leaves it in a register, the function pushes it first, and so just below its frame's top. */
bool holds_return_address(uint32_t address)
{
    for (size_t i = 1; i <= depth; i++)
        if (core.links ? frames[i].stack - 1 - address < 4 : address - frames[i].stack < 2)
            return true;
    return false;
}

static leak **slot_for(uint64_t key)
{
    size_t at = key % SLOTS;
    while (slots[at] && slots[at]->key != key)
        at = (at + 1) % SLOTS;
    return &slots[at];
}

static leak *new_leak(leak **slot, uint64_t key, uint32_t pc, flow_kind kind)
{
    const size_t count = depth > outer_depth ? depth - outer_depth : 0;
    uint32_t *sites = malloc((count + 1) * sizeof *sites);
    if (!sites)
        fail("the simulator is out of memory");
    for (size_t i = 0; i < count; i++)
        sites[i] = frames[depth - i].site;
    leaks[leak_count] = (leak){.key = key, .pc = pc, .kind = kind, .sites = sites, .depth = count};
    return *slot = &leaks[leak_count++];
}

/* An instruction has an entry that counts its chains of calls and names the last, and one for each chain. */
void leak_found(uint32_t pc, flow_kind kind, uint32_t secrets)
{
    static const leak *latest;
    static uint64_t latest_cycle;
    give_up_recording();
    if (!is_checking)
        return;
    kind = kind > DECIDES_TIME ? DECIDES_TIME : kind;
    const uint64_t instruction = hashed(hashed(0, pc), kind);
    const uint64_t key = hashed(instruction ^ frames[depth].hash, 0);
    leak *found = *slot_for(key);
    if (!found) {
        leak **counter = slot_for(instruction);
        if (leak_count + 2 > MAX_LEAKS) {
            has_more = true;
            return;
        }
        if (!*counter)
            new_leak(counter, instruction, pc, kind);
        if ((*counter)->chains == MAX_CHAINS) {
            found = *counter + 1;
        } else {
            (*counter)->chains++;
            found = new_leak(slot_for(key), key, pc, kind);
        }
    }
    found->secrets |= secrets;
    found->count += found != latest || core.cycles != latest_cycle;
    latest = found, latest_cycle = core.cycles;
}

static bool is_among(const char *name, const char *const *names)
{
    while (*names && strcmp(*names, name))
        names++;
    return *names;
}

static void note_variables(void)
{
    const uint32_t end = (uint32_t)option_number("stack_floor", 0);
    for (uint32_t at = (uint32_t)option_number("ram_start", 0); at < end; at++) {
        if (!shadow_at(at))
            continue;
        if (!residue.variable_count || !shadow_at(at - 1)) {
            residue.variables = grow(residue.variables, residue.variable_count, sizeof(stretch));
            residue.variables[residue.variable_count++] = (stretch){at, 0, 0};
        }
        residue.variables[residue.variable_count - 1].size++;
        residue.variables[residue.variable_count - 1].secrets |= shadow_at(at) >> 8;
    }
}

/* Of several calls, the one that leaves the most on the stack is kept. */
void note_residue(uint32_t lowest, uint32_t top)
{
    static const char *const flags[] = {"T", "Q", "GE", "fpscr", NULL};
    uint32_t bytes = 0;
    for (uint32_t at = lowest; at < top; at++) {
        bytes += shadow_at(at) != 0;
        residue.stack_secrets |= shadow_at(at) >> 8;
    }
    if (bytes > residue.stack_bytes)
        residue.stack_bytes = bytes;
    for (size_t i = 0; core_place_names[i]; i++)
        if (!is_among(core_place_names[i], core_saved_names) && !is_among(core_place_names[i], flags))
            residue.places[i] |= place_shadows[i].secrets;
    if (!residue.variable_count)
        note_variables();
}

static void print_numbers(const uint32_t *numbers, size_t count)
{
    printf("[");
    for (size_t i = 0; i < count; i++)
        printf("%s%" PRIu32, i ? ", " : "", numbers[i]);
    printf("]");
}

static void print_residue(void)
{
    printf(", \"stack_bytes\": %" PRIu32 ", \"stack_secrets\": %" PRIu32 ", \"variables\": [",
           residue.stack_bytes, residue.stack_secrets);
    for (size_t i = 0; i < residue.variable_count; i++) {
        const stretch each = residue.variables[i];
        fputs(i ? ", " : "", stdout);
        print_numbers((uint32_t[]){each.start, each.start + each.size, each.secrets}, 3);
    }
    printf("], \"places\": [");
    const char *separator = "";
    for (size_t i = 0; core_place_names[i]; i++)
        if (residue.places[i]) {
            printf("%s[\"%s\", %" PRIu32 "]", separator, core_place_names[i], residue.places[i]);
            separator = ", ";
        }
    printf("]");
}

void print_findings(void)
{
    static const char *const kinds[] = {FLOW_KIND_NAMES};
    printf(", \"has_more\": %s, \"leaks\": [", has_more ? "true" : "false");
    const char *separator = "";
    for (const leak *each = leaks; each < leaks + leak_count; each++) {
        if (each->chains)
            continue;
        printf("%s{\"kind\": \"%s\", \"pc\": %" PRIu32 ", \"secrets\": %" PRIu32 ", \"count\": %" PRIu64
               ", \"calls\": ",
               separator, kinds[each->kind], each->pc, each->secrets, each->count);
        print_numbers(each->sites, each->depth);
        printf("}");
        separator = ", ";
    }
    printf("]");
    print_residue();
    print_marks();
}

uint32_t latest_call_site(void)
{
    return frames[depth].site;
}
