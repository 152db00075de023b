/* A pragma is a hint on the branch that closes its loop. A loop that is unrolled fully has no such branch any more, and
 * one that is unrolled by a count loses that hint. So a hint that is still there was not obeyed. */
#include "codegen/optimizer/loops/pragmas.h"

#include "codegen/optimizer/loops/loop.h"
#include "codegen/optimizer/pass.h"

#include <llvm-c/DebugInfo.h>

/* Zeroed for a loop of the prelude, which is no business of the user's. */
static Location location_of_loop(Generator *g, LLVMValueRef branch) {
    LLVMValueRef hints = instruction_metadata(g, branch, "llvm.loop");
    for (unsigned i = 1; i < LLVMGetMDNodeNumOperands(hints); i++) {
        LLVMValueRef hint = LLVMGetOperand(hints, i);
        if (hint && LLVMGetMetadataKind(LLVMValueAsMetadata(hint)) == LLVMDILocationMetadataKind)
            return location_of_metadata(g, LLVMValueAsMetadata(hint));
    }
    return (Location){0};
}

static void warn(Generator *g, LLVMValueRef branch, const char *message) {
    Span span = source_find(g->c, location_of_loop(g, branch));
    if (span.file != 0)
        diag_warning(g->c, WARNING_PASS_FAILED, span, "%s", message);
}

void pragmas_check_replaced_loop(Generator *g, LLVMValueRef branch) {
    if (loop_has_hint(g, branch, HINT_WANTS_NO_LOOP))
        warn(g, branch,
             "'#pragma unroll' could not unroll this loop fully: its count is not a constant, or is too large");
}

void pragmas_check_unrolling(Generator *g) {
    for (LLVMValueRef function = first_definition(g); function; function = next_definition(function)) {
        for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
            LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
            pragmas_check_replaced_loop(g, branch);
            if (loop_has_hint(g, branch, HINT_UNROLL_BY_COUNT))
                warn(g, branch, "'#pragma unroll' could not unroll this loop by its count");
        }
    }
}
