/* sB - kA - R is zero exactly if t times it is, for an odd t below n. With a t that makes tk short (Antipa et
 * al. 2005), and ts cut in two, that is four multiples of half the length, which share their doublings
 * (Moeller 2001).
 *
 * Their signed windows are as sparse as a w-NAF's, but come from the top down (Okeya et al. 2004), so no
 * digits are stored. */
#include "ec/edwards/eddsa/eddsa.h"

#define HALF_BITS (4 * MOTE_EDDSA_BYTES)
#define MULTIPLES (1 << (MOTE_EDDSA_RAM_WIDTH - 2))

/* A point as its entry times z, and z. */
typedef struct {
    mote_edwards_entry entry;
    mote_loose z;
} multiple;

/* A scalar times a point, whose odd multiples are in `ram`, or in `rom` if that is NULL. */
typedef struct {
    const multiple *ram;
    MOTE_ROM mote_edwards_entry *rom;
    const uint8_t *scalar;
    unsigned bits;
    int unread;
    int position; /* of the next digit; negative if none is left */
    int8_t digit;
    bool subtract;
} term;

static uint8_t bit(const term *t, int position)
{
    const unsigned i = (unsigned)position;
    return i < t->bits && t->scalar[i / 8] >> (i % 8) & 1;
}

/* The scalar is the sum of (bit(i - 1) - bit(i)) 2^i. A digit is a window of those, from one that is not
 * zero. */
static void slide(term *t)
{
    int i = t->unread;
    const uint8_t sign = bit(t, i);
    while (i >= 0 && bit(t, i - 1) == sign)
        i--;
    if (i >= 0) {
        int digit = -sign;
        for (uint8_t left = t->ram ? MOTE_EDDSA_RAM_WIDTH : MOTE_EDDSA_FLASH_WIDTH; --left && i > 0;)
            digit = 2 * digit + bit(t, --i);
        t->unread = i - 1;
        for (digit += bit(t, i - 1); digit % 2 == 0; digit /= 2)
            i++;
        t->digit = (int8_t)digit;
    }
    t->position = i;
}

static void add_multiple(mote_edwards_sum *r, const multiple *p, bool subtract)
{
    mote_loose_mul(r->z, r->z, p->z);
    mote_edwards_add(r, &p->entry, subtract);
}

static MOTE_NOINLINE void add_digit(mote_edwards_sum *r, const term *t)
{
    const uint8_t index = (uint8_t)(t->digit < 0 ? -t->digit : t->digit) / 2;
    const bool subtract = (t->digit < 0) != t->subtract;
    if (t->ram) {
        add_multiple(r, t->ram + index, subtract);
    } else {
        mote_edwards_entry entry = t->rom[index];
        mote_edwards_add(r, &entry, subtract);
    }
}

/* Everything is doubled, instead of halving the first two members. */
static void keep(multiple *kept, const mote_edwards_sum *p)
{
    mote_edwards_entry *entry = &kept->entry;
    mote_fp_load(kept->z, mote_eddsa_d);
    mote_loose_mul(entry->product, p->e, p->h);
    mote_loose_mul(entry->product, entry->product, kept->z);
    mote_loose_add(entry->product, entry->product, entry->product);
    mote_loose_add(entry->plus, p->y, p->x);
    mote_loose_sub(entry->minus, p->y, p->x);
    mote_loose_add(kept->z, p->z, p->z);
}

static void start(mote_edwards_sum *r, const mote_eddsa_point *a)
{
    mote_fp_copy(r->x, a->x);
    mote_fp_copy(r->y, a->y);
    mote_edwards_lift(r);
}

/* table = A, 3A, 5A and so on. Until its turn, the last place holds 2A. */
static void tabulate(multiple *table, const mote_eddsa_point *a, mote_edwards_sum *sum)
{
    multiple *twice = table + MULTIPLES - 1;
    start(sum, a);
    keep(table, sum);
    mote_edwards_double(sum);
    keep(twice, sum);
    start(sum, a);
    while (table != twice) {
        add_multiple(sum, twice, false);
        keep(++table, sum);
    }
}

static void begin(term *t, const void *scalar, unsigned bits, bool subtract)
{
    t->scalar = scalar;
    while (bits > 0 && t->scalar[bits / 8 - 1] == 0)
        bits -= 8;
    t->unread = (int)(t->bits = bits);
    t->subtract = subtract;
    slide(t);
}

/* Whether the terms add up to zero. */
static bool cancel(term *terms, const term *end, mote_edwards_sum *sum)
{
    int top = 0;
    for (term *t = terms; t != end; t++)
        top = t->position > top ? t->position : top;
    mote_zero(sum, sizeof *sum);
    sum->y[0] = sum->z[0] = 1;
    for (int i = top; i >= 0; i--) {
        for (term *t = terms; t != end; t++) {
            if (t->position == i) {
                add_digit(sum, t);
                slide(t);
            }
        }
        if (i > 0)
            mote_edwards_double(sum);
    }
    /* Only the neutral point has y = 1. */
    mote_loose_sub(sum->y, sum->y, sum->z);
    return mote_eddsa_is_zero(sum->y);
}

bool mote_eddsa_holds_vartime(mote_scalar s, const mote_eddsa_point *r, mote_scalar k,
                              const mote_eddsa_point *a)
{
    mote_scalar t;
    const bool negated = mote_eddsa_shorten_vartime(k, t);
    mote_scalar_mul(s, s, t);

    multiple of_a[MULTIPLES], of_r[MULTIPLES];
    mote_edwards_sum sum;
    term terms[4];
    tabulate(of_a, a, &sum);
    tabulate(of_r, r, &sum);
    terms[0].ram = terms[1].ram = NULL;
    terms[0].rom = mote_eddsa_odd_multiples;
    terms[1].rom = mote_eddsa_odd_multiples + MOTE_EDDSA_FLASH_ENTRIES;
    terms[2].ram = of_a;
    terms[3].ram = of_r;
    begin(terms, s, HALF_BITS, false);
    begin(terms + 1, s + MOTE_SCALAR_WORDS / 2, HALF_BITS, false);
    begin(terms + 2, k, 2 * HALF_BITS, !negated);
    begin(terms + 3, t, HALF_BITS, true);
    return cancel(terms, terms + 4, &sum);
}
