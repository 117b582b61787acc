/* The rules by which secret bits pass through a flow. A bit counts as secret unless the public bits of the
 * inputs, with the values that they have in this run, decide it. */
#include "shadow.h"

enum { MAX_REACH = 1024 };       /* in bytes, of a store through a secret index */
enum { ARM_STACK_POINTER = 13 }; /* no other family has conditional instructions */

#define SHADOW(input) (place_shadows[(input).from])

/* How far below and above its value the secrets could have put a sum. Its secret bits would say far more,
 * since a carry spreads them. It holds only while the place keeps that value and those bits. */
typedef struct {
    uint32_t value, bits, below, above;
} reach;

bool addresses_leak;
void (*flow_listener)(const data_flow *, bool);

static reach reaches[NOWHERE + 1];
static uint32_t device_secrets; /* that any load from a device may give */

void forget_device_secrets(void)
{
    device_secrets = 0;
}

void forget_reach(place of)
{
    reaches[of].bits = 0;
}

INLINE void set(place to, uint32_t bits, uint32_t secrets)
{
    place_shadows[to] = (shadow){bits, bits ? secrets : 0};
    place_shadows[NOWHERE] = (shadow){0, 0};
}

INLINE void set_flags(unsigned which, unsigned secret, uint32_t secrets)
{
#pragma GCC unroll 6
    for (unsigned i = 0; i <= HALF_CARRY_PLACE - C_PLACE; i++)
        if (which >> i & 1)
            place_shadows[C_PLACE + i] = (shadow){secret >> i & 1, -(secret >> i & 1) & secrets};
}

/* One public bit that is set decides Z. */
INLINE unsigned secret_nz(uint32_t value, uint32_t bits, unsigned width)
{
    const bool is_nonzero = value & ~bits & low_mask(width);
    return (bits && !is_nonzero ? SETS_Z : 0) | (bits >> (width - 1) & 1 ? SETS_N : 0);
}

INLINE void set_result(const data_flow *flow, uint32_t value, uint32_t bits, uint32_t secrets)
{
    set(flow->to, bits, secrets);
    if (flow->flags) {
        const unsigned nz = secret_nz(value, bits, flow->bits);
        set_flags(flow->flags, nz & SETS_N ? nz | SETS_LESS : nz, secrets);
    }
}

static reach reach_of(flow_input of, uint32_t mask)
{
    const reach known = reaches[of.from];
    const uint32_t bits = SHADOW(of).bits & mask;
    if (bits && known.bits == bits && known.value == (of.value & mask))
        return known;
    return (reach){0, 0, of.value & bits, ~of.value & bits};
}

/* A carry that comes in belongs to the lower part of a longer sum, whose reach already has it. */
static void note_reach(const data_flow *flow, uint32_t value, uint32_t bits, uint32_t mask)
{
    const reach a = reach_of(flow->a, mask), b = reach_of(flow->b, mask);
    reaches[flow->to] = (reach){value, bits, a.below + b.below, a.above + b.above};
}

/* Where the least and the greatest possible sums agree, and no input is secret, every sum agrees. */
INLINE void add(const data_flow *flow)
{
    const unsigned top = flow->bits - 1;
    const uint32_t mask = low_mask(flow->bits);
    const uint64_t ta = SHADOW(flow->a).bits & mask, tb = SHADOW(flow->b).bits & mask;
    const uint64_t tc = SHADOW(flow->c).bits & 1;
    if (!(ta | tb | tc)) {
        set(flow->to, 0, 0);
        if (flow->flags)
            set_flags(flow->flags, 0, 0);
        return;
    }
    uint32_t secrets = SHADOW(flow->a).secrets | SHADOW(flow->b).secrets | SHADOW(flow->c).secrets;
    if ((ta & tb) == mask && flow->a.from != flow->b.from && flow->bits > 8) { /* the usual case, sooner */
        set(flow->to, flow->kind == FLOW_ADD ? mask : 1, secrets);
        set_flags(flow->flags, ~0u, secrets);
        return;
    }
    const uint64_t a = flow->a.value & mask, b = flow->b.value & mask, c = flow->c.value & 1;
    const bool is_same = flow->a.from == flow->b.from && ta, cancels = is_same && a == (~b & mask);
    uint64_t bits; /* with the carry out */
    bool overflow, less;
    if (cancels) {
        bits = tc ? 2ull * mask + 1 : 0;
        secrets = SHADOW(flow->c).secrets;
        overflow = false, less = tc;
    } else if (is_same && a == b) {
        bits = ta << 1 | tc;
        overflow = bits >> top, less = ta >> top;
    } else {
        const uint64_t least = (a & ~ta) + (b & ~tb) + (c & ~tc), most = (a | ta) + (b | tb) + (c | tc);
        bits = (least ^ most) | ta | tb;
        overflow = (ta | tb) >> top || (!((a ^ b) >> top) && bits >> top & 1);
        less = (ta | tb) >> top || bits >> top >> 1;
    }
    const uint32_t value = (uint32_t)(a + b + c) & mask;
    if (flow->kind == FLOW_CARRY) {
        set(flow->to, bits >> top >> 1, secrets);
        return;
    }
    if (!addresses_leak && !cancels)
        note_reach(flow, value, bits & mask, mask);
    set(flow->to, bits & mask, secrets);
    unsigned flags = secret_nz(value, bits & mask, flow->bits);
    if (c && !tc && (a ^ ~b) & mask & ~(ta | tb)) /* a comparison of numbers that differ in a public bit */
        flags &= ~SETS_Z;
    flags |= (bits >> top >> 1) * SETS_C | overflow * SETS_V | less * SETS_LESS;
    set_flags(flow->flags, flags | (bits & 0x1f ? SETS_HALF_CARRY : 0), secrets);
}

/* Of the 64-bit product: from where the lowest secret bit can reach, up to the top of the greatest product.
 */
static uint64_t product_bits(uint32_t a, uint32_t ta, uint32_t b, uint32_t tb)
{
    const uint64_t most_a = a | ta, most_b = b | tb, most = most_a * most_b;
    if (!(ta | tb) || !most)
        return 0;
    if (!tb && !(b & (b - 1)))
        return (uint64_t)ta * b;
    if (!ta && !(a & (a - 1)))
        return (uint64_t)tb * a;
    const uint64_t lowest = ta * most_b | tb * most_a;
    return -(lowest & -lowest) & UINT64_MAX >> __builtin_clzll(most);
}

static uint32_t reversed(uint32_t bits)
{
    uint32_t result = 0;
    for (unsigned i = 0; i < 32; i++)
        result |= (bits >> i & 1) << (31 - i);
    return result;
}

INLINE void combine(const data_flow *flow, flow_kind kind)
{
    const uint32_t mask = low_mask(flow->bits), a = flow->a.value & mask, b = flow->b.value & mask;
    const uint32_t ta = SHADOW(flow->a).bits & mask, tb = SHADOW(flow->b).bits & mask;
    const uint32_t secrets = (ta ? SHADOW(flow->a).secrets : 0) | (tb ? SHADOW(flow->b).secrets : 0);
    if (kind == FLOW_AND)
        set_result(flow, a & b, (ta & tb) | (ta & b) | (tb & a), secrets);
    else if (kind == FLOW_OR)
        set_result(flow, a | b, (ta & tb) | (ta & ~b) | (tb & ~a), secrets);
    else if (kind == FLOW_XOR)
        set_result(flow, a ^ b, flow->a.from == flow->b.from ? 0 : ta | tb, secrets);
    else if (kind == FLOW_MULTIPLY)
        set_result(flow, a * b, product_bits(a, ta, b, tb) & mask, secrets);
    else if (kind == FLOW_MULTIPLY_HIGH)
        set_result(flow, (uint64_t)a * b >> 32, product_bits(a, ta, b, tb) >> 32, secrets);
    else
        set_result(flow, reversed(a), reversed(ta), secrets);
}

INLINE void mix(const data_flow *flow)
{
    const uint32_t secrets = SHADOW(flow->a).secrets | SHADOW(flow->b).secrets | SHADOW(flow->c).secrets;
    set(flow->to, secrets ? low_mask(flow->bits) : 0, secrets);
    if (flow->flags)
        set_flags(flow->flags, secrets ? ~0u : 0, secrets);
}

INLINE void move(const data_flow *flow)
{
    const shadow from = SHADOW(flow->a);
    set(flow->to, rotated(from.bits, flow->shift) & flow->mask, from.secrets);
    if (from.bits && !flow->shift)
        reaches[flow->to] = reaches[flow->a.from];
}

INLINE void insert(const data_flow *flow)
{
    const shadow from = SHADOW(flow->a), old = place_shadows[flow->to];
    const uint32_t taken = rotated(from.bits, flow->shift) & flow->mask, kept = old.bits & ~flow->mask;
    set(flow->to, taken | kept, (taken ? from.secrets : 0) | (kept ? old.secrets : 0));
}

static void extend(const data_flow *flow)
{
    const shadow old = place_shadows[flow->to];
    const uint32_t above = flow->mask & UINT32_MAX << flow->shift;
    set(flow->to, (old.bits & flow->mask & ~above) | (old.bits >> flow->shift & 1 ? above : 0), old.secrets);
}

INLINE uint32_t address_secrets(const data_flow *flow)
{
    const uint32_t secrets = SHADOW(flow->a).secrets | SHADOW(flow->b).secrets;
    if (UNLIKELY(secrets) && (addresses_leak || flow->space == DEVICE || flow->space == NO_MEMORY))
        leak_found(flow->pc, flow->kind, secrets);
    return secrets;
}

/* What a secret address chose is secret, even from a public table. */
INLINE void load(const data_flow *flow)
{
    uint32_t secrets = address_secrets(flow) | (flow->space == DEVICE ? device_secrets : 0);
    uint32_t bits = secrets ? low_mask(flow->bits) : 0;
    if (flow->space != NO_MEMORY) {
        const uint32_t address = flow->address + (flow->space == CODE_MEMORY ? CODE_SHADOW : 0);
        const shadow held = shadow_of_bytes(address, flow->bits / 8u);
        bits |= held.bits;
        secrets |= held.secrets;
    }
    set(flow->to, bits, secrets);
}

/* Whether each of the other bytes that a store might have hit was changed is now secret too. Where addresses
 * leak, the store itself has been reported instead. */
static void spread_store(const data_flow *flow, uint32_t secrets)
{
    const uint32_t varying = SHADOW(flow->a).bits | SHADOW(flow->b).bits << flow->shift;
    const reach base = reach_of(flow->a, UINT32_MAX), index = reach_of(flow->b, UINT32_MAX);
    const uint32_t stride = varying ? varying & -varying : 1;
    uint64_t below = base.below + ((uint64_t)index.below << flow->shift);
    uint64_t above = base.above + ((uint64_t)index.above << flow->shift);
    if (!(below + above)) /* nothing but a carry is secret */
        below = above = stride;
    if (addresses_leak || (below + above > MAX_REACH && below + above > stride))
        below = above = 0;
    for (uint64_t offset = below % stride; offset <= below + above; offset += stride)
        for (uint32_t i = 0, at = flow->address - (uint32_t)(below - offset); i < flow->bits / 8u; i++)
            if (offset == below || !holds_return_address(at + i))
                set_shadow_at(at + i, 0xff, secrets | shadow_at(at + i) >> 8);
}

INLINE void store(const data_flow *flow)
{
    const shadow value = SHADOW(flow->c);
    const uint32_t chosen_by = address_secrets(flow);
    if (flow->space == DEVICE && value.bits & low_mask(flow->bits)) { /* it may keep what it is given */
        device_secrets |= value.secrets;
        mark_bytes(flow->address, flow->bits / 8u, value.secrets | shadow_at(flow->address) >> 8);
    }
    if (flow->space != DATA_MEMORY)
        return;
    if (UNLIKELY(chosen_by)) {
        spread_store(flow, chosen_by | value.secrets);
        return;
    }
    set_shadow_of_bytes(flow->address, flow->bits / 8u, value);
}

static bool is_settled(const data_flow *flow, uint32_t bits)
{
    const uint32_t known = flow->mask & ~bits, ones = flow->a.value & known;
    if (flow->kind == DECIDES_TIME_IF_ZERO || flow->flags)
        return ones;
    return flow->kind == DECIDES_TIME_IF_SAME && ones && ones != known;
}

INLINE void follow(const step_report *step, const data_flow *flow)
{
    /* clang-format off */
    switch ((flow_kind)flow->kind) {
    case FLOW_AND:           combine(flow, FLOW_AND); break;
    case FLOW_OR:            combine(flow, FLOW_OR); break;
    case FLOW_XOR:           combine(flow, FLOW_XOR); break;
    case FLOW_MULTIPLY:      combine(flow, FLOW_MULTIPLY); break;
    case FLOW_MULTIPLY_HIGH: combine(flow, FLOW_MULTIPLY_HIGH); break;
    case FLOW_REVERSE:       combine(flow, FLOW_REVERSE); break;
    case FLOW_ADD:
    case FLOW_CARRY:         add(flow); break;
    case FLOW_MIX:           mix(flow); break;
    case FLOW_MOVE:          move(flow); break;
    case FLOW_INSERT:        insert(flow); break;
    case FLOW_EXTEND:        extend(flow); break;
    case FLOW_LOAD:          load(flow); break;
    case FLOW_STORE:         store(flow); break;
    case FLOW_CONDITION:     break;
    /* clang-format on */
    case FLOW_DEPEND:
        if (SHADOW(flow->a).bits & flow->mask)
            set(flow->to, UINT32_MAX, place_shadows[flow->to].secrets | SHADOW(flow->a).secrets);
        break;
    case DECIDES_BRANCH ... DECIDES_TIME_IF_SAME:
        if (UNLIKELY(SHADOW(flow->a).bits & flow->mask) && !is_settled(flow, SHADOW(flow->a).bits))
            leak_found(step->pc, flow->kind, SHADOW(flow->a).secrets);
    }
}

static bool may_jump(const step_report *step)
{
    for (const data_flow *flow = step->flows; flow < step->flows + step->flow_count; flow++)
        if (flow->kind == DECIDES_BRANCH || flow->kind == DECIDES_TARGET)
            return true;
    return step->called;
}

/* A secret decides whether these flows happen, so all that they write is secret, whichever way it went.
 * The stack pointer would then stay secret for good, so a move of it is reported instead. */
static __attribute__((noinline)) void follow_perhaps(const step_report *step, const data_flow *flow,
                                                     uint32_t secrets)
{
    for (; flow < step->flows + step->flow_count; flow++) {
        const bool is_flag = flow->to >= C_PLACE && flow->to < TEMP_PLACE;
        uint32_t all = secrets | place_shadows[flow->to].secrets;
        if (flow->kind == FLOW_STORE && flow->space == DATA_MEMORY)
            all |= shadow_at(flow->address) >> 8;
        if (flow_listener)
            flow_listener(flow, true);
        follow(step, flow);
        all |= place_shadows[flow->to].secrets;
        if (flow->to == ARM_STACK_POINTER)
            leak_found(step->pc, DECIDES_CONDITIONAL_TIME, secrets);
        else if (flow->to < TEMP_PLACE)
            set(flow->to, is_flag ? 1 : UINT32_MAX, all);
        for (unsigned i = 0; i <= HALF_CARRY_PLACE - C_PLACE; i++)
            if (flow->flags >> i & 1 && flow->kind < DECIDES_BRANCH)
                set(C_PLACE + i, 1, secrets | place_shadows[C_PLACE + i].secrets);
        if (flow->kind == FLOW_STORE && flow->space == DATA_MEMORY)
            mark_bytes(flow->address, flow->bits / 8u, all | SHADOW(flow->c).secrets);
    }
}

void propagate(const step_report *step)
{
    const data_flow *const end = step->flows + step->flow_count;
    for (const data_flow *flow = step->flows; flow < end; flow++) {
        if (UNLIKELY(flow_listener))
            flow_listener(flow, false);
        if (UNLIKELY(flow->kind == FLOW_CONDITION)) {
            if (SHADOW(flow->a).bits & 1 && !may_jump(step)) { /* which is a branch like any other */
                follow_perhaps(step, flow + 1, SHADOW(flow->a).secrets);
                return;
            }
            if (!flow->a.value)
                return;
        }
        follow(step, flow);
    }
}
