/* The JSON report, for graders. docs/minicurun.md lists its keys, which are never renamed or removed. */
#include "report/json.h"

#include "report/estimate.h"
#include "report/profile.h"
#include "support/encoding.h"
#include "support/file.h"
#include "support/text.h"

#include <errno.h>
#include <string.h>

enum { REPORT_VERSION = 1 };

json_t *report_json_string(const char *text) {
    if (!text)
        return json_null();
    json_t *string = json_string(text);
    if (string)
        return string;
    Arena arena = {0};
    Text valid = {.arena = &arena};
    while (*text) {
        uint32_t code_point;
        size_t size = encoding_read_utf8(text, &code_point);
        if (size)
            text_add_bytes(&valid, text, size);
        else
            text_add(&valid, "\xEF\xBF\xBD");
        text += size ? size : 1;
    }
    string = json_string(text_string(&valid));
    arena_release(&arena);
    return string;
}

json_t *report_json_count(uint64_t count) {
    return json_integer(count < INT64_MAX ? (json_int_t)count : INT64_MAX);
}

json_t *report_json_dim3(MinicuDim3 sides) {
    return json_pack("[III]", (json_int_t)sides.x, (json_int_t)sides.y, (json_int_t)sides.z);
}

static json_t *launches_of(const Report *report) {
    json_t *list = json_array();
    const MinicuLaunchRecord *launch;
    for (size_t i = 0; (launch = minicu_launch_record(report->context, i)); i++) {
        json_t *entry = json_object();
        json_object_set_new(entry, "kernel", report_json_string(launch->kernel));
        json_object_set_new(entry, "grid", report_json_dim3(launch->grid));
        json_object_set_new(entry, "block", report_json_dim3(launch->block));
        json_object_set_new(entry, "shared", report_json_count(launch->dynamic_shared));
        json_object_set_new(entry, "time_ms",
                            json_real(report->repeats > 1 ? report->median_milliseconds : launch->milliseconds));
        if (report->repeats > 1)
            json_object_set_new(entry, "repeat", report_json_count(report->repeats));
        if (launch->estimate)
            estimate_add_json(entry, launch->estimate);
        json_array_append_new(list, entry);
    }
    return list;
}

static json_t *comparisons_of(const ReportComparison *comparisons, size_t count) {
    json_t *list = json_array();
    for (const ReportComparison *c = comparisons; count-- > 0; c++) {
        json_t *entry = json_object();
        json_object_set_new(entry, "name", report_json_string(c->name));
        json_object_set_new(entry, "ok", json_boolean(c->mismatches == 0));
        json_object_set_new(entry, "mismatches", report_json_count(c->mismatches));
        json_object_set_new(entry, "first", c->mismatches ? report_json_count(c->first) : json_null());
        json_object_set_new(entry, "length", report_json_count(c->length));
        json_object_set_new(entry, "expected_length", report_json_count(c->wanted_length));
        json_array_append_new(list, entry);
    }
    return list;
}

static void set_place(json_t *entry, MinicuPlace place) {
    json_object_set_new(entry, "file", report_json_string(place.file ? place.file : ""));
    json_object_set_new(entry, "line", report_json_count(place.line));
    json_object_set_new(entry, "column", report_json_count(place.column));
}

static json_t *related_places_of(const MinicuFinding *finding) {
    json_t *list = json_array();
    for (size_t i = 0; i < finding->related_count; i++) {
        const MinicuNote *note = &finding->related[i];
        if (!note->place.file)
            continue;
        json_t *entry = json_object();
        set_place(entry, note->place);
        json_object_set_new(entry, "message", report_json_string(note->message ? note->message : ""));
        json_array_append_new(list, entry);
    }
    return list;
}

static json_t *findings_of(MinicuContext *context) {
    json_t *list = json_array();
    const MinicuFinding *finding;
    for (size_t i = 0; (finding = minicu_finding(context, i)); i++) {
        json_t *entry = json_object();
        json_object_set_new(entry, "kind", json_string(minicu_finding_kind_name(finding->kind)));
        json_object_set_new(entry, "severity",
                            json_string(finding->severity == MINICU_SEVERITY_ERROR ? "error" : "warning"));
        json_object_set_new(entry, "kernel", report_json_string(finding->kernel ? finding->kernel : ""));
        set_place(entry, finding->place);
        json_object_set_new(entry, "message", report_json_string(finding->message));
        if (finding->help)
            json_object_set_new(entry, "help", report_json_string(finding->help));
        json_object_set_new(entry, "count", report_json_count(finding->count));
        json_object_set_new(entry, "related", related_places_of(finding));
        json_array_append_new(list, entry);
    }
    return list;
}

static void set_device(json_t *json, const MinicuDeviceInfo *device) {
    const char *kind = !device ? NULL : device->kind == MINICU_DEVICE_GPU ? "gpu" : "cpu";
    json_object_set_new(json, "device", report_json_string(kind));
    if (device) {
        json_object_set_new(json, "device_index", json_integer(device->index));
        json_object_set_new(json, "device_name", report_json_string(device->name));
    }
}

json_t *report_json(const Report *report) {
    json_t *json = json_object();
    json_object_set_new(json, "version", json_integer(REPORT_VERSION));
    json_object_set_new(json, "status", json_string(report_status_name(report->status)));
    if (report->message)
        json_object_set_new(json, "message", report_json_string(report->message));
    set_device(json, report->device);
    double milliseconds =
        report->repeats > 1 ? report->median_milliseconds : minicu_total_milliseconds(report->context);
    json_object_set_new(json, "time_ms", json_real(milliseconds));
    json_object_set_new(json, "launches", launches_of(report));
    json_object_set_new(json, "expect", comparisons_of(report->expected, report->expected_count));
    if (report->compared_count > 0)
        json_object_set_new(json, "compare", comparisons_of(report->compared, report->compared_count));
    json_object_set_new(json, "findings", findings_of(report->context));
    json_object_set_new(json, "allowed", report_json_count(minicu_allowed_count(report->context)));
    history_add_json(json, report->context);
    json_object_set_new(json, "profile", json_array());
    report_add_profile_json(json, report->context);
    return json;
}

static int append_to_text(const char *bytes, size_t size, void *text) {
    text_add_bytes(text, bytes, size);
    return 0;
}

bool report_json_write(json_t *json, const char *path) {
    Arena arena = {0};
    Text text = {.arena = &arena};
    bool ok = json_dump_callback(json, append_to_text, &text, JSON_INDENT(1) | JSON_REAL_PRECISION(7)) == 0;
    json_decref(json);
    text_add_char(&text, '\n');
    if (!ok)
        errno = ENOMEM;
    else
        ok = file_write(path, text.bytes, text.length);
    int cause = errno;
    arena_release(&arena);
    errno = cause;
    return ok;
}

bool report_write_json(const Report *report, const char *path) {
    return report_json_write(report_json(report), path);
}
