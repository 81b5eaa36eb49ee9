/*
 * Solves Poisson's equation on a square by conjugate gradients. A graph holds ten iterations, so the host
 * waits only once in ten to look at the residual. The right-hand side is made from a known solution.
 */
#include "solver.h"

#include <stdio.h>
#include <weft/weft.h>

enum { SIDE = 24, UNKNOWNS = SIDE * SIDE, STENCIL = 5, ITERATIONS_IN_GRAPH = 10, MAX_LAUNCHES = 20 };
static const double TOLERANCE = 1e-20, MAX_ERROR = 1e-8; /* the first is for the squared norm */

typedef struct solver {
    weft_queue *queue;
    weft_graph *graph;
    weft_table *host_matrix, *host_vectors, *matrix, *vectors;
} solver;

static double known_solution(uint32_t unknown) {
    return (double)(unknown * 7919 % 101) / 101;
}

static weft_status add_equation(solver *work, uint32_t unknown) {
    uint32_t x = unknown % SIDE, y = unknown / SIDE;
    const entry entries[STENCIL] = {
        {unknown, 4}, {unknown - 1, -1}, {unknown + 1, -1}, {unknown - SIDE, -1}, {unknown + SIDE, -1}};
    const bool is_inside[STENCIL] = {true, x != 0, x != SIDE - 1, y != 0, y != SIDE - 1};
    double right_side = 0;
    WEFT_TRY(matrix_append(work->host_matrix, NULL));
    for (int k = 0; k < STENCIL; k++) {
        if (!is_inside[k])
            continue;
        WEFT_TRY(weft_table_append_values(work->host_matrix, "entries", &entries[k], sizeof(entry), 1));
        right_side += entries[k].value * known_solution(entries[k].column);
    }
    weft_scalar(vectors_view_of(work->host_vectors), norms)[0] += right_side * right_side;
    return vectors_append(work->host_vectors,
                          &(vectors_row){.residual = right_side, .direction = right_side});
}

static weft_status set_up(solver *work) {
    weft_table_options options = {
        .size = sizeof options, .capacity = UNKNOWNS, .value_capacity = (uint64_t)STENCIL * UNKNOWNS};
    WEFT_TRY(weft_table_create(work->queue, &matrix_schema, &options, &work->matrix));
    WEFT_TRY(weft_table_create(work->queue, &vectors_schema, &options, &work->vectors));
    options.memory = WEFT_MEMORY_PINNED;
    WEFT_TRY(weft_table_create(work->queue, &matrix_schema, &options, &work->host_matrix));
    WEFT_TRY(weft_table_create(work->queue, &vectors_schema, &options, &work->host_vectors));
    for (uint32_t unknown = 0; unknown < UNKNOWNS; unknown++)
        WEFT_TRY(add_equation(work, unknown));
    WEFT_TRY(weft_table_copy(work->queue, work->matrix, work->host_matrix));
    return weft_table_copy(work->queue, work->vectors, work->host_vectors);
}

static weft_status iterate(solver *work, int parity) {
    weft_queue *queue = work->queue;
    vectors_view vectors = vectors_view_of(work->vectors);
    weft_grid grid = weft_cover(UNKNOWNS);
    weft_span terms;
    WEFT_TRY(weft_table_span(work->vectors, "term", &terms));
    WEFT_TRY(
        WEFT_LAUNCH(queue, multiply, grid, .vectors = vectors, .matrix = matrix_const_view_of(work->matrix)));
    WEFT_TRY(weft_reduce(queue, WEFT_REDUCE_SUM, terms, &weft_scalar(vectors, curvature)));
    WEFT_TRY(WEFT_LAUNCH(queue, descend, grid, .vectors = vectors, .parity = parity));
    WEFT_TRY(weft_reduce(queue, WEFT_REDUCE_SUM, terms, &weft_scalar(vectors, norms)[!parity]));
    return WEFT_LAUNCH(queue, turn, grid, .vectors = vectors, .parity = parity);
}

static weft_status solve(solver *work) {
    WEFT_TRY(weft_graph_create(weft_queue_device(work->queue), NULL, &work->graph));
    WEFT_TRY(weft_graph_begin(work->queue, work->graph));
    for (int iteration = 0; iteration < ITERATIONS_IN_GRAPH; iteration++)
        WEFT_TRY(iterate(work, iteration % 2));
    WEFT_TRY(weft_table_copy(work->queue, work->host_vectors, work->vectors));
    WEFT_TRY(weft_graph_end(work->graph));

    for (int launch = 1; launch <= MAX_LAUNCHES; launch++) {
        WEFT_TRY(weft_graph_launch(work->queue, work->graph));
        WEFT_TRY(weft_queue_wait(work->queue));
        double norm = weft_scalar(vectors_view_of(work->host_vectors), norms)[0];
        printf("iteration %3d: squared residual %.17g\n", launch * ITERATIONS_IN_GRAPH, norm);
        if (norm < TOLERANCE)
            break;
    }
    return WEFT_OK;
}

static bool is_solved(vectors_const_view vectors) {
    for (uint32_t unknown = 0; unknown < UNKNOWNS; unknown++) {
        double error = weft_at(vectors, solution, unknown) - known_solution(unknown);
        if (!(error > -MAX_ERROR && error < MAX_ERROR))
            return false;
    }
    return weft_scalar(vectors, norms)[0] < TOLERANCE;
}

int main(void) {
    weft_device *device = NULL;
    solver work = {0};
    bool has_run = weft_device_open("auto", &device) == WEFT_OK &&
                   weft_queue_create(device, NULL, &work.queue) == WEFT_OK && set_up(&work) == WEFT_OK &&
                   solve(&work) == WEFT_OK;
    bool succeeded = has_run && is_solved(vectors_const_view_of(work.host_vectors));
    if (!succeeded)
        fprintf(stderr, "%s\n", has_run ? "the solution is wrong" : weft_error_message());
    weft_graph_destroy(work.graph);
    weft_table_destroy(work.queue, work.host_matrix);
    weft_table_destroy(work.queue, work.host_vectors);
    weft_table_destroy(work.queue, work.matrix);
    weft_table_destroy(work.queue, work.vectors);
    weft_queue_destroy(work.queue);
    weft_device_close(device);
    return succeeded ? 0 : 1;
}
