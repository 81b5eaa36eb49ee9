/* The Kalman fit's steps, on a float or on a vector of them. The includer defines `real`, FMA and SQRT. */
#define UNROLLED(index, count) UNROLL for (int index = 0; index < (count); index++)
#define PACKED(i, j) ((i) >= (j) ? (i) * ((i) + 1) / 2 + (j) : (i) + (j) * ((j) + 1) / 2)

/* A state is the results, and then z. */
enum { STATE_Z = FIT_RESULTS, STATE_SIZE };

BASELINE_FUNCTION void start(real *state, real x, real y, real z) {
    const real zero = {0};
    UNROLLED(k, STATE_SIZE)
        state[k] = zero;
    state[0] = x, state[1] = y, state[2] = x / z, state[3] = y / z, state[STATE_Z] = z;
    UNROLLED(i, 5)
        state[FIT_COVARIANCE + PACKED(i, i)] += i < 4 ? FIT_FIRST_VARIANCE : 1;
}

/* The Jacobian is the identity plus `change`, which has only the first four rows and the last three columns.
 */
BASELINE_FUNCTION void transport(real *covariance, real (*change)[3]) {
    real moved[5][5];
    UNROLLED(i, 5)
        UNROLLED(j, 5) {
            moved[i][j] = covariance[PACKED(i, j)];
            if (i < 4)
                UNROLLED(k, 3)
                    moved[i][j] = FMA(change[i][k], covariance[PACKED(k + 2, j)], moved[i][j]);
        }
    UNROLLED(i, 5)
        UNROLLED(j, i + 1) {
            real sum = moved[i][j];
            if (j < 4)
                UNROLLED(k, 3)
                    sum = FMA(moved[i][k + 2], change[j][k], sum);
            covariance[PACKED(i, j)] = sum;
        }
}

BASELINE_FUNCTION void predict(real *state, real z) {
    const real dz = z - state[STATE_Z], tx = state[2], ty = state[3], q = state[4];
    const real along_x = 1 + tx * tx, norm = along_x + ty * ty, field = FIT_FIELD * dz * SQRT(norm);
    const real kick[2] = {-along_x * field, -tx * ty * field}, shear[2] = {2 * tx, ty}, share = 1 / norm;
    real change[4][3], *covariance = state + FIT_COVARIANCE;
    UNROLLED(i, 2) {
        change[i + 2][0] = q * (kick[i] * share * tx - shear[i] * field);
        change[i + 2][1] = q * (i ? kick[i] * share * ty - tx * field : kick[i] * share * ty);
        change[i + 2][2] = kick[i];
        UNROLLED(k, 3)
            change[i][k] = k == i ? dz + dz / 2 * change[i + 2][k] : dz / 2 * change[i + 2][k];
        state[i] += dz * state[i + 2] + q * change[i][2];
        state[i + 2] += q * kick[i];
    }
    transport(covariance, change);
    const real scattering = FIT_SCATTERING * norm * (q * q + 0.1F);
    covariance[PACKED(2, 2)] += scattering * along_x;
    covariance[PACKED(3, 2)] += scattering * (tx * ty);
    covariance[PACKED(3, 3)] += scattering * (1 + ty * ty);
    state[STATE_Z] = z;
}

/* out = (x, y) times the symmetric `weight`. */
BASELINE_FUNCTION void weigh(real *out, real x, real y, const real *weight) {
    out[0] = FMA(y, weight[1], x * weight[0]);
    out[1] = FMA(y, weight[2], x * weight[1]);
}

BASELINE_FUNCTION void update(real *state, real x, real y, real variance) {
    real *covariance = state + FIT_COVARIANCE, measured[5][2], gain[5][2], pull[2];
    const real residual_x = x - state[0], residual_y = y - state[1];
    const real xx = covariance[0] + variance, xy = covariance[1], yy = covariance[2] + variance;
    const real scale = 1 / FMA(xx, yy, -(xy * xy)), weight[3] = {yy * scale, -xy * scale, xx * scale};
    UNROLLED(i, 5) {
        measured[i][0] = covariance[PACKED(i, 0)], measured[i][1] = covariance[PACKED(i, 1)];
        weigh(gain[i], measured[i][0], measured[i][1], weight);
        state[i] += FMA(gain[i][1], residual_y, gain[i][0] * residual_x);
    }
    UNROLLED(i, 5)
        UNROLLED(j, i + 1)
            UNROLLED(k, 2)
                covariance[PACKED(i, j)] = FMA(-gain[i][k], measured[j][k], covariance[PACKED(i, j)]);
    weigh(pull, residual_x, residual_y, weight);
    state[FIT_CHI2] += FMA(pull[1], residual_y, pull[0] * residual_x);
}
