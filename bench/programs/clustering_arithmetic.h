/* What the clustering does for one point. */
typedef struct tiling {
    const float *x, *y, *weight;
    float *density;
    int32_t *ends, *members, *leader, *seed; /* a tile's members end where the next one's begin */
    int32_t points, side;
} tiling;

#define TILE_OF(i) ((int)on.y[i] * on.side + (int)on.x[i])
#define SQUARED_DISTANCE(j) ((on.x[j] - x) * (on.x[j] - x) + (on.y[j] - y) * (on.y[j] - y))
#define EACH_NEAR(at, i)                                                                        \
    for (int home = TILE_OF(i), tile = home - on.side; tile <= home + on.side; tile += on.side) \
        for (int at = on.ends[tile - 2], end = on.ends[tile + 1]; at < end; at++)

BASELINE_FUNCTION void sum_density(tiling on, int32_t i) {
    const float x = on.x[i], y = on.y[i];
    float density = 0;
    EACH_NEAR(at, i) {
        const int32_t j = on.members[at];
        if (SQUARED_DISTANCE(j) <= 1)
            density += (j == i ? 1 : 0.5F) * on.weight[j];
    }
    on.density[i] = density;
}

BASELINE_FUNCTION void find_leader(tiling on, int32_t i) {
    const float x = on.x[i], y = on.y[i], density = on.density[i];
    float least = 1;
    int32_t leader = -1;
    EACH_NEAR(at, i) {
        const int32_t j = on.members[at];
        const float distance = SQUARED_DISTANCE(j), other = on.density[j];
        if (IS_ABOVE(other, j, density, i) && IS_ABOVE(least, j, distance, leader))
            least = distance, leader = j;
    }
    on.leader[i] = leader >= 0 ? leader : density >= SEED_DENSITY ? i : -1;
}

BASELINE_FUNCTION void follow_leaders(tiling on, int32_t i) {
    int32_t seed = i;
    while (seed >= 0 && on.leader[seed] != seed)
        seed = on.leader[seed];
    on.seed[i] = seed;
}
