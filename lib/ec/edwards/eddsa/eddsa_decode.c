#include "ec/edwards/eddsa/eddsa.h"

static void square_repeatedly(mote_loose c, const mote_loose a, uint8_t times)
{
    for (; times; times--, a = c)
        mote_loose_sqr(c, a);
}

/* c = a^((p - 5)/8), where c is not a. The exponent is ONES one bits, then 01, and each step doubles the run
 * of ones or adds one to it: 251S + 13M. */
static void power(mote_loose c, const mote_loose a)
{
    enum { ONES = MOTE_FP_BITS - 5 };
    _Static_assert(MOTE_LOOSE_GAP == 19 && ONES >> 7 == 1, "the chain is for 2^255 - 19");
    mote_loose shifted;
    mote_fp_copy(c, a);
    for (uint8_t left = 7; left--;) {
        square_repeatedly(shifted, c, ONES >> (left + 1));
        mote_loose_mul(c, c, shifted);
        if (ONES >> left & 1) {
            mote_loose_sqr(c, c);
            mote_loose_mul(c, c, a);
        }
    }
    square_repeatedly(c, c, 2);
    mote_loose_mul(c, c, a);
}

bool mote_eddsa_is_zero(mote_loose a)
{
    mote_loose_tighten(a);
    return mote_mp_is_zero(a, MOTE_FP_WORDS);
}

static MOTE_NOINLINE void mul_constant(mote_loose c, const mote_loose a, MOTE_ROM mote_word *constant)
{
    mote_loose factor;
    mote_fp_load(factor, constant);
    mote_loose_mul(c, a, factor);
}

/* c = a square root of u/v, if there is one; v is overwritten. With c = u (uv)^((p - 5)/8), v c^2 is u times
 * a fourth root of 1. */
static bool root_of_ratio(mote_loose c, const mote_loose u, mote_loose v)
{
    mote_loose t;
    mote_loose_mul(t, u, v);
    power(c, t);
    mote_loose_mul(c, c, u);
    mote_loose_sqr(t, c);
    mote_loose_mul(v, v, t);
    mote_loose_sub(t, v, u);
    if (mote_eddsa_is_zero(t))
        return true;
    mul_constant(c, c, mote_eddsa_i);
    mote_loose_add(t, v, u);
    return mote_eddsa_is_zero(t);
}

/* Whether a point of the curve has the order n: two powers, instead of a multiplication by n.
 *
 * On the Montgomery form the point is (u, scale u/x), for u = (1 + y)/(1 - y). It is a double exactly if u
 * has a root w, and then it is the image of a point Q of the 2-isogenous curve Y^2 = X (X - root)(X - root +
 * 4):
 *
 *     X = root + 2D/x and Y = 2wX, where D = (w^2 - 1) x + scale w.
 *
 * The point is 8 times another exactly if Q has a Tate pairing of 1 with a certain point of order 4, whose
 * tangent meets (root, 0). So (Y - slope (X - root))^2 / (X - root) must be a fourth power, as then is x D
 * N^2/2, where N = w (2D + root x) - slope D. The neutral point gives 0, and fails. */
static MOTE_NOINLINE bool has_prime_order(const mote_eddsa_point *a)
{
    mote_loose one = {1}, w, d, n;
    mote_loose_add(n, one, a->y);
    mote_loose_sub(d, one, a->y);
    if (!root_of_ratio(w, n, d))
        return false;
    mote_loose_sqr(d, w);
    mote_loose_sub(d, d, one);
    mote_loose_mul(d, d, a->x);
    mul_constant(n, w, mote_eddsa_scale);
    mote_loose_add(d, d, n);

    mul_constant(n, a->x, mote_eddsa_root);
    mote_loose_add(n, n, d);
    mote_loose_add(n, n, d);
    mote_loose_mul(n, n, w);
    mul_constant(w, d, mote_eddsa_slope);
    mote_loose_sub(n, n, w);

    mote_loose_sqr(n, n);
    mote_loose_mul(n, n, d);
    mote_loose_mul(n, n, a->x);
    /* Half of it is a fourth power if its own (p - 1)/4th power is that of 2. */
    power(w, n);
    mote_loose_sqr(w, w);
    mote_loose_mul(w, w, n);
    mote_fp_load(n, mote_eddsa_i);
    mote_loose_sub(w, w, n);
    return mote_eddsa_is_zero(w);
}

MOTE_NOINLINE bool mote_eddsa_decompress(mote_eddsa_point *point, const uint8_t *bytes)
{
    const uint8_t sign = bytes[MOTE_EDDSA_BYTES - 1] >> 7;
    mote_loose one = {1}, u, v;
    mote_copy(point->y, bytes, MOTE_EDDSA_BYTES);
    point->y[MOTE_FP_WORDS - 1] &= (mote_word)-1 >> 1;
    mote_fp_load(v, mote_fp_prime);
    if (!mote_mp_sub(u, point->y, v, MOTE_FP_WORDS))
        return false;

    /* x^2 = (y^2 - 1)/(d y^2 + 1). */
    mote_loose_sqr(u, point->y);
    mul_constant(v, u, mote_eddsa_d);
    mote_loose_add(v, v, one);
    mote_loose_sub(u, u, one);
    if (!root_of_ratio(point->x, u, v))
        return false;
    if (mote_eddsa_is_zero(point->x))
        return !sign;
    if ((point->x[0] & 1) != sign) {
        mote_fp_load(v, mote_fp_prime);
        mote_mp_sub(point->x, v, point->x, MOTE_FP_WORDS);
    }
    return true;
}

bool mote_eddsa_decode(mote_eddsa_point *point, const uint8_t public_key[MOTE_EDDSA_KEY_BYTES])
{
    return mote_eddsa_decompress(point, public_key) && has_prime_order(point);
}
