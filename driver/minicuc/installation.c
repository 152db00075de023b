/* The paths of an installation, and the texts that tell shells and build systems of them. */
#include "driver/minicuc/installation.h"

#include "codegen/codegen.h"
#include "support/file.h"
#include "support/json.h"

static const char *under_prefix(Arena *arena, const char *path) {
    const char *bin = file_program_folder(arena);
    const char *slash = bin ? strrchr(bin, '/') : NULL;
    int prefix_length = slash ? (int)(slash - bin) : 0;
    return arena_printf(arena, "%.*s/%s", prefix_length, bin ? bin : "", path);
}

const char *installation_headers(Arena *arena) {
    return under_prefix(arena, "include/minicu/");
}

const char *installation_toolkit(Arena *arena) {
    return under_prefix(arena, "lib/minicu/cuda");
}

const char *installation_libraries(Arena *arena) {
    return arena_printf(arena, "%s/lib64", installation_toolkit(arena));
}

void installation_describe_version(Text *out, bool poses_as_nvcc) {
    text_printf(out, "minicuc %s (LLVM %s)\n", MINICU_VERSION, codegen_llvm_version());
    if (poses_as_nvcc)
        text_add(out, "This is minicu, standing in for nvcc, and is not NVIDIA's software. Build systems look for:\n"
                      "nvcc: NVIDIA (R) Cuda compiler driver\n"
                      "Cuda compilation tools, release 13.0, V13.0.0\n");
}

static void set_variable(Text *out, const char *name, const char *value) {
    text_printf(out, "export %s=%s\n", name, text_quote_for_shell(out->arena, value));
}

/* An empty entry would mean the current folder, so the colon comes only with an old value. */
static void put_first(Text *out, const char *name, const char *folder) {
    text_printf(out, "export %s=%s\"${%s:+:$%s}\"\n", name, text_quote_for_shell(out->arena, folder), name, name);
}

void installation_describe_environment(Text *out) {
    Arena *arena = out->arena;
    const char *toolkit = installation_toolkit(arena);
    set_variable(out, "CUDA_HOME", toolkit);
    set_variable(out, "CUDA_PATH", toolkit);
    set_variable(out, "CUDACXX", arena_printf(arena, "%s/bin/nvcc", toolkit));
    put_first(out, "PATH", arena_printf(arena, "%s/bin", toolkit));
    put_first(out, "CPATH", arena_printf(arena, "%s/include", toolkit));
    put_first(out, "LIBRARY_PATH", installation_libraries(arena));
    put_first(out, "LD_LIBRARY_PATH", installation_libraries(arena));
}

/* YAML, which takes JSON's strings. What is removed is nvcc's own, from a build's compile_commands.json. */
void installation_describe_clangd(Text *out) {
    text_add(out, "CompileFlags:\n  Add: [-isystem, ");
    json_add_string(out, installation_headers(out->arena));
    text_add(out, "]\n---\n"
                  "If:\n"
                  "  PathMatch: .*\\.(cu|cuh|mcu)\n"
                  "CompileFlags:\n"
                  "  Compiler: clang++\n"
                  "  Add: [-xcuda, -std=c++17, --cuda-host-only, -nocudainc, -nocudalib, -include, minicu_editor.h]\n"
                  "  Remove: [-x, -forward-unknown*, --generate-code*, -gencode*, -arch*, -rdc*, -dc, -G, -lineinfo, "
                  "-Xcompiler*,\n"
                  "           -Xptxas*, --ptxas-options*, --expt*, --extended-lambda, --use_fast_math, --options-file, "
                  "-ccbin*]\n");
}

void installation_list_architectures(Text *out, const char *prefix) {
    enum { PAST_NEWEST_ARCHITECTURE = 1000 };
    for (unsigned number = CODEGEN_OLDEST_ARCHITECTURE; number < PAST_NEWEST_ARCHITECTURE; number++)
        if (codegen_knows_architecture(number))
            text_printf(out, "%s_%u\n", prefix, number);
}

/* CMake takes the command that holds the text of LIBRARIES for the link, and `-arch compute_NN` for the default. */
void installation_print_settings(Arena *arena, unsigned architecture) {
    const char *toolkit = installation_toolkit(arena);
    const char *includes = arena_printf(arena, "-I%s/include", toolkit);
    const char *libraries = arena_printf(arena, "-L%s", installation_libraries(arena));
    fprintf(stderr, "#$ TOP=%s\n", toolkit);
    fprintf(stderr, "#$ INCLUDES=%s\n", text_quote_for_shell(arena, includes));
    fprintf(stderr, "#$ LIBRARIES=%s\n", text_quote_for_shell(arena, libraries));
    fprintf(stderr, "#$ DEVICE_FLAGS=-arch compute_%u\n", architecture);
}
