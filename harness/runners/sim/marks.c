/* The places where a program declares a value public, or secret (lib/include/mote/public.h).
 *
 *     mark ADDRESS registers FIRST COUNT
 *     mark ADDRESS bytes POINTER SIZE WIDTH SECRETS      two registers, each the first of WIDTH
 *     mark ADDRESS function POINTER SIZE WIDTH 0         the same at a function's entry, listed by caller */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tracker.h"

enum { ON_STACK = 255 }; /* for a register: the word above the return address, as the MSP430 passes a size */
enum { MAX_MARKED = 1 << 24 };

typedef struct {
    uint32_t address, first, second, width, secrets;
    char kind[16];
} mark;

typedef struct {
    const mark *of;
    uint32_t site, secrets;
    uint64_t count;
} use;

bool may_be_marked[MARK_FILTER];

static mark *marks;
static use *uses;
static size_t mark_count, use_count;

void add_mark(char *text)
{
    marks = grow(marks, mark_count, sizeof *marks);
    mark *added = memset(&marks[mark_count++], 0, sizeof *marks);
    if (sscanf(text, "%" SCNu32 " %15s %" SCNu32 " %" SCNu32 " %" SCNu32 " %" SCNu32, &added->address,
               added->kind, &added->first, &added->second, &added->width, &added->secrets) < 4)
        fail("cannot read the mark %s", text);
    may_be_marked[added->address / 2 % MARK_FILTER] = true;
}

static uint32_t number_in(unsigned first, unsigned width)
{
    if (first == ON_STACK)
        return core_read(core.stack + 2) | core_read(core.stack + 3) << 8;
    return width == 1 ? core_register(first) : core_register(first) | core_register(first + 1) << 8;
}

/* Returns the secrets that it made public. */
static uint32_t apply(const mark *each)
{
    uint32_t released = 0;
    if (!strcmp(each->kind, "registers")) {
        for (unsigned i = each->first; i < each->first + each->second; i++) {
            released |= place_shadows[i].secrets;
            place_shadows[i] = (shadow){0, 0};
        }
        return released;
    }
    const uint32_t start = number_in(each->first, each->width), size = number_in(each->second, each->width);
    if (size > MAX_MARKED) {
        core.fault = "more than 16 MiB are declared public or secret";
        return 0;
    }
    for (uint32_t at = start; at - start < size; at++) {
        const uint32_t secrets = shadow_at(at) >> 8;
        released |= secrets;
        mark_bytes(at, 1, secrets && each->secrets ? secrets : each->secrets); /* a secret keeps its name */
    }
    return each->secrets ? 0 : released;
}

static void count_use(const mark *of, uint32_t released)
{
    const uint32_t site = strcmp(of->kind, "function") ? of->address : latest_call_site();
    size_t i = 0;
    while (i < use_count && (uses[i].of != of || uses[i].site != site))
        i++;
    if (i == use_count) {
        uses = grow(uses, use_count, sizeof *uses);
        uses[use_count++] = (use){of, site, 0, 0};
    }
    uses[i].count++;
    uses[i].secrets |= released;
}

bool apply_marks(uint32_t address)
{
    uint32_t all = 0;
    for (const mark *each = marks; each < marks + mark_count; each++)
        if (each->address == address) {
            give_up_recording();
            const uint32_t released = apply(each);
            if (is_checking && !each->secrets)
                count_use(each, released);
            all |= released;
        }
    return all;
}

bool declares_public(uint32_t address)
{
    for (const mark *each = marks; each < marks + mark_count; each++)
        if (each->address == address && !each->secrets)
            return true;
    return false;
}

void print_marks(void)
{
    printf(", \"declared\": [");
    for (size_t i = 0; i < use_count; i++)
        printf("%s{\"mark\": %td, \"pc\": %" PRIu32 ", \"secrets\": %" PRIu32 ", \"count\": %" PRIu64 "}",
               i ? ", " : "", uses[i].of - marks, uses[i].site, uses[i].secrets, uses[i].count);
    printf("]");
}
