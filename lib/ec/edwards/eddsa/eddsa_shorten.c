/* Euclid's algorithm on n and k, stopped half way. */
#include "ec/edwards/eddsa/eddsa.h"

#define HALF  (MOTE_SCALAR_WORDS / 2)
#define WORDS (MOTE_SCALAR_WORDS + HALF)

/* A remainder r, and above it, in two's complement, the t with r = tk (mod n). As one number, since no step
 * makes r negative. |t| is at most n over the remainder before, so it fits half a scalar. */
typedef mote_word row[WORDS];

static mote_dword two_words(const mote_word *a, mote_count top)
{
    return (mote_dword)a[top] << MOTE_WORD_BITS | a[top - 1];
}

static bool is_below(const row a, const row b, mote_count top)
{
    while (top > 0 && a[top] == b[top])
        top--;
    return a[top] < b[top];
}

/* Takes from a the largest power of two times b that their leading words show to fit. It needs a >= b.
 * The offset, in words, leaves a quotient of about one word, so each call takes a bit or so off the whole
 * quotient. */
static void take(row a, mote_count a_top, const row b, mote_count b_top)
{
    const mote_count offset = a_top - b_top - (a_top > b_top && a[a_top] <= b[b_top]);
    const mote_dword half = two_words(a, a_top) >> 1;
    const mote_word most = (mote_word)1 << (MOTE_WORD_BITS - 1);
    mote_word factor = 1;
    for (mote_dword y = two_words(b, a_top - offset); y < half && factor < most; y = 2 * y + 1)
        factor *= 2;
    row multiple;
    if (factor > 1) {
        mote_zero(multiple, sizeof multiple);
        mote_mp_mul_add(multiple, b, factor, WORDS);
        b = multiple;
    }
    mote_mp_sub(a + offset, a + offset, b, WORDS - offset);
}

bool mote_eddsa_shorten_vartime(mote_scalar k, mote_scalar t)
{
    row rows[2] = {{0}};
    mote_word *a = rows[0], *b = rows[1];
    mote_count a_top = mote_mod_load(a, &mote_scalar_modulus) - 1, b_top = a_top;
    mote_copy(b, k, sizeof(mote_scalar));
    b[MOTE_SCALAR_WORDS] = 1;
    for (;;) {
        while (b_top >= HALF && b[b_top] == 0)
            b_top--;
        if (b_top < HALF)
            break;
        do {
            while (a[a_top] == 0)
                a_top--;
            take(a, a_top, b, b_top);
        } while (!is_below(a, b, a_top));
        mote_word *rest = a;
        a = b, b = rest, a_top = b_top;
    }

    /* Neighbouring cofactors are coprime, so one is odd. */
    const mote_word *odd = b[MOTE_SCALAR_WORDS] & 1 ? b : a;
    const bool negative = odd[WORDS - 1] >> (MOTE_WORD_BITS - 1);
    mote_copy(k, odd, sizeof(mote_scalar));
    mote_zero(t, sizeof(mote_scalar));
    (negative ? mote_mp_sub : mote_mp_add)(t, t, odd + MOTE_SCALAR_WORDS, HALF);
    return negative;
}
