/* For each event, the mass of the opposite-charge muon pair that is nearest to the Z boson's, or 0. */
#include <weft/array.h>
#include <weft/kernel.h>
#include <weft/schema.h>

#define MUONS(SCALAR, COLUMN, JAGGED) \
    JAGGED(float, pt)                 \
    JAGGED(float, eta)                \
    JAGGED(float, phi)                \
    JAGGED(int32_t, charge)
WEFT_TABLE(muons, MUONS, WEFT_SOA);

#define Z_MASS 91.0f

/* The best pair so far. */
typedef struct choice {
    float mass, distance;
} choice;

WEFT_FUNCTION choice nearer(choice best, float mass, bool is_allowed) {
    const float distance = is_allowed ? weft_abs(mass - Z_MASS) : WEFT_INFINITY;
    const choice next = {distance < best.distance ? mass : best.mass,
                         distance < best.distance ? distance : best.distance};
    return next;
}

/* As one would first write it. The loops over pairs are too short and uneven for a CPU's vectors. */
WEFT_DEFINE_KERNEL(nearest_pair, block, arg, VIEW(muons_const, muons), POINTER(float, out)) {
    WEFT_FOR(block, event, weft_rows(arg.muons)) {
        WEFT_GLOBAL const float *pt = weft_values(arg.muons, pt, event),
                                *eta = weft_values(arg.muons, eta, event),
                                *phi = weft_values(arg.muons, phi, event);
        WEFT_GLOBAL const int32_t *charge = weft_values(arg.muons, charge, event);
        const weft_index count = weft_count(arg.muons, pt, event);
        choice best = {0, WEFT_INFINITY};
        for (weft_index i = 0; i < count; i++) {
            for (weft_index j = i + 1; j < count; j++) {
                if (charge[i] == charge[j])
                    continue;
                const float opening = weft_cosh(eta[i] - eta[j]) - weft_cos(phi[i] - phi[j]);
                best = nearer(best, weft_sqrt(2 * pt[i] * pt[j] * opening), true);
            }
        }
        arg.out[event] = best.mass;
    }
}

/* In two passes. The first has all the trigonometry, in a flat loop over the muons, which vectorises. */
WEFT_ARRAY(momenta, float, 2, WEFT_CONTIGUOUS);
enum { PX, PY, PZ, ENERGY };

WEFT_DEFINE_KERNEL(find_momenta, block, arg, POINTER(const float, pt), POINTER(const float, eta),
                   POINTER(const float, phi), VIEW(momenta, p)) {
    WEFT_FOR(block, i, weft_extent(arg.p, 1)) {
        const float rising = 0.5f * weft_exp(arg.eta[i]), falling = 0.25f / rising;
        weft_element(arg.p, PX, i) = arg.pt[i] * weft_cos(arg.phi[i]);
        weft_element(arg.p, PY, i) = arg.pt[i] * weft_sin(arg.phi[i]);
        weft_element(arg.p, PZ, i) = arg.pt[i] * (rising - falling);
        weft_element(arg.p, ENERGY, i) = arg.pt[i] * (rising + falling);
    }
}

WEFT_FUNCTION float pair_mass(momenta_const_view p, weft_index i, weft_index j) {
    float product = weft_element(p, ENERGY, i) * weft_element(p, ENERGY, j);
    product -= weft_element(p, PX, i) * weft_element(p, PX, j);
    product -= weft_element(p, PY, i) * weft_element(p, PY, j);
    product -= weft_element(p, PZ, i) * weft_element(p, PZ, j);
    return weft_sqrt(product > 0 ? 2 * product : 0.0f);
}

/* A pair is now so cheap that working it out costs less than a branch on the charges. */
WEFT_DEFINE_KERNEL(pair_momenta, block, arg, VIEW(muons_const, muons), POINTER(const int32_t, starts),
                   VIEW(momenta_const, p), POINTER(float, out)) {
    WEFT_FOR(block, event, weft_rows(arg.muons)) {
        WEFT_GLOBAL const int32_t *charge = weft_values(arg.muons, charge, event);
        const weft_index first = arg.starts[event], count = weft_count(arg.muons, charge, event);
        choice best = {0, WEFT_INFINITY};
        /* One loop over all pairs has one end to mispredict, where nested loops have one for each muon. */
        for (weft_index pair = 0, i = 0, j = 1; pair < count * (count - 1) / 2; pair++) {
            best = nearer(best, pair_mass(arg.p, first + i, first + j), charge[i] != charge[j]);
            const weft_index wraps = i + 1 == j;
            j += wraps;
            i = (i + 1) * (1 - wraps);
        }
        arg.out[event] = best.mass;
    }
}
