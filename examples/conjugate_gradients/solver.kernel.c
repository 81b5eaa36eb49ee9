/* One iteration of conjugate gradients. The dot products between these kernels stay on the device. */
#include "solver.h"

#include <weft/kernel.h>

/* Iterations may go on after the residual has reached zero. */
WEFT_FUNCTION double ratio(double above, double below) {
    return below > 0 ? above / below : 0;
}

WEFT_KERNEL(multiply, block, arg) {
    WEFT_FOR(block, row, weft_rows(arg.matrix)) {
        double sum = 0;
        for (weft_index k = 0; k < weft_count(arg.matrix, entries, row); k++) {
            entry next = weft_value(arg.matrix, entries, row, k);
            sum += next.value * weft_at(arg.vectors, direction, next.column);
        }
        weft_at(arg.vectors, image, row) = sum;
        weft_at(arg.vectors, term, row) = sum * weft_at(arg.vectors, direction, row);
    }
}

WEFT_KERNEL(descend, block, arg) {
    double step = ratio(weft_scalar(arg.vectors, norms)[arg.parity], weft_scalar(arg.vectors, curvature));
    WEFT_FOR(block, row, weft_rows(arg.vectors)) {
        double residual = weft_at(arg.vectors, residual, row) - step * weft_at(arg.vectors, image, row);
        weft_at(arg.vectors, solution, row) += step * weft_at(arg.vectors, direction, row);
        weft_at(arg.vectors, residual, row) = residual;
        weft_at(arg.vectors, term, row) = residual * residual;
    }
}

WEFT_KERNEL(turn, block, arg) {
    double kept =
        ratio(weft_scalar(arg.vectors, norms)[!arg.parity], weft_scalar(arg.vectors, norms)[arg.parity]);
    WEFT_FOR(block, row, weft_rows(arg.vectors))
        weft_at(arg.vectors, direction, row) =
            weft_at(arg.vectors, residual, row) + kept * weft_at(arg.vectors, direction, row);
}
