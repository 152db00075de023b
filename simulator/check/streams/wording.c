/* The findings about the order of streams: who meets whom, and which wait is missing. */
#include "simulator/check/streams/flight.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static const char *verb_of(OperationKind kind, Touch touch) {
    if (kind == OPERATION_FREE)
        return "frees";
    if (touch == TOUCH_ATOMIC || touch == TOUCH_SYSTEM_ATOMIC)
        return "atomically updates";
    return touch_writes(touch) ? "writes" : "reads";
}

static const char *state_of(const Conflict *conflict) {
    if (conflict->bytes.work->kind == OPERATION_ALLOCATE)
        return "may not have allocated yet";
    if (conflict->earlier == TOUCH_ATOMIC || conflict->earlier == TOUCH_SYSTEM_ATOMIC)
        return "may still be updating";
    return touch_writes(conflict->earlier) ? "may still be writing" : "may still be reading";
}

static const char *name_of(Arena *arena, const Work *work) {
    return arena_printf(arena, "%s in %s", work->name, work->stream->name);
}

static MinicuFinding finding_of(Arena *arena, const char *who, const char *verb, const Conflict *conflict) {
    const Work *earlier = conflict->bytes.work;
    Text message = {.arena = arena};
    text_printf(&message, "%s %s ", who, verb);
    buffer_describe_element(&message, conflict->allocation, conflict->bytes.start);
    text_printf(&message, ", which %s %s", name_of(arena, earlier), state_of(conflict));

    MinicuNote note = {earlier->place, arena_printf(arena, "%s is started here", earlier->name)};
    return (MinicuFinding){
        .kind = MINICU_FINDING_RACE,
        .severity = conflict->is_harmless ? MINICU_SEVERITY_WARNING : MINICU_SEVERITY_ERROR,
        .message = text_string(&message),
        .related = arena_copy(arena, &note, sizeof note),
        .related_count = earlier->place.file != NULL,
    };
}

/* The first finding between two lines, which later ones only add to. */
typedef struct Reported {
    const char *kernel;
    MinicuPlace place;
    MinicuNote note;
} Reported;

/* In a loop, each of two lines meets the other in turn. That is one mistake. */
static void report_once(Streams *streams, MinicuFinding finding) {
    MinicuPlace first = finding.place;
    MinicuPlace second = finding.related[0].place;
    if (place_compare_lines(first, second) > 0) {
        first = second;
        second = finding.place;
    }
    const uint64_t key[] = {(uintptr_t)flight_keep(streams, first.file), first.line,
                            (uintptr_t)flight_keep(streams, second.file), second.line, finding.severity};
    Reported *known = map_get_bytes(&streams->reported, (const char *)key, sizeof key);
    if (known) {
        finding.kernel = known->kernel;
        finding.place = known->place;
        finding.related = &known->note;
    } else {
        Arena *arena = &streams->arena;
        Reported reported = {finding.kernel, finding.place, {finding.related[0].place, ""}};
        reported.place.file = flight_keep(streams, finding.place.file);
        map_put_bytes(arena, &streams->reported, arena_copy(arena, key, sizeof key), sizeof key,
                      arena_copy(arena, &reported, sizeof reported));
    }
    context_report(streams->context, &finding);
}

/* ---- Two streams ---- */

static const char *why_unordered(const Stream *a, const Stream *b) {
    if (a->device != b->device)
        return "two devices do not wait for each other; ";
    if (a->is_default || b->is_default)
        return "a stream made with cudaStreamNonBlocking does not take turns with the default stream; ";
    return "";
}

static const char *help_between_streams(Arena *arena, const Work *later, const Conflict *conflict) {
    const Work *earlier = conflict->bytes.work;
    if (earlier->is_staged)
        return "a copy from ordinary host memory may return before its last bytes have arrived, and this stream does "
               "not wait for the default one: call cudaDeviceSynchronize() after the copy, or copy in this stream";
    if (conflict->is_harmless)
        return "this does no harm while both write the same values; to be safe, give each stream a buffer of its own";
    if (earlier->stream->is_branch && later->stream->is_branch)
        return "a graph's nodes run in any order that its edges allow: make one depend on the other, which in a "
               "capture "
               "cudaEventRecord() and cudaStreamWaitEvent() do; two graphs need one stream, or an event";
    return arena_printf(arena,
                        "%sput both in one stream, or call cudaEventRecord() in the first stream after %s, and "
                        "cudaStreamWaitEvent() in the second before %s",
                        why_unordered(earlier->stream, later->stream), earlier->name, later->name);
}

void wording_race(Streams *streams, const Work *later, const Conflict *conflict) {
    Arena scratch = {0};
    const char *verb = verb_of(later->kind, conflict->later);
    MinicuFinding finding = finding_of(&scratch, name_of(&scratch, later), verb, conflict);
    finding.kernel = later->kernel ? later->kernel : conflict->bytes.work->kernel;
    finding.place = later->place;
    finding.help = help_between_streams(&scratch, later, conflict);
    report_once(streams, finding);
    arena_release(&scratch);
}

/* ---- A stream and the host ---- */

static const char *help_for_host(Streams *streams, Arena *arena, const Conflict *conflict) {
    const Work *earlier = conflict->bytes.work;
    if (conflict->is_harmless)
        return "to hand results to a host that polls, call __threadfence_system() before setting the flag; else call "
               "cudaDeviceSynchronize() first";
    if (conflict->later == TOUCH_ATOMIC && touch_is_strong(conflict->earlier))
        return "the host and a kernel may share atomics only in managed memory, and the kernel must use those that "
               "end in _system, such as atomicAdd_system";
    Text help = {.arena = arena};
    text_add(&help, earlier->kernel ? "a launch returns at once" : "the call returns before its work is done");
    text_printf(&help, "; call %s before the host uses this memory",
                earlier->stream->is_default ? "cudaDeviceSynchronize()" : "cudaStreamSynchronize() on that stream");
    if (conflict->bytes.time <= clock_time(streams->before_host_functions, earlier->stream->key))
        text_add(&help, ". A host function is no wait; if it tells this thread by a lock or an atomic, which cannot be "
                        "seen, write `// minicu: allow race` on this line");
    return text_string(&help);
}

/* Line tables have whole paths, and all other findings the name that the compiler was given. */
static MinicuPlace as_compiled(MinicuPlace place, const char *name) {
    size_t length = strlen(place.file);
    if (name && strlen(name) < length) {
        const char *tail = place.file + length - strlen(name);
        if (tail[-1] == '/' && strcmp(tail, name) == 0)
            place.file = name;
    }
    return place;
}

void wording_host_race(Streams *streams, const Work *function, MinicuPlace place, const Conflict *conflict) {
    Arena scratch = {0};
    const Work *earlier = conflict->bytes.work;
    const char *who = function ? name_of(&scratch, function) : "the host";
    MinicuFinding finding = finding_of(&scratch, who, verb_of(OPERATION_ENTER_HOST, conflict->later), conflict);
    finding.kernel = earlier->kernel;
    finding.help =
        function ? help_between_streams(&scratch, function, conflict) : help_for_host(streams, &scratch, conflict);
    if (place.file) {
        finding.place = as_compiled(place, earlier->place.file);
    } else if (function) {
        finding.place = function->place;
    } else {
        finding.place = earlier->place;
        finding.related_count = 0;
    }
    report_once(streams, finding);
    arena_release(&scratch);
}

void wording_early_time(Streams *streams, const Operation *operation, const EventRecord *event) {
    Arena scratch = {0};
    MinicuNote note = {event->place, "the event is recorded here"};
    MinicuFinding finding = {
        .kind = MINICU_FINDING_RACE,
        .place = operation->place,
        .message = arena_printf(&scratch, "%s asks for the time of an event that %s may not have reached yet",
                                operation->function ? operation->function : "the host", event->stream->name),
        .help =
            "a GPU then answers cudaErrorNotReady, and gives no time; call cudaEventSynchronize() on the event first",
        .related = &note,
        .related_count = event->place.file != NULL,
    };
    context_report(streams->context, &finding);
    arena_release(&scratch);
}

/* The system raises no fault for a guarded page that it is handed. It fails the call, which must not pass unsaid. */
void wording_refused_call(Streams *streams, const Operation *operation) {
    bool has_guards = false;
    for (size_t i = 0; i < streams->in_flight.count; i++)
        has_guards |= streams->in_flight.items[i]->shadow->pages != NULL;
    errno = 0;
    MinicuFinding finding = {
        .kind = MINICU_FINDING_RACE,
        .severity = MINICU_SEVERITY_WARNING,
        .place = operation->place,
        .message = "before this call, a read or write of a file failed with EFAULT, as it does under the checker if it "
                   "is given a page of managed or pinned memory that has work in flight",
        .help = "wait for that work first; if the bytes are others of the same page, make each part a multiple of 4096",
    };
    if (has_guards)
        context_report(streams->context, &finding);
}
