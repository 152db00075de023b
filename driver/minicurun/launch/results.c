/* Printing and saving buffers. */
#include "driver/minicurun/launch/results.h"

#include "driver/minicurun/formats/data.h"
#include "support/file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SHOWN_AT_EACH_END = 8 };

/* Prints elements as a list, which breaks after each `row_length`. */
static bool print_elements(Run *run, Session *session, const Buffer *buffer, uint64_t first, uint64_t end,
                           uint64_t row_length) {
    const Layout *layout = buffer->contents.layout;
    bool ok = true;
    for (uint64_t start = first, length; ok && start < end; start += length) {
        Arena scratch = {0};
        Text text = {.arena = &scratch};
        length = end - start < session_piece_length(layout) ? end - start : session_piece_length(layout);
        unsigned char *piece = arena_alloc(&scratch, length * layout->size);
        ok = run_check(run, session_read(session, buffer, start, length, piece)) && run_may_continue(run);
        for (uint64_t i = 0; ok && i < length; i++) {
            text_add(&text, start + i == first ? "" : (start + i) % row_length ? ", " : ",\n  ");
            layout_spell_element(&text, layout, piece + i * layout->size);
        }
        fputs(text_string(&text), stdout);
        arena_release(&scratch);
    }
    return ok;
}

bool results_print(Run *run, Session *session, const Buffer *buffer, const char *name) {
    const Shape *shape = &buffer->contents.shape;
    uint64_t count = shape_count(shape);
    bool has_rows = shape->rank > 1 && shape->sides[0] > 1 && count > 0;
    printf("%s =%s", name, has_rows ? "\n  " : " ");
    bool ok = print_elements(run, session, buffer, 0, count, has_rows ? count / shape->sides[0] : UINT64_MAX);
    putchar('\n');
    return ok;
}

bool results_summarize(Run *run, Session *session, const Buffer *buffer) {
    size_t leaves = buffer->contents.layout->leaf_count;
    uint64_t count = contents_count(&buffer->contents), shown = leaves > 1 ? 2 : SHOWN_AT_EACH_END;
    if (leaves > (size_t)4 * SHOWN_AT_EACH_END) {
        run_say(run, "%s has large elements; --print %s shows them", buffer->name, buffer->name);
        return true;
    }
    printf("%s = ", buffer->name);
    bool ok = print_elements(run, session, buffer, 0, count > 2 * shown ? shown : count, UINT64_MAX);
    if (ok && count > 2 * shown) {
        fputs(", ..., ", stdout);
        ok = print_elements(run, session, buffer, count - (shown + 1) / 2, count, UINT64_MAX);
    }
    putchar('\n');
    return ok;
}

/* ---- Saving ---- */

/* An image's buffer that was given only a length takes its rows and columns from the launch, if they fit. */
static Contents contents_to_save(const Arguments *arguments, const Buffer *buffer, const DataFormat *format) {
    Contents contents = {.layout = buffer->contents.layout, .shape = buffer->contents.shape, .recipe = RECIPE_BYTES};
    Shape threads = arguments_launch_shape(arguments);
    uint64_t count = contents_count(&contents), pixels = shape_count(&threads);
    if (format->check_image && contents.shape.rank == 1 && threads.rank == 2 && count % pixels == 0)
        contents.shape = (Shape){.rank = 3, .sides = {threads.sides[0], threads.sides[1], count / pixels}};
    return contents;
}

static bool can_write(Arena *arena, const char *path) {
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        errno = EISDIR;
        return false;
    }
    const char *slash = strrchr(path, '/');
    const char *folder = slash ? arena_strndup(arena, path, (size_t)(slash - path) + 1) : ".";
    return access(path, W_OK) == 0 || (errno == ENOENT && access(folder, W_OK) == 0);
}

bool results_can_save(Run *run, const Arguments *arguments, const Buffer *buffer, const char *path) {
    const DataFormat *format = data_format_of(path);
    if (!format)
        return run_fail(run, REPORT_ENVIRONMENT, "cannot tell the format of '%s': its name must end in %s", path,
                        DATA_EXTENSIONS);
    Contents contents = contents_to_save(arguments, buffer, format);
    const char *fault = contents_count(&contents) == 0 ? "it has no elements" : NULL;
    if (!fault && format->check_image)
        fault = format->check_image(&contents);
    if (!fault && file_same(path, run->command.file))
        fault = "that is the file being run";
    if (!fault && !can_write(&run->arena, path))
        fault = strerror(errno);
    return !fault || run_fail(run, REPORT_ENVIRONMENT, "cannot save '%s' as '%s': %s", buffer->name, path, fault);
}

/* One buffer on its way to a file. */
typedef struct Saving {
    Run *run;
    Session *session;
    const Buffer *buffer;
    const char *path;
    const DataFormat *format;
    FileOutput file;
} Saving;

static bool fail_to_save(const Saving *s, const char *fault) {
    return run_fail(s->run, REPORT_ENVIRONMENT, "cannot save '%s' as '%s': %s", s->buffer->name, s->path, fault);
}

static bool save_piece(Saving *s, DataPiece piece, Arena *scratch) {
    Contents *contents = &piece.contents;
    contents->bytes = arena_alloc(scratch, contents_size(contents));
    if (!run_check(s->run, session_read(s->session, s->buffer, piece.first, contents_count(contents), contents->bytes)))
        return false;
    Text text = {.arena = scratch};
    const char *fault = s->format->write(&piece, &text);
    if (!fault && !file_output_add(&s->file, text.bytes, text.length))
        fault = strerror(errno);
    return fault ? fail_to_save(s, fault) : run_may_continue(s->run);
}

static bool save_pieces(Saving *s) {
    Contents whole = contents_to_save(s->session->arguments, s->buffer, s->format);
    uint64_t count = contents_count(&whole), longest = session_piece_length(whole.layout);
    bool ok = true;
    for (DataPiece piece = {whole.shape, 0, whole}; ok && piece.first < count;
         piece.first += contents_count(&piece.contents)) {
        if (!s->format->check_image)
            piece.contents.shape = shape_of_line(count - piece.first < longest ? count - piece.first : longest);
        Arena scratch = {0};
        ok = save_piece(s, piece, &scratch);
        arena_release(&scratch);
    }
    return ok;
}

static void note_what_is_left_out(const Saving *s) {
    const Layout *layout = s->buffer->contents.layout;
    Arena *arena = &s->run->arena;
    const char *type = layout->type->spelling;
    if (layout->bit_field_count > 0 && !s->format->keeps_bit_fields)
        run_note(s->run, true,
                 arena_printf(arena, "%s lacks the bit-fields of '%s'; a .npy or a .bin keeps them", s->path, type));
    if (layout->has_larger_union && !s->format->keeps_unions)
        run_note(s->run, true,
                 arena_printf(arena, "%s holds only the first member of a union in '%s'; a .bin keeps all of it",
                              s->path, type));
}

bool results_save(Run *run, Session *session, const Buffer *buffer, const char *path) {
    Saving s = {.run = run, .session = session, .buffer = buffer, .path = path, .format = data_format_of(path)};
    if (!file_output_open(&s.file, path))
        return fail_to_save(&s, strerror(errno));
    if (!save_pieces(&s)) {
        file_output_abandon(&s.file);
        return false;
    }
    if (!file_output_finish(&s.file))
        return fail_to_save(&s, strerror(errno));
    run_say(run, "saved %s as %s", buffer->name, path);
    note_what_is_left_out(&s);
    return true;
}
