/* Lennard-Jones atoms in a periodic box, in units in which their mass, size and binding energy are 1. */
#ifndef MOLECULES_H
#define MOLECULES_H

#include <weft/launch.h>
#include <weft/schema.h>

enum { ATOMS_ALONG = 10, ATOM_COUNT = ATOMS_ALONG * ATOMS_ALONG * ATOMS_ALONG };
enum { CELLS_ALONG = 4, CELL_COUNT = CELLS_ALONG * CELLS_ALONG * CELLS_ALONG };

#define BOX 11.5f
#define CUTOFF 2.5f
/* A list reaches as far as a cell is wide: past the cutoff, so that it stays complete for some steps. */
#define REACH (BOX / CELLS_ALONG)
#define TIME_STEP 0.004f

typedef float vector[3];

#define ATOMS(SCALAR, COLUMN, JAGGED) \
    COLUMN(vector, place)             \
    COLUMN(vector, velocity)          \
    COLUMN(uint32_t, cell)            \
    COLUMN(float, energy)
WEFT_TABLE(atoms, ATOMS, WEFT_SOA);

/* A row for each atom. */
#define LISTS(SCALAR, COLUMN, JAGGED) JAGGED(uint32_t, neighbours)
WEFT_TABLE(lists, LISTS, WEFT_SOA);

#define FIND_CELLS(VALUE, POINTER, VIEW) VIEW(atoms, atoms)
WEFT_DECLARE_KERNEL(find_cells, FIND_CELLS);

#define LIST_NEIGHBOURS(VALUE, POINTER, VIEW) \
    VIEW(lists, lists)                        \
    VIEW(atoms_const, atoms)                  \
    POINTER(const uint32_t, cell_starts)
WEFT_DECLARE_KERNEL(list_neighbours, LIST_NEIGHBOURS);

#define MOVE(VALUE, POINTER, VIEW) VIEW(atoms, atoms)
WEFT_DECLARE_KERNEL(move, MOVE);

#define ACCELERATE(VALUE, POINTER, VIEW) \
    VIEW(atoms, atoms)                   \
    VIEW(lists_const, lists)             \
    VALUE(float, duration)
WEFT_DECLARE_KERNEL(accelerate, ACCELERATE);

#endif
