/* Two multiples that share their doublings (Moeller 2001). Their signed windows are as sparse as a w-NAF's,
 * but come from the top down (Okeya et al. 2004), so no digits are stored. */
#include "ec/edwards/eddsa/eddsa.h"

#define MULTIPLES (1 << (MOTE_EDDSA_RAM_WIDTH - 2))

/* A point as its entry times z, and z. */
typedef struct {
    mote_edwards_entry entry;
    mote_loose z;
} multiple;

/* A scalar's next odd digit, and its position, which is negative if none is left. */
typedef struct {
    const uint8_t *bytes;
    int unread, position;
    int8_t digit;
    uint8_t width;
} window;

static uint8_t bit(const window *w, int i)
{
    return i >= 0 && w->bytes[(unsigned)i / 8] >> ((unsigned)i % 8) & 1;
}

/* The scalar is the sum of (bit(i - 1) - bit(i)) 2^i. A digit is `width` of those terms, from one that is not
 * zero. */
static void slide(window *w)
{
    int i = w->unread;
    const uint8_t sign = bit(w, i);
    while (i >= 0 && bit(w, i - 1) == sign)
        i--;
    if (i >= 0) {
        int digit = -sign;
        for (uint8_t left = w->width - 1; left && i > 0; left--)
            digit = 2 * digit + bit(w, --i);
        w->unread = i - 1;
        for (digit += bit(w, i - 1); digit % 2 == 0; digit /= 2)
            i++;
        w->digit = (int8_t)digit;
    }
    w->position = i;
}

static uint8_t entry_index(const window *w)
{
    return (uint8_t)(w->digit < 0 ? -w->digit : w->digit) / 2;
}

static void add_multiple(mote_edwards_sum *r, const multiple *p, bool subtract)
{
    mote_loose_mul(r->z, r->z, p->z);
    mote_edwards_add(r, &p->entry, subtract);
}

static MOTE_NOINLINE void add_from_flash(mote_edwards_sum *r, const window *w)
{
    MOTE_ROM mote_edwards_entry *stored = mote_eddsa_odd_multiples + entry_index(w);
    mote_edwards_entry entry;
    mote_fp_load(entry.plus, stored->plus);
    mote_fp_load(entry.minus, stored->minus);
    mote_fp_load(entry.product, stored->product);
    mote_edwards_add(r, &entry, w->digit < 0);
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

void mote_eddsa_difference_vartime(mote_edwards_sum *r, const mote_scalar s, const mote_scalar k,
                                   const mote_eddsa_point *a)
{
    multiple table[MULTIPLES];
    window of_b = {(const uint8_t *)s, MOTE_SCALAR_BITS, 0, 0, MOTE_EDDSA_FLASH_WIDTH};
    window of_a = {(const uint8_t *)k, MOTE_SCALAR_BITS, 0, 0, MOTE_EDDSA_RAM_WIDTH};
    tabulate(table, a, r);
    slide(&of_b);
    slide(&of_a);
    mote_zero(r, sizeof *r);
    r->y[0] = r->z[0] = 1;
    for (int i = of_a.position > of_b.position ? of_a.position : of_b.position; i >= 0; i--) {
        if (i == of_b.position) {
            add_from_flash(r, &of_b);
            slide(&of_b);
        }
        if (i == of_a.position) {
            add_multiple(r, table + entry_index(&of_a), of_a.digit > 0);
            slide(&of_a);
        }
        if (i > 0)
            mote_edwards_double(r);
    }
}
