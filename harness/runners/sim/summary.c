/* Makes a summary (summary.h). It notes a call's flows as they happen, and then goes back through them to
 * find the public bits that mattered. */
#include "summary.h"

/* A shorter call is followed as fast as it is compared. Of a longer one, the calls inside it are summarised.
 */
enum { FEWEST_INSTRUCTIONS = 24, MAX_NOTED = 1 << 18 };
enum { MAX_BYTES = 1 << 14, BYTE_SLOTS = 4 * MAX_BYTES, FLAG_COUNT = HALF_CARRY_PLACE - C_PLACE + 1 };

typedef struct {
    place from;
    uint32_t secret_bits;
} noted_input;

typedef struct {
    uint8_t kind, bits, flags, shift, space;
    place to;
    uint32_t mask; /* or the address of the first shadow */
    noted_input inputs[3];
} noted_flow;

typedef struct {
    place_state state;
    bool is_input, is_written;
} touched_place;

/* Its value is known if it could be read as the call found it. */
typedef struct {
    byte_state state;
    bool is_input, is_written, is_known;
    uint32_t slot;
    uint64_t read_in; /* the step */
} touched_byte;

static noted_flow noted[MAX_NOTED];
static touched_place places[NOWHERE + 1];
static touched_byte bytes[MAX_BYTES];
static uint16_t byte_indices[BYTE_SLOTS]; /* one counts only if its byte names that slot */
static size_t noted_count, byte_count;
static uint64_t steps, leapt_before;
static uint32_t lowest_stack;
static bool is_spoilt;

static bool is_result(unsigned kind)
{
    return kind <= FLOW_MIX;
}

static bool is_access(unsigned kind)
{
    return kind == FLOW_LOAD || kind == FLOW_STORE;
}

static touched_byte *byte_at(uint32_t address)
{
    uint32_t slot = (address + (address >> 16) * 0x9e37) % BYTE_SLOTS;
    for (size_t i; (i = byte_indices[slot]) < byte_count && bytes[i].slot == slot;
         slot = (slot + 1) % BYTE_SLOTS)
        if (bytes[i].state.address == address)
            return &bytes[i];
    byte_indices[slot] = (uint16_t)byte_count;
    bytes[byte_count] = (touched_byte){.state.address = address, .slot = slot};
    return &bytes[byte_count++];
}

static noted_input read_place(place from)
{
    touched_place *each = &places[from];
    if (!each->is_written && !each->is_input) {
        each->is_input = true;
        each->state.held = place_shadows[from];
    }
    return (noted_input){from, place_shadows[from].bits};
}

static void write_place(place to, bool may_stay)
{
    if (may_stay)
        read_place(to);
    places[to].is_written = true;
}

/* A step is reported once it has run, so the first value of a byte that it both reads and writes is gone. */
static void touch_bytes(const noted_flow *access, bool reads, bool writes)
{
    for (unsigned i = 0; access->space != NO_MEMORY && i < access->bits / 8u; i++) {
        touched_byte *each = byte_at(access->mask + i);
        if (reads && !each->is_written && !each->is_input) {
            each->is_input = each->is_known = true;
            each->read_in = steps;
            each->state.held = shadow_at(each->state.address);
            each->state.value = access->space == DATA_MEMORY ? core_read(each->state.address) : 0;
        }
        each->is_written |= writes;
        each->is_known &= !writes || each->read_in != steps;
    }
}

/* Where a store through a secret address may land depends on more than the shadows (`reach` in propagate.c).
 */
static void note_access(const data_flow *flow, noted_flow *made, bool is_uncertain)
{
    const bool stores = flow->kind == FLOW_STORE;
    made->space = flow->space;
    made->mask = flow->address + (flow->space == CODE_MEMORY ? CODE_SHADOW : 0);
    is_spoilt |=
        flow->space == DEVICE || (stores && made->inputs[0].secret_bits | made->inputs[1].secret_bits);
    touch_bytes(made, !stores || is_uncertain, stores);
}

static void note_flow(const data_flow *flow, bool is_uncertain)
{
    const unsigned kind = flow->kind;
    is_spoilt |= noted_count == MAX_NOTED || byte_count + 4 > MAX_BYTES;
    if (is_spoilt)
        return;
    noted_flow *made = &noted[noted_count++];
    *made = (noted_flow){kind, flow->bits, flow->flags, flow->shift, .to = flow->to, .mask = flow->mask};
    made->inputs[0] = read_place(flow->a.from);
    made->inputs[1] = read_place(is_result(kind) || is_access(kind) ? flow->b.from : NOWHERE);
    made->inputs[2] = read_place(is_result(kind) || kind == FLOW_STORE ? flow->c.from : NOWHERE);
    if (is_access(kind))
        note_access(flow, made, is_uncertain);
    write_place(flow->to, is_uncertain || (kind >= FLOW_INSERT && kind <= FLOW_DEPEND));
    for (unsigned i = 0; is_result(kind) && i < FLAG_COUNT; i++)
        if (flow->flags >> i & 1)
            write_place(C_PLACE + i, is_uncertain);
}

void begin_summary(void)
{
    for (unsigned i = 0; i <= NOWHERE; i++)
        places[i] = (touched_place){.state = {i, .value = i < core.readable_places ? core_register(i) : 0}};
    noted_count = byte_count = steps = core.events = 0;
    leapt_before = core.leapt_over;
    lowest_stack = core.stack;
    is_spoilt = false;
    flow_listener = note_flow;
}

bool end_summary_step(const step_report *step)
{
    steps++;
    if (step->stack < lowest_stack)
        lowest_stack = step->stack;
    return !is_spoilt && !(core.events & (ENTERED_INTERRUPT | USED_ACCELERATOR));
}

/* From here on, `needed` has the bits that matter at the point that the way back has reached. */
static void need(noted_input input, uint32_t bits)
{
    places[input.from].state.needed |= bits & ~input.secret_bits;
}

static uint32_t take_needed(place of, uint32_t bits)
{
    const uint32_t needed = of == NOWHERE ? 0 : places[of].state.needed & bits;
    places[of].state.needed &= ~bits;
    return needed;
}

static bool has_shadows_by_values(const noted_flow *flow)
{
    const uint32_t secret = flow->inputs[0].secret_bits | flow->inputs[1].secret_bits;
    if (flow->kind == FLOW_XOR || flow->kind == FLOW_REVERSE) /* a public bit may decide Z */
        return flow->flags & SETS_Z && secret && ~secret & low_mask(flow->bits);
    return flow->kind != FLOW_MIX && secret | flow->inputs[2].secret_bits;
}

static void go_back_over_result(const noted_flow *flow)
{
    bool is_needed = take_needed(flow->to, UINT32_MAX);
    for (unsigned i = 0; i < FLAG_COUNT; i++)
        if (flow->flags >> i & 1)
            is_needed |= take_needed(C_PLACE + i, UINT32_MAX);
    const bool clears = flow->kind == FLOW_XOR && flow->inputs[0].from == flow->inputs[1].from;
    for (unsigned i = 0; !clears && (is_needed || has_shadows_by_values(flow)) && i < 3; i++)
        need(flow->inputs[i], UINT32_MAX);
}

static void go_back_over_access(const noted_flow *flow)
{
    const uint32_t loaded = take_needed(flow->to, UINT32_MAX);
    for (unsigned i = 0; flow->space == DATA_MEMORY && i < flow->bits / 8u; i++) {
        byte_state *each = &byte_at(flow->mask + i)->state;
        if (flow->kind == FLOW_STORE) {
            need(flow->inputs[2], (uint32_t)each->needed << 8 * i);
            each->needed = 0;
        }
        each->needed |= (uint8_t)(loaded >> 8 * i);
    }
    need(flow->inputs[0], UINT32_MAX);
    need(flow->inputs[1], UINT32_MAX);
}

static void go_back_over(const noted_flow *flow)
{
    const noted_input first = flow->inputs[0];
    switch ((flow_kind)flow->kind) {
    case FLOW_AND ... FLOW_MIX:
        go_back_over_result(flow);
        break;
    case FLOW_MOVE:
        need(first, rotated(take_needed(flow->to, UINT32_MAX) & flow->mask, -flow->shift));
        break;
    case FLOW_INSERT:
        need(first, rotated(take_needed(flow->to, flow->mask), -flow->shift));
        break;
    case FLOW_EXTEND:
        need(first, places[flow->to].state.needed ? 1u << flow->shift : 0);
        break;
    case FLOW_LOAD:
    case FLOW_STORE:
        go_back_over_access(flow);
        break;
    case FLOW_CONDITION:
        need(first, 1);
        break;
    case DECIDES_TIME_IF_ZERO: /* these change no flow, so they matter only in ruling out a leak */
    case DECIDES_TIME_IF_SAME:
        need(first, first.secret_bits ? flow->mask : 0);
        break;
    case FLOW_DEPEND:
    case DECIDES_BRANCH ... DECIDES_TIME:
        need(first, flow->mask);
    }
}

static bool knows_all_that_is_needed(void)
{
    for (const touched_place *each = places + core.readable_places; each < places + NOWHERE; each++)
        if (each->state.needed)
            return false;
    for (const touched_byte *each = bytes; each < bytes + byte_count; each++)
        if (each->state.needed && !each->is_known)
            return false;
    return true;
}

static void add_place(machine_state *to, place_state added)
{
    to->places = grow(to->places, to->place_count, sizeof added);
    to->places[to->place_count++] = added;
}

static void add_byte(machine_state *to, byte_state added)
{
    to->bytes = grow(to->bytes, to->byte_count, sizeof added);
    to->bytes[to->byte_count++] = added;
}

summary *end_summary(void)
{
    const uint64_t instructions = steps + core.leapt_over - leapt_before;
    while (noted_count)
        go_back_over(&noted[--noted_count]);
    if (instructions < FEWEST_INSTRUCTIONS || !knows_all_that_is_needed())
        return NULL;
    summary *made = zeroed(1, sizeof *made);
    *made = (summary){.instructions = instructions, .lowest_stack = lowest_stack, .last_stack = core.stack};
    for (const touched_place *each = places; each < places + NOWHERE; each++) {
        if (each->is_input)
            add_place(&made->before, each->state);
        if (each->is_written)
            add_place(&made->after, (place_state){each->state.at, .held = place_shadows[each->state.at]});
    }
    for (const touched_byte *each = bytes; each < bytes + byte_count; each++) {
        if (each->is_input)
            add_byte(&made->before, each->state);
        if (each->is_written)
            add_byte(&made->after, (byte_state){each->state.address, .held = shadow_at(each->state.address)});
    }
    return made;
}
