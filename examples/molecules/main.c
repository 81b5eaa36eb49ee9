/*
 * Molecular dynamics with cell lists and a jagged list of neighbours. The energy must be conserved, and agree
 * with a sum over all pairs, which shows that no list missed a neighbour.
 */
#include "molecules.h"

#include <math.h>
#include <stdio.h>
#include <weft/weft.h>

enum { LISTINGS = 10, STEPS_PER_LISTING = 8 };

typedef struct system_state {
    weft_table *on_host, *atoms, *lists;
    uint32_t *cell_starts; /* and one more for the end */
    float first_energy, last_energy;
} system_state;

static weft_status place_on_lattice(weft_table *atoms) {
    for (int atom = 0; atom < ATOM_COUNT; atom++) {
        atoms_row row = {0};
        for (int axis = 0, rest = atom; axis < 3; axis++, rest /= ATOMS_ALONG) {
            row.place[axis] = (float)(rest % ATOMS_ALONG) * BOX / ATOMS_ALONG;
            row.velocity[axis] = (float)((3 * atom + axis) * 2654435761u % 2001) / 1000 - 1;
        }
        WEFT_TRY(atoms_append(atoms, &row));
    }
    return WEFT_OK;
}

static weft_status fill_lists(weft_queue *queue, void *context) {
    const system_state *state = context;
    return WEFT_LAUNCH(queue, list_neighbours, weft_cover(ATOM_COUNT), .lists = lists_view_of(state->lists),
                       .atoms = atoms_const_view_of(state->atoms), .cell_starts = state->cell_starts);
}

/* Sorting by cell puts neighbours close in memory, and in the same order on every device. */
static weft_status renew_lists(weft_queue *queue, system_state *state) {
    weft_span cells, starts = weft_array(state->cell_starts, WEFT_TYPE_UINT32, CELL_COUNT + 1);
    WEFT_TRY(WEFT_LAUNCH(queue, find_cells, weft_cover(ATOM_COUNT), .atoms = atoms_view_of(state->atoms)));
    WEFT_TRY(weft_table_sort(queue, state->atoms, "cell", NULL));
    WEFT_TRY(weft_table_span(state->atoms, "cell", &cells));
    WEFT_TRY(weft_histogram(queue, starts, cells, 0, CELL_COUNT + 1));
    WEFT_TRY(weft_exclusive_scan(queue, starts, starts, NULL));
    return weft_table_run_until_fits(queue, &state->lists, 1, fill_lists, state);
}

static weft_status kick(weft_queue *queue, const system_state *state, float duration) {
    return WEFT_LAUNCH(queue, accelerate, weft_cover(ATOM_COUNT), .atoms = atoms_view_of(state->atoms),
                       .lists = lists_const_view_of(state->lists), .duration = duration);
}

static weft_status sum_energy(weft_queue *queue, const system_state *state, float *sum) {
    weft_span energies;
    WEFT_TRY(weft_table_span(state->atoms, "energy", &energies));
    return weft_reduce(queue, WEFT_REDUCE_SUM, energies, sum);
}

/* Leapfrog: the velocities run half a step ahead of the places, except at the start and the end. */
static weft_status integrate(weft_queue *queue, system_state *state) {
    const int step_count = LISTINGS * STEPS_PER_LISTING;
    WEFT_TRY(renew_lists(queue, state));
    WEFT_TRY(kick(queue, state, 0));
    WEFT_TRY(sum_energy(queue, state, &state->first_energy));
    WEFT_TRY(kick(queue, state, TIME_STEP / 2));
    for (int step = 1; step <= step_count; step++) {
        WEFT_TRY(WEFT_LAUNCH(queue, move, weft_cover(ATOM_COUNT), .atoms = atoms_view_of(state->atoms)));
        WEFT_TRY(kick(queue, state, step < step_count ? TIME_STEP : TIME_STEP / 2));
        if (step % STEPS_PER_LISTING == 0 && step < step_count)
            WEFT_TRY(renew_lists(queue, state));
    }
    return sum_energy(queue, state, &state->last_energy);
}

static weft_status run(weft_queue *queue, system_state *state) {
    const weft_table_options on_device = {.size = sizeof on_device, .capacity = ATOM_COUNT};
    const weft_table_options pinned = {.size = sizeof pinned, .memory = WEFT_MEMORY_PINNED};
    WEFT_TRY(weft_table_create(queue, &atoms_schema, &pinned, &state->on_host));
    WEFT_TRY(weft_table_create(queue, &atoms_schema, &on_device, &state->atoms));
    WEFT_TRY(weft_table_create(queue, &lists_schema, NULL, &state->lists));
    WEFT_TRY(weft_allocate(queue, WEFT_MEMORY_DEVICE, (CELL_COUNT + 1) * sizeof(uint32_t),
                           (void **)&state->cell_starts));
    WEFT_TRY(place_on_lattice(state->on_host));
    WEFT_TRY(weft_table_copy(queue, state->atoms, state->on_host));
    WEFT_TRY(integrate(queue, state));
    WEFT_TRY(weft_table_copy(queue, state->on_host, state->atoms));
    return weft_queue_wait(queue);
}

static double energy_of_all_pairs(atoms_const_view atoms) {
    const double at_cutoff = 4 * (pow(CUTOFF, -12) - pow(CUTOFF, -6));
    double energy = 0;
    for (uint64_t atom = 0; atom < weft_rows(atoms); atom++) {
        for (int axis = 0; axis < 3; axis++)
            energy += pow(weft_at(atoms, velocity, atom)[axis], 2) / 2;
        for (uint64_t other = 0; other < atom; other++) {
            double squared = 0;
            for (int axis = 0; axis < 3; axis++) {
                double gap = (double)weft_at(atoms, place, atom)[axis] - weft_at(atoms, place, other)[axis];
                squared += pow(remainder(gap, BOX), 2);
            }
            energy += squared < CUTOFF * CUTOFF ? 4 * (pow(squared, -6) - pow(squared, -3)) - at_cutoff : 0;
        }
    }
    return energy;
}

static bool is_right(const system_state *state) {
    double first = state->first_energy, last = state->last_energy;
    double of_all_pairs = energy_of_all_pairs(atoms_const_view_of(state->on_host));
    printf("energy at first %.4f, at last %.4f, and from all pairs %.4f\n", first, last, of_all_pairs);
    return fabs(last / first - 1) < 2e-4 && fabs(last / of_all_pairs - 1) < 2e-6;
}

int main(void) {
    weft_device *device = NULL;
    weft_queue *queue = NULL;
    system_state state = {0};
    bool has_run = weft_device_open("auto", &device) == WEFT_OK &&
                   weft_queue_create(device, NULL, &queue) == WEFT_OK && run(queue, &state) == WEFT_OK;
    bool succeeded = has_run && is_right(&state);
    if (!succeeded)
        fprintf(stderr, "%s\n", has_run ? "the energy is wrong" : weft_error_message());
    weft_free(queue, state.cell_starts);
    weft_table_destroy(queue, state.on_host);
    weft_table_destroy(queue, state.atoms);
    weft_table_destroy(queue, state.lists);
    weft_queue_destroy(queue);
    weft_device_close(device);
    return succeeded ? 0 : 1;
}
