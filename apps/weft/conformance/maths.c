#include "conformance.h"

#include "double_maths.kernel.c"
#include "float_maths.kernel.c"

#define NAME_FORMULA(formula) #formula,

enum { WORD_COUNT = 2 * OPERAND_COUNT, RESULT_COUNT = FORMULA_COUNT * OPERAND_COUNT };

static weft_status keep_formulas(trial *self, const void *results, size_t number_bytes) {
    static const char *const names[] = {FORMULAS(NAME_FORMULA)};
    for (size_t i = 0; i < FORMULA_COUNT; i++)
        WEFT_TRY(trial_keep(self, names[i], (const char *)results + i * OPERAND_COUNT * number_bytes,
                            OPERAND_COUNT, number_bytes));
    return WEFT_OK;
}

weft_status check_float_maths(trial *self) {
    uint32_t *words = NULL;
    float *results = NULL;
    WEFT_TRY(TRIAL_RANDOM(self, &words, WORD_COUNT, 5));
    WEFT_TRY(TRIAL_ZEROS(self, &results, RESULT_COUNT));
    WEFT_TRY(WEFT_LAUNCH(self->queue, evaluate_floats, weft_cover(OPERAND_COUNT), .results = results,
                         .words = words));
    return keep_formulas(self, results, sizeof *results);
}

weft_status check_double_maths(trial *self) {
    uint64_t *words = NULL;
    double *results = NULL;
    WEFT_TRY(TRIAL_RANDOM(self, &words, WORD_COUNT, 6));
    WEFT_TRY(TRIAL_ZEROS(self, &results, RESULT_COUNT));
    WEFT_TRY(WEFT_LAUNCH(self->queue, evaluate_doubles, weft_cover(OPERAND_COUNT), .results = results,
                         .words = words));
    return keep_formulas(self, results, sizeof *results);
}
