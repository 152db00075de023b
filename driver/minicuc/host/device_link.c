/* Gathers bitcode from objects and archives, has the back end link it, and writes the PTX out as assembly. */
#include "driver/minicuc/host/device_link.h"

#include "driver/minicuc/host/image.h"
#include "driver/minicuc/host/relocatable.h"
#include "driver/minicuc/host/scratch.h"
#include "driver/minicuc/ir.h"
#include "support/file.h"

#include <unistd.h>

typedef struct Member {
    Relocatable code;
    bool is_from_archive;
} Member;

typedef struct Link {
    Session *session;
    VEC(Member) members;
    Map seen;           // the ids of the members
    Map linked_already; // ids
} Link;

/* ---- Gathering ---- */

static ExitCode gather_file(Link *link, const char *path) {
    Arena *arena = link->session->arena;
    Relocatables found = {0};
    ExitCode status = relocatable_find(link->session, path, &found);
    for (size_t i = 0; i < found.count; i++) {
        Relocatable code = found.items[i];
        if (code.bitcode.oldest.code.length == 0) {
            map_put(arena, &link->linked_already, code.id, link);
        } else if (!map_get(&link->seen, code.id)) { // builds often name a library twice
            map_put(arena, &link->seen, code.id, link);
            VEC_PUSH(arena, &link->members, (Member){code, file_has_extension(path, ".a")});
        }
    }
    return status;
}

/* The archive that -lNAME means in one of the folders of -L, or NULL. As for the linker, a shared library comes first.
 */
static const char *find_archive(Arena *arena, const Words *flags, const char *name) {
    for (size_t i = 0; i < flags->count; i++) {
        if (strncmp(flags->items[i], "-L", 2) != 0)
            continue;
        const char *folder = flags->items[i] + 2;
        const char *archive = arena_printf(arena, "%s/lib%s.a", folder, name);
        if (access(arena_printf(arena, "%s/lib%s.so", folder, name), R_OK) == 0)
            return NULL;
        if (access(archive, R_OK) == 0)
            return archive;
    }
    return NULL;
}

static bool may_hold_device_code(const char *path) {
    return file_has_extension(path, ".o") || file_has_extension(path, ".obj") || file_has_extension(path, ".a");
}

static ExitCode gather(Link *link, const Words *files) {
    const Words *flags = &link->session->options->link_flags;
    ExitCode status = EXIT_OK;
    for (size_t i = 0; i < files->count && status == EXIT_OK; i++)
        if (may_hold_device_code(files->items[i]))
            status = gather_file(link, files->items[i]);
    for (size_t i = 0; i < flags->count && status == EXIT_OK; i++) {
        bool is_library = strncmp(flags->items[i], "-l", 2) == 0;
        const char *archive = is_library ? find_archive(link->session->arena, flags, flags->items[i] + 2) : NULL;
        if (archive)
            status = gather_file(link, archive);
    }
    return status;
}

static bool needs_linking(const Link *link) {
    for (size_t i = 0; i < link->members.count; i++)
        if (!map_get(&link->linked_already, link->members.items[i].code.id))
            return true;
    return false;
}

/* ---- Linking ---- */

/* Each function keeps the arithmetic that it was compiled with. These are for the passes and the math library. */
static CodegenOptions common_options(const Link *link) {
    CodegenOptions options = {.architecture = CODEGEN_DEFAULT_ARCHITECTURE, .checks = true, .flush_subnormals = true};
    for (size_t i = 0; i < link->members.count; i++) {
        const CodegenOptions *own = &link->members.items[i].code.options;
        if (own->optimization > options.optimization)
            options.optimization = own->optimization;
        options.checks &= own->checks;
        options.flush_subnormals &= own->flush_subnormals;
    }
    return options;
}

static ExitCode generate(const Link *link, bool is_newer, bool is_checked, Text *ptx) {
    Session *session = link->session;
    *ptx = (Text){.arena = session->arena};
    DeviceUnit unit;
    device_begin(&unit, session, NULL);
    IrFile *files = arena_alloc_array(&unit.compilation.arena, link->members.count, sizeof *files);
    for (size_t i = 0; i < link->members.count; i++) {
        const Member *member = &link->members.items[i];
        const Versions *versions = &member->code.bitcode;
        const Version *version = is_newer && versions->newer_from ? &versions->newer : &versions->oldest;
        const Text *bitcode = is_checked ? &version->checked_code : &version->code;
        files[i] = (IrFile){member->code.source_path, bitcode->bytes, bitcode->length, member->is_from_archive};
    }
    CodegenInput input = {
        .files = files,
        .file_count = link->members.count,
        .compile = ir_compile_quietly,
        .is_device_link = true,
    };
    CodegenOptions options = common_options(link);
    options.remarks = session->options->codegen.remarks; // the passes run here, so this command's flags choose them
    options.passes = session->options->codegen.passes;
    options.print_after = session->options->codegen.print_after;
    if (is_checked)
        options = codegen_for_checked_copy(options);
    CodegenOutput output = {.stage = CODEGEN_PTX, .text = ptx};
    ExitCode status =
        device_judge(&unit, codegen_generate_from_ir(&unit.compilation, &input, &options, &output, &session->watch));
    device_release(&unit);
    return status;
}

/* The symbols are weak, since a library that was device-linked by itself may be linked again with a program. */
static ExitCode add_result(const Link *link, const Versions *ptx, Text *assembly) {
    Arena *arena = link->session->arena;
    text_add(assembly, ".data\n.p2align 3\n");
    for (size_t i = 0; i < link->members.count; i++) {
        const char *symbol = relocatable_symbol(arena, link->members.items[i].code.id);
        text_printf(assembly, ".weak %s\n.hidden %s\n%s:\n", symbol, symbol, symbol);
    }
    text_add(assembly, ".quad __minicu_ptx_0, __minicu_ptx_1\n");
    image_add_ptx(assembly, ptx);

    ExitCode status = EXIT_OK;
    for (size_t i = 0; i < link->members.count && status == EXIT_OK; i++) {
        Relocatable note = {.id = link->members.items[i].code.id, .source_path = ""};
        status = relocatable_add_to_assembly(link->session, &note, assembly);
    }
    return status;
}

static ExitCode generate_version(const Link *link, bool is_newer, Version *version) {
    ExitCode status = generate(link, is_newer, false, &version->code);
    return status == EXIT_OK ? generate(link, is_newer, true, &version->checked_code) : status;
}

static ExitCode link_members(const Link *link, Text *assembly) {
    Versions ptx = {0};
    for (size_t i = 0; i < link->members.count; i++)
        if (link->members.items[i].code.bitcode.newer_from > ptx.newer_from)
            ptx.newer_from = link->members.items[i].code.bitcode.newer_from;
    ExitCode status = generate_version(link, false, &ptx.oldest);
    if (status == EXIT_OK && ptx.newer_from)
        status = generate_version(link, true, &ptx.newer);
    return status == EXIT_OK ? add_result(link, &ptx, assembly) : status;
}

ExitCode device_link(Session *session, const Words *files, const char *output, bool *has_linked) {
    Link link = {.session = session};
    Text assembly = {.arena = session->arena};
    ExitCode status = gather(&link, files);
    *has_linked = status == EXIT_OK && needs_linking(&link);
    if (*has_linked)
        status = link_members(&link, &assembly);
#ifdef __ELF__
    text_add(&assembly, ".section .note.GNU-stack,\"\",%progbits\n"); // or the linker makes the stack executable
#endif
    return status == EXIT_OK ? scratch_write(session, output, &assembly) : status;
}
