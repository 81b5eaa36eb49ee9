/* Sorting keys, pairs and tables. What the radix sort cannot carry itself is gathered by index afterwards. */
#include "algorithms/radix.h"
#include "table/table.h"

#include <inttypes.h>

weft_radix_sort weft_job_plan_sort(weft_job *job, const char *role, weft_span keys,
                                   const weft_sort_options *given) {
    weft_sort_options options = {0};
    if (weft_job_is_well(job))
        job->status = weft_options_read(&options, sizeof options, given);
    weft_job_check_numbers(job, role, keys, false);
    const uint32_t all_bits = 8 * keys.element_bytes,
                   key_bits = options.key_bits ? options.key_bits : all_bits;
    weft_job_require(job, key_bits <= all_bits, WEFT_ERROR_RANGE,
                     "key_bits is %" PRIu32 ", but the keys have %" PRIu32, key_bits, all_bits);
    weft_job_require(job, key_bits == all_bits || weft_type_is_unsigned(keys.type), WEFT_ERROR_ARGUMENT,
                     "key_bits is only for unsigned keys");
    return (weft_radix_sort){.key_bits = key_bits, .is_descending = options.descending};
}

static weft_span allocate_indices(weft_job *job, weft_span keys) {
    weft_job_require(job, keys.count <= (uint64_t)1 << 32, WEFT_ERROR_RANGE,
                     "%" PRIu64 " rows are more than 2^32, the most that can be sorted by index", keys.count);
    return weft_job_array_like(job, weft_span_follow(weft_array(NULL, WEFT_TYPE_UINT32, 0), keys));
}

/* `source` as an array that outlasts the first pass, which may write to `keys` and `values`. */
static weft_span safe_input(weft_job *job, weft_radix_sort sort, weft_span source, weft_span keys,
                            weft_span values) {
    const bool overlaps = weft_spans_overlap(source, keys) || weft_spans_overlap(source, values);
    return weft_job_input(job, source, overlaps && weft_radix_starts_in_target(sort.key_bits));
}

/* `values` is an array of words, or empty. */
static void sort_keys(weft_job *job, weft_radix_sort sort, weft_span target, weft_span source,
                      weft_span values) {
    const weft_span output = weft_job_output(job, target);
    sort.source = safe_input(job, sort, source, output, values);
    sort.target = output.first;
    sort.target_values = values.first;
    weft_job_radix_sort(job, sort);
    weft_job_deliver(job, target, output);
}

weft_status weft_sort(weft_queue *queue, weft_span target, weft_span source,
                      const weft_sort_options *options) {
    weft_job job;
    weft_job_begin(&job, queue, __func__);
    const weft_radix_sort sort = weft_job_plan_sort(&job, "the source", source, options);
    weft_job_check_like(&job, "the target", target, source, source.count);
    if (weft_job_is_well(&job))
        sort_keys(&job, sort, weft_span_follow(target, source), source, (weft_span){0});
    return weft_job_end(&job);
}

static void sort_pairs(weft_job *job, weft_radix_sort sort, weft_span target_keys, weft_span target_values,
                       weft_span source_keys, weft_span source_values) {
    if (source_values.element_bytes == sizeof(uint32_t)) {
        const weft_span output = weft_job_output(job, target_values);
        sort.source_values = safe_input(job, sort, source_values, target_keys, output).first;
        sort_keys(job, sort, target_keys, source_keys, output);
        weft_job_deliver(job, target_values, output);
        return;
    }
    const weft_span indices = allocate_indices(job, source_keys);
    if (weft_spans_overlap(source_values, target_keys) || weft_spans_overlap(source_values, target_values))
        source_values = weft_job_input(job, source_values, true);
    sort_keys(job, sort, target_keys, source_keys, indices);
    weft_job_move(job, target_values, source_values, &indices);
}

weft_status weft_sort_pairs(weft_queue *queue, weft_span target_keys, weft_span target_values,
                            weft_span source_keys, weft_span source_values,
                            const weft_sort_options *options) {
    weft_job job;
    weft_job_begin(&job, queue, __func__);
    const weft_radix_sort sort = weft_job_plan_sort(&job, "source_keys", source_keys, options);
    weft_job_check_like(&job, "target_keys", target_keys, source_keys, source_keys.count);
    weft_job_check_like(&job, "source_values", source_values, source_values, source_keys.count);
    weft_job_check_like(&job, "target_values", target_values, source_values, source_keys.count);
    weft_job_require(&job, source_keys.count == 0 || target_keys.first != target_values.first,
                     WEFT_ERROR_ARGUMENT, "target_keys and target_values are the same memory");
    if (weft_job_is_well(&job))
        sort_pairs(&job, sort, weft_span_follow(target_keys, source_keys),
                   weft_span_follow(target_values, source_keys), source_keys,
                   weft_span_follow(source_values, source_keys));
    return weft_job_end(&job);
}

static void permute(weft_job *job, weft_span span, weft_span indices, void *scratch) {
    const weft_span gathered = weft_span_follow(weft_records(scratch, span.element_bytes, 0), indices);
    weft_job_move(job, gathered, span, &indices);
    weft_job_move(job, span, gathered, NULL);
}

/* Rooms are the gaps between neighbouring rows' starts, so they do not survive. */
static void permute_jagged(weft_job *job, weft_jagged jagged, weft_span indices, void *scratch) {
    permute(job, weft_array(jagged.starts, WEFT_TYPE_UINT32, indices.count), indices, scratch);
    permute(job, weft_array(jagged.counts, WEFT_TYPE_UINT32, indices.count), indices, scratch);
    weft_job_zero(job, &jagged.header->roomy_rows, sizeof jagged.header->roomy_rows);
}

static void sort_table(weft_job *job, weft_radix_sort sort, weft_table *table, weft_span keys) {
    uint32_t widest = 0;
    for (uint32_t i = 0; i < table->schema.field_count; i++) {
        const weft_field *field = &table->schema.fields[i];
        if (field->role == WEFT_FIELD_COLUMN && field->size > widest)
            widest = field->size;
    }
    const weft_span indices = allocate_indices(job, keys);
    void *scratch = weft_job_allocate(job, keys.count, widest);
    sort_keys(job, sort, weft_span_follow(weft_array(scratch, keys.type, 0), keys), keys, indices);
    for (uint32_t i = 0; i < table->schema.field_count; i++) {
        if (table->schema.fields[i].role == WEFT_FIELD_COLUMN)
            permute(job, weft_span_of_column(table, weft_table_column_at(table, i)), indices, scratch);
        else if (table->schema.fields[i].role == WEFT_FIELD_JAGGED)
            permute_jagged(job, weft_table_jagged(table, i), indices, scratch);
    }
}

weft_status weft_table_sort(weft_queue *queue, weft_table *table, const char *column,
                            const weft_sort_options *options) {
    WEFT_REQUIRE(queue);
    weft_span keys;
    WEFT_TRY(weft_table_span(table, column, &keys));
    weft_job job;
    weft_job_begin(&job, queue, __func__);
    const weft_radix_sort sort = weft_job_plan_sort(&job, column, keys, options);
    if (weft_job_is_well(&job))
        sort_table(&job, sort, table, keys);
    return weft_job_end(&job);
}
