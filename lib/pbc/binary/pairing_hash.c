#include "ec/supersingular/curve.h"
#include "mote/pairing.h"

/* r = hP, for an r that starts as P; false at infinity. Affine, so that it links nothing that the pairing
 * does not. A sum meets P or -P only if the order of P is below n, and so divides h. */
static MOTE_NOINLINE bool clear_cofactor(mote_ec_point *r, const mote_ec_point *p)
{
    static MOTE_ROM int8_t digits[] = MOTE_PAIRING_COFACTOR_DIGITS;
    mote_fb slope, run;
    for (uint8_t i = 1; i != sizeof digits; i++) {
        mote_fb_sqr_n(r->x, r->x, 2);
        mote_fb_sqr_n(r->y, r->y, 2);
        mote_fb_add(r->y, r->y, r->x);
        r->x[0] ^= 1;
        if (!digits[i])
            continue;
        const mote_word minus = digits[i] >> 1 & 1;
        mote_fb_add(run, r->x, p->x);
        if (mote_fb_is_zero(run))
            return false;
        mote_fb_inv(slope, run);
        mote_fb_add(r->y, r->y, p->y);
        r->y[0] ^= minus;
        mote_fb_mul(slope, slope, r->y);
        mote_fb_sqr(r->x, slope);
        mote_fb_add(r->x, r->x, run);
        mote_fb_add(run, r->x, p->x);
        mote_fb_mul(r->y, run, slope);
        mote_fb_add(r->y, r->y, p->y);
        r->y[0] ^= minus ^ 1;
    }
    return true;
}

/* x starts as the digest's first bytes, and then steps to xz + 1. Counting upward would not do: in these
 * bases all short polynomials give the same trace. */
void mote_pairing_hash_g1_vartime(mote_ec_point *r, const uint8_t *digest, size_t size)
{
    mote_ec_point p;
    uint8_t bytes[MOTE_FB_BYTES] = {0};
    if (size >= sizeof bytes)
        size = sizeof bytes - 1;
    mote_copy(bytes + sizeof bytes - size, digest, size);
    mote_fb_decode(p.x, bytes);
    for (;; p.x[0] ^= 1) {
        if (mote_ec_solve_vartime(&p)) {
            *r = p;
            if (MOTE_EC_PRIME_ORDER || clear_cofactor(r, &p))
                return;
        }
        mote_zero(p.y, sizeof p.y);
        p.y[0] = 2;
        mote_fb_mul(p.x, p.x, p.y);
    }
}

void mote_pairing_hash_g2_vartime(mote_g2_point *r, const uint8_t *digest, size_t size)
{
    mote_pairing_hash_g1_vartime(r, digest, size);
}

void mote_pairing_hash_operand_vartime(mote_g2_point *r, const uint8_t *digest, size_t size)
{
    mote_pairing_hash_g1_vartime(r, digest, size);
}
