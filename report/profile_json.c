/* The profile's part of the JSON report. */
#include "report/counts.h"
#include "report/estimate.h"
#include "report/json.h"
#include "report/profile.h"

static void set_count(json_t *object, const char *key, uint64_t count) {
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

static void set_counts(json_t *object, const MinicuCounts *counts, const MinicuOptions *options) {
    bool has_caches = options->estimate || options->gpu_model;
    const Column *end = counts_columns + (has_caches ? COLUMN_COUNT : FIRST_CACHE_COLUMN);
    for (const Column *column = counts_columns; column < end; column++)
        set_count(object, column->key, counts_value(counts, column));
    set_count(object, "flops", counts->flops);
}

static json_t *line_json(const MinicuKernelProfile *kernel, const MinicuLineProfile *line,
                         const MinicuOptions *options) {
    json_t *object = json_pack("{s:o, s:o, s:I}", "kernel", report_json_string(kernel->name), "file",
                               report_json_string(line->file), "line", (json_int_t)line->line);
    set_counts(object, &line->counts, options);
    json_t *advice = json_array();
    for (size_t i = 0; i < line->advice_count; i++)
        json_array_append_new(advice, json_pack("{s:s, s:o}", "topic", line->advice[i].topic, "message",
                                                report_json_string(line->advice[i].message)));
    json_object_set_new(object, "advice", advice);
    return object;
}

static json_t *spread_json(const Spread *spread) {
    json_t *object = json_pack("{s:s, s:s}", "gpu_model", spread->model->name, "limited_by", spread->limit);
    set_count(object, "sms", spread->model->sm_count);
    set_count(object, "registers", spread->registers);
    set_count(object, "blocks_per_sm", spread->most_per_sm);
    set_count(object, "resident_blocks", spread->occupancy.blocks_per_sm);
    set_count(object, "resident_warps", spread->occupancy.warps_per_sm);
    set_count(object, "max_warps", spread->occupancy.max_warps_per_sm);
    set_count(object, "waves", spread->waves);
    return object;
}

static json_t *kernel_json(const MinicuKernelProfile *kernel, const MinicuOptions *options) {
    json_t *object = json_pack("{s:o}", "kernel", report_json_string(kernel->name)), *bytes = json_object();
    set_count(object, "launches", kernel->launches);
    set_counts(object, &kernel->counts, options);
    set_count(object, "registers", kernel->registers);
    for (MinicuTrafficKind memory = 0; memory < MINICU_TRAFFIC_COUNT; memory++) {
        const MinicuTraffic *traffic = &kernel->counts.traffic[memory];
        json_object_set_new(bytes, counts_memory_name(memory),
                            json_pack("{s:I, s:I}", "read", (json_int_t)traffic->bytes_read, "written",
                                      (json_int_t)traffic->bytes_written));
    }
    json_object_set_new(object, "bytes", bytes);
    Spread spread;
    if (counts_spread(kernel, options, &spread))
        json_object_set_new(object, "occupancy", spread_json(&spread));
    if (kernel->longest) {
        estimate_add_json(object, kernel->longest);
        json_object_set_new(object, "estimated_ms", json_real(kernel->estimated_milliseconds));
        json_object_set_new(object, "gpu_model", json_string(minicu_gpu_model_chosen(options)->name));
    }
    return object;
}

void report_add_profile_json(json_t *root, MinicuContext *context) {
    const MinicuProfile *profile = minicu_profile(context);
    if (!profile)
        return;
    json_t *lines = json_array(), *kernels = json_array();
    for (const MinicuKernelProfile *kernel = profile->kernels; kernel < profile->kernels + profile->kernel_count;
         kernel++) {
        json_array_append_new(kernels, kernel_json(kernel, minicu_options(context)));
        for (size_t i = 0; i < kernel->line_count; i++)
            json_array_append_new(lines, line_json(kernel, &kernel->lines[i], minicu_options(context)));
    }
    json_object_set_new(root, "profile", lines);
    json_object_set_new(root, "kernels", kernels);
    if (profile->timeline)
        estimate_add_timeline_json(root, profile->timeline);
}
