/* A compiler for level 2 of the course:  source -> tokens -> tree -> checked tree -> LLVM IR -> PTX. */
#include "tree.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char triple[] = "nvptx64-nvidia-cuda";
static const char *source_path;

void fail(int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: error: ", source_path, line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}

void give_up(const char *message) {
    fprintf(stderr, "mycc: %s\n", message);
    exit(2);
}

/* A target machine knows the sizes of types, and how to turn IR into PTX. */
static LLVMTargetMachineRef create_machine(void) {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    LLVMTargetRef target;
    char *message;
    if (LLVMGetTargetFromTriple(triple, &target, &message))
        give_up(message);
    return LLVMCreateTargetMachine(target, triple, "sm_75", "+ptx64", LLVMCodeGenLevelDefault, LLVMRelocDefault,
                                   LLVMCodeModelDefault);
}

int main(int argc, char **argv) {
    bool wants_ir = argc == 5 && strcmp(argv[1], "--ir") == 0;
    if ((argc != 4 && !wants_ir) || strcmp(argv[argc - 2], "-o") != 0)
        give_up("usage: mycc [--ir] FILE -o OUT");
    source_path = argv[argc - 3];
    const char *output = argv[argc - 1];

    Node *kernels = parse(source_path);
    check(kernels);

    LLVMTargetMachineRef machine = create_machine();
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("kernels", LLVMContextCreate());
    LLVMSetTarget(module, triple);
    LLVMSetModuleDataLayout(module, LLVMCreateTargetDataLayout(machine));
    lower(kernels, module);

    // The builder checks almost nothing. The verifier finds a missing terminator or a wrong type, and says where.
    char *message;
    if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message))
        give_up(message);
    if (wants_ir && LLVMPrintModuleToFile(module, output, &message))
        give_up(message);
    if (wants_ir)
        return 0;

    LLVMErrorRef error = LLVMRunPasses(module, "mem2reg", machine, LLVMCreatePassBuilderOptions());
    if (error)
        give_up(LLVMGetErrorMessage(error));
    if (LLVMTargetMachineEmitToFile(machine, module, output, LLVMAssemblyFile, &message))
        give_up(message);
    return 0;
}
