#include "molecules.h"

#include <weft/kernel.h>

/* The way to an atom from the nearest image of another, and its length squared. */
WEFT_FUNCTION float separate(atoms_const_view atoms, weft_index atom, weft_index other, float *way) {
    float squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        float gap = weft_at(atoms, place, atom)[axis] - weft_at(atoms, place, other)[axis];
        way[axis] = gap - BOX * weft_floor(gap / BOX + 0.5f);
        squared += way[axis] * way[axis];
    }
    return squared;
}

WEFT_KERNEL(find_cells, block, arg) {
    WEFT_FOR(block, atom, weft_rows(arg.atoms)) {
        uint32_t cell = 0;
        for (int axis = 0; axis < 3; axis++) {
            float turns = weft_at(arg.atoms, place, atom)[axis] / BOX;
            cell = cell * CELLS_ALONG + (uint32_t)((turns - weft_floor(turns)) * CELLS_ALONG) % CELLS_ALONG;
        }
        weft_at(arg.atoms, cell, atom) = cell;
    }
}

/* One of the 27 cells that touch this one or are it. */
WEFT_FUNCTION uint32_t nearby_cell(uint32_t cell, uint32_t which) {
    uint32_t nearby = 0;
    for (uint32_t stride = 1; stride < CELL_COUNT; stride *= CELLS_ALONG, which /= 3)
        nearby += (cell / stride + which % 3 + CELLS_ALONG - 1) % CELLS_ALONG * stride;
    return nearby;
}

/* Counts an atom's neighbours, and writes the first `room` of them. */
WEFT_FUNCTION uint32_t search(atoms_const_view atoms, WEFT_GLOBAL const uint32_t *cell_starts,
                              weft_index atom, WEFT_GLOBAL uint32_t *found, uint32_t room) {
    uint32_t count = 0;
    for (uint32_t which = 0; which < 27; which++) {
        uint32_t cell = nearby_cell(weft_at(atoms, cell, atom), which);
        for (uint32_t other = cell_starts[cell]; other < cell_starts[cell + 1]; other++) {
            vector way;
            if (other == atom || separate(atoms, atom, other, way) >= REACH * REACH)
                continue;
            if (count < room)
                found[count] = other;
            count++;
        }
    }
    return count;
}

WEFT_KERNEL(list_neighbours, block, arg) {
    WEFT_FOR(block, atom, weft_rows(arg.atoms)) {
        if (atom == 0)
            weft_set_rows(arg.lists, weft_rows(arg.atoms));
        uint32_t count = search(arg.atoms, arg.cell_starts, atom, NULL, 0);
        if (weft_reserve_values(arg.lists, neighbours, atom, count))
            search(arg.atoms, arg.cell_starts, atom, weft_values(arg.lists, neighbours, atom), count);
    }
}

WEFT_KERNEL(move, block, arg) {
    WEFT_FOR(block, atom, weft_rows(arg.atoms))
        for (int axis = 0; axis < 3; axis++)
            weft_at(arg.atoms, place, atom)[axis] += TIME_STEP * weft_at(arg.atoms, velocity, atom)[axis];
}

/* Shifted, so that the energy does not jump when a pair crosses the cutoff. */
WEFT_FUNCTION float potential(float inverse_sixth) {
    const float at_cutoff = 1 / (CUTOFF * CUTOFF * CUTOFF * CUTOFF * CUTOFF * CUTOFF);
    return 4 * (inverse_sixth * (inverse_sixth - 1) - at_cutoff * (at_cutoff - 1));
}

/* Applies the forces for `duration`, and leaves each atom's kinetic energy with its half of the potential. */
WEFT_KERNEL(accelerate, block, arg) {
    WEFT_FOR(block, atom, weft_rows(arg.atoms)) {
        vector force = {0, 0, 0}, way;
        float energy = 0;
        for (weft_index i = 0; i < weft_count(arg.lists, neighbours, atom); i++) {
            float squared =
                separate(atoms_as_const(arg.atoms), atom, weft_value(arg.lists, neighbours, atom, i), way);
            if (squared >= CUTOFF * CUTOFF)
                continue;
            float inverse_sixth = 1 / (squared * squared * squared);
            energy += potential(inverse_sixth) / 2;
            for (int axis = 0; axis < 3; axis++)
                force[axis] += 24 * inverse_sixth * (2 * inverse_sixth - 1) / squared * way[axis];
        }
        for (int axis = 0; axis < 3; axis++) {
            float speed = weft_at(arg.atoms, velocity, atom)[axis] += arg.duration * force[axis];
            energy += speed * speed / 2;
        }
        weft_at(arg.atoms, energy, atom) = energy;
    }
}
