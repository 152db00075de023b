"""Plants faults of the kinds that students make, and checks that each first fails at the level that introduces it.

A fault of lowering is a rewrite of minicuc's unoptimised IR, and one of a front end is an edit of the starter.

Usage: faults.py LLVM_CONFIG [WORD]. With WORD, only the faults whose names hold it."""
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TESTS = ROOT / "course/tests"
BIN = Path(os.environ.get("MINICU_BIN", ROOT / "build/bin"))
VALUE = r"[%\w.$-]+"

# (level, name, pattern, replacement)
IN_THE_IR = [
    (1, "signed division for unsigned", r"= udiv", "= sdiv"),
    (1, "unsigned division for signed", r"= sdiv", "= udiv"),
    (1, "signed remainder for unsigned", r"= urem", "= srem"),
    (1, "unsigned remainder for signed", r"= srem", "= urem"),
    (1, "a shift for a signed division", rf"sdiv i32 ({VALUE}), 4\b", r"ashr i32 \1, 2"),
    (1, "a subscript widened with zeros", rf"sext (i32 {VALUE} to i64)", r"zext \1"),
    (1, "operands of - exchanged", rf"(sub nsw i32) ({VALUE}), ({VALUE})", r"\1 \3, \2"),
    (1, "a subscript counted in bytes", r"(getelementptr inbounds) i32", r"\1 i8"),
    (1, "blockDim for gridDim", r"sreg\.nctaid", "sreg.ntid"),
    (1, "threadIdx for blockIdx", r"sreg\.ctaid", "sreg.tid"),
    (2, "signed < for unsigned", r"icmp ult", "icmp slt"),
    (2, "signed >= for unsigned", r"icmp uge", "icmp sge"),
    (2, "unsigned > for signed", r"icmp sgt", "icmp ugt"),
    (2, "< for <=", r"icmp sle", "icmp slt"),
    (2, "!= false of a NaN", r"fcmp une", "fcmp one"),
    (2, "< true of a NaN", r"fcmp olt", "fcmp ult"),
    (2, "a char widened with zeros", r"sext i8", "zext i8"),
    (2, "an unsigned short widened by its sign", r"zext i16", "sext i16"),
    (2, "true is -1", r"zext i1 ", "sext i1 "),
    (2, "an unsigned to float as if signed", r"uitofp", "sitofp"),
    (2, "an int to float as if unsigned", r"sitofp", "uitofp"),
    (2, "float to int rounds to nearest", r"f2i\.rz", "f2i.rn"),
    (2, "float to unsigned by way of int", r"f2ui\.rz", "f2i.rz"),
    (2, "to bool by truncation", rf"icmp ne (i64 {VALUE}), 0\b", r"trunc \1 to i1"),
    (2, "elements of 8 bytes taken for 4", r"(getelementptr inbounds) double", r"\1 float"),
    (2, "then falls into else", r"br label %if\.end\d*(, !dbg !\d+)?\n\n(if\.else\d*):", r"br label %\2\n\n\2:"),
    (3, "no short circuit in a && condition", rf"br i1 {VALUE}, label (%and\d*), label %if\.\w+", r"br label \1"),
    (3, "no short circuit in a || condition",
     rf"br i1 {VALUE}, label %if\.\w+, label (%or\d*)\b(?!\.)", r"br label \1"),
    (3, "a phi with the wrong constant", r"phi i1 \[ true", "phi i1 [ false"),
    (3, "a missed phi", rf"phi i32 \[ (-?\d+), {VALUE} \], \[ {VALUE}, {VALUE} \]", r"add i32 \1, 0"),
    (3, "continue skips the step", r"(if\.then\d*:[^\n]*\n  br label) %loop\.step\d*", r"\1 %loop.top"),
    (3, "break only ends the turn", r"(if\.then\d*:[^\n]*\n  br label) %loop\.end\d*", r"\1 %loop.step"),
    (3, "a logical shift for an arithmetic one", r"= ashr", "= lshr"),
    (3, "an arithmetic shift for a logical one", r"= lshr", "= ashr"),
    (3, "| for ^", rf"= xor (i32 {VALUE}, %)", r"= or \1"),
    (4, "arguments exchanged", rf"(call i32 @(?!llvm)[^(]+\()(i32 {VALUE}), (i32 {VALUE})\)", r"\1\3, \2)"),
    (4, "variables are static", r"(?s)(define internal [^\n]*\nentry:\n)  %n = alloca i32, align 4(.*)",
     r"@n = internal addrspace(1) global i32 0\n\1  %n = addrspacecast ptr addrspace(1) @n to ptr\2"),
    (4, "a function's return ends the thread", r"(?s)(define internal void (?:(?!\n}).)*?)  ret void",
     r'\1  call void asm sideeffect "exit;", ""()\n  ret void'),
    (5, "a lost barrier", r"  call void @llvm\.nvvm\.barrier[^\n]*\n", ""),
    (5, "shared variables in global memory", r"addrspace\(3\)", "addrspace(1)"),
    (5, "a constant's address taken for a generic one", r"addrspacecast \(ptr addrspace\(4\) (@\w+) to ptr\)",
     r"inttoptr (i64 ptrtoint (ptr addrspace(4) \1 to i64) to ptr)"),
    (5, "rows of the wrong length", r"(getelementptr inbounds) \[3 x i32\]", r"\1 [2 x i32]"),
    (5, "an initializer does not fill with zeros", r"  call void @llvm\.memset[^\n]*\n", ""),
    (5, ".z for .y", r"sreg\.(n?tid|n?ctaid)\.y", r"sreg.\1.z"),
    (6, "a member at the wrong offset", rf"(getelementptr inbounds i8, ptr {VALUE}, i64) 16\b", r"\1 12"),
    (6, "a struct with no padding at its end", r"(getelementptr inbounds) \[8 x i8\]", r"\1 [4 x i8]"),
    (6, "a difference of pointers in bytes", rf"sdiv exact (i64 {VALUE}), \d+", r"add \1, 0"),
    (6, "an atomic that is not one", rf"({VALUE}) = atomicrmw add ptr ({VALUE}), i32 ({VALUE})[^\n]*",
     r"\1 = load i32, ptr \2\n  %sum = add i32 \1, \3\n  store i32 %sum, ptr \2"),
    (6, "a signed atomicMax for an unsigned", r"atomicrmw umax", "atomicrmw max"),
    (6, "an unsigned atomicMin for a signed", r"atomicrmw min", "atomicrmw umin"),
    (6, "down for xor in a shuffle", r"shfl\.sync\.bfly", "shfl.sync.down"),
]

# (level, name, file, old text, new text)
IN_THE_STARTER = [
    (1, "- groups to the right", "parser.y", "%left '+' '-'", "%right '+' '-'"),
    (1, "+ binds as * does", "parser.y", "%left '+' '-'\n%left '*'", "%left '+' '-' '*'"),
    (1, "a comment runs to the last */", "scanner.l", '([^*]|"*"+[^*/])*"*"+"/"', '(.|\\n)*"*/"'),
    (1, "signed beats unsigned", "check.c", "a.is_signed ? b : a", "a.is_signed ? a : b"),
    (1, "threadIdx is an int", "check.c", "TYPE(INTEGER, 32, false)", "TYPE(INTEGER, 32, true)"),
    (1, "const is not checked", "check.c", "if (node->left->type.is_const)", "if (false)"),
    (2, "no integer promotion", "check.c", "type.bits < 32 ?", "type.bits < 8 ?"),
    (2, "extension by the new type's sign", "lower.c", "value, from.is_signed, llvm", "value, to.is_signed, llvm"),
    (2, "a block's names outlive it", "check.c", "    top = below_scope;", "    if (parameters) top = below_scope;"),
    (2, "0.1f is a double", "scanner.l", 'strpbrk(text, "fF") != NULL', "false"),
]


def run(*words):
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


def failures(names, *command):
    """The statuses of those tests that fail."""
    words = [BIN / "minicugrade", "--json=-", "--max-steps=1e6", "--timeout=300", *(f"--only={name}" for name in names)]
    report = json.loads(subprocess.run([*words, "--", *command], capture_output=True, check=False).stdout)
    return {test["name"]: test["status"] for test in report["tests"] if test["status"] != "ok"}


def without_repeated_declarations(ir):
    """A rewrite may have given two intrinsics one name."""
    seen = set()
    kept = []
    for line in ir.splitlines():
        name = re.match(r"declare .*(@[^(]+)", line)
        if not name or name[1] not in seen:
            kept.append(line)
        seen.add(name and name[1])
    return "\n".join(kept)


def plant_in_the_ir(folder, originals, pattern, replacement):
    """The first level with a failure, and its failures. Only a test whose IR has changed is run."""
    for level in range(1, 7):
        changed = []
        for path, ir in originals.items():
            faulty = re.sub(pattern, replacement, ir) if f"level{level}" in path.parts else ir
            if faulty != ir:
                (folder / path.name).write_text(without_repeated_declarations(faulty))
                changed.append(str(path.relative_to(TESTS)))
        found = failures(changed, "sh", "-c", 'cp "$0/${1##*/}" "$3"', folder) if changed else {}
        if found:
            return level, found
    return None, {}


def plant_in_the_starter(folder, file, old, new):
    source = folder / file
    original = source.read_text()
    assert old in original, f"{file} no longer has {old}"
    source.write_text(original.replace(old, new))
    run("cmake", "--build", folder / "build", "--target", "mycc")
    source.write_text(original)
    for level in (1, 2):
        found = failures([f"level{level}/"], folder / "build/mycc")
        if found:
            return level, found
    return None, {}


def judge(wanted, name, level, found):
    """IR that does not verify would fail any test, and so would show nothing."""
    is_caught = level == wanted and set(found.values()) != {"bad-output"}
    verdict = "caught" if is_caught else "MISSED"
    print(f"{verdict} level {wanted}: {name}: {len(found)} fail at level {level}", flush=True)
    return is_caught


def main():
    llvm_config, word = (*sys.argv[1:], "")[:2]
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        originals = {path: run(BIN / "minicuc", "--emit=llvm", path) for path in sorted(TESTS.glob("*/valid/*.mcu"))}
        for level, name, *rewrite in IN_THE_IR:
            if word in name:
                results.append(judge(level, name, *plant_in_the_ir(folder, originals, *rewrite)))

        starter = shutil.copytree(ROOT / "course/starter", folder / "starter")
        run("cmake", "-S", starter, "-B", starter / "build", f"-DLLVM_CONFIG={llvm_config}")
        for level, name, *edit in IN_THE_STARTER:
            if word in name:
                results.append(judge(level, name, *plant_in_the_starter(starter, *edit)))
    print(f"{sum(results)} of {len(results)} faults first fail at their level")
    return int(not results or not all(results))


if __name__ == "__main__":
    sys.exit(main())
