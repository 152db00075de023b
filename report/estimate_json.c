/* The estimate's part of the JSON report. */
#include "report/estimate.h"
#include "report/json.h"

void estimate_add_json(json_t *object, const MinicuEstimate *estimate) {
    json_t *bounds = json_object();
    for (MinicuBound bound = 0; bound < MINICU_BOUND_COUNT; bound++)
        json_object_set_new(bounds, minicu_bound_name(bound), json_real(estimate->alone[bound]));

    json_object_set_new(object, "estimated_ms", json_real(estimate->milliseconds));
    json_object_set_new(object, "bound_by", json_string(minicu_bound_name(estimate->bound)));
    json_object_set_new(object, "explanation", report_json_string(estimate->explanation));
    json_object_set_new(object, "bounds_ms", bounds);
    json_object_set_new(object, "registers", report_json_count(estimate->registers));
    json_object_set_new(object, "spilled_registers", report_json_count(estimate->spilled_registers));
    json_object_set_new(object, "resident_warps", report_json_count(estimate->resident_warps));
    if (estimate->place.file)
        json_object_set_new(object, "busiest_line",
                            json_pack("{s:o, s:o}", "file", report_json_string(estimate->place.file), "line",
                                      report_json_count(estimate->place.line)));
}

static json_t *activity_json(const MinicuActivity *activity) {
    json_t *object = json_object();
    json_object_set_new(object, "kind", json_string(estimate_activity_kind_name(activity->kind)));
    json_object_set_new(object, "name", report_json_string(activity->name));
    json_object_set_new(object, "device", json_integer(activity->device));
    json_object_set_new(object, "stream", report_json_count(activity->stream));
    json_object_set_new(object, "start_ms", json_real(activity->start_milliseconds));
    json_object_set_new(object, "estimated_ms", json_real(activity->milliseconds));
    json_object_set_new(object, "bytes", report_json_count(activity->bytes));
    return object;
}

void estimate_add_timeline_json(json_t *root, const MinicuTimeline *timeline) {
    double kernels = 0;
    for (size_t i = 0; i < timeline->total_count; i++) {
        if (timeline->totals[i].kind == MINICU_ACTIVITY_KERNEL)
            kernels += timeline->totals[i].milliseconds;
    }
    json_t *activities = json_array();
    for (size_t i = 0; i < timeline->activity_count; i++)
        json_array_append_new(activities, activity_json(&timeline->activities[i]));

    json_object_set_new(root, "estimated_ms", json_real(kernels));
    json_object_set_new(root, "estimate",
                        json_pack("{s:s, s:s, s:f, s:o}", "gpu_model", timeline->gpu->name, "accuracy",
                                  timeline->accuracy, "end_ms", timeline->milliseconds, "timeline", activities));
}
