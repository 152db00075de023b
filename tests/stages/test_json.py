"""The stable forms, that no dump loses a difference, and the graph's dominators against their definition."""
import json
import os
import random
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

MINICUC = Path(os.environ.get("MINICU_BIN", Path(__file__).resolve().parents[2] / "build/bin")) / "minicuc"


def emit(stage, source, name="k.mcu"):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_text(source)
        return subprocess.run([MINICUC, "-w", f"--emit={stage}", name], cwd=folder, check=True, stdout=subprocess.PIPE,
                              text=True).stdout


def without_places(node):
    if isinstance(node, dict):
        return {key: without_places(value) for key, value in node.items() if key not in ("line", "column")}
    return [without_places(item) for item in node] if isinstance(node, list) else node


def name(text):
    return {"kind": "name", "name": text}


def integer(value):
    return {"kind": "integer", "value": str(value), "suffix": "", "decimal": True}


def reachable(successors, without):
    seen, pending = set(), [] if without == 0 else [0]
    while pending:
        block = pending.pop()
        if block not in seen and block != without:
            seen.add(block)
            pending += successors[block]
    return seen


class Stages(unittest.TestCase):
    def test_tokens(self):
        self.assertEqual(json.loads(emit("tokens-json", "int x\n  <<= 2u 'a' \"\\\"\";")), {"version": 1, "tokens": [
            {"kind": "keyword", "text": "int", "line": 1, "column": 1},
            {"kind": "name", "text": "x", "line": 1, "column": 5},
            {"kind": "punctuator", "text": "<<=", "line": 2, "column": 3},
            {"kind": "number", "text": "2u", "line": 2, "column": 7},
            {"kind": "character", "text": "'a'", "line": 2, "column": 10},
            {"kind": "string", "text": '"\\""', "line": 2, "column": 14},
            {"kind": "punctuator", "text": ";", "line": 2, "column": 18}]})

    def test_tree(self):
        source = "__device__ long int f(const unsigned *p) { int *a[2]; for (;; p++) return -p[1]; }"
        tree = json.loads(emit("ast-json", source))
        pointer = {"kind": "pointer", "to": {"kind": "type", "name": "unsigned int", "qualifiers": ["const"]}}
        array = {"kind": "array", "of": {"kind": "pointer", "to": {"kind": "type", "name": "int"}},
                 "length": integer(2)}
        result = {"kind": "unary", "operator": "-",
                  "operand": {"kind": "index", "array": name("p"), "index": integer(1)}}
        self.assertEqual(without_places(tree), {"version": 1, "declarations": [{
            "kind": "function", "specifiers": ["__device__"], "name": "f", "result": {"kind": "type", "name": "long"},
            "parameters": [{"kind": "parameter", "name": "p", "type": pointer}],
            "body": {"kind": "block", "statements": [
                {"kind": "declaration", "variables": [{"kind": "variable", "name": "a", "type": array}]},
                {"kind": "for", "step": {"kind": "postfix", "operator": "++", "operand": name("p")},
                 "body": {"kind": "return", "value": result}}]}}]})

    def test_programs_that_differ_have_trees_that_differ(self):
        bodies = ["2;", "2u;", "2L;", "2LL;", "2ul;", "2147483648;", "0x80000000;", "2.0;", "2.0f;", "2.0L;",
                  "'\\2';", '"a";', '"a\\0b";', "int a = {1};", "int a{1};", "struct S;", "struct S {};", "n++;",
                  "++n;", "[] {};", "[]() mutable {};",
                  "struct B {}; struct S : B {};", "struct B {}; struct S : virtual B {};"]
        for stage in ("ast", "ast-json"):
            dump = emit(stage, "".join(f"__device__ void f(int n) {{ {body} }}\n" for body in bodies))
            if stage == "ast":
                trees = re.sub(r"  <\d+:\d+>", "", dump).split("\n  function")[1:]
            else:
                trees = [str(without_places(tree)) for tree in json.loads(dump)["declarations"]]
            self.assertEqual(len({tree.strip() for tree in trees}), len(bodies), dump)

    def test_dominators_and_loops_of_random_graphs(self):
        """A dominates B if B cannot be reached without A."""
        generator = random.Random(17)
        graphs = [[[generator.randrange(1, size) for _ in range(generator.choice([0, 1, 2, 2, 2] if block else [2]))]
                   for block in range(size)] for size in list(range(2, 14)) * 8]
        ends = ["ret void", "br label %b{}", "br i1 %c, label %b{}, label %b{}"]
        ir = "".join(f"define ptx_kernel void @k{number}(i1 %c) {{\n"
                     + "".join(f"b{block}:\n{ends[len(to)].format(*to)}\n" for block, to in enumerate(graph)) + "}\n"
                     for number, graph in enumerate(graphs))
        clusters = emit("cfg-dot", ir, "k.ll").split("subgraph")[1:]
        self.assertEqual(len(clusters), len(graphs))
        for graph, cluster in zip(graphs, clusters):
            live = reachable(graph, None)
            above = {b: {a for a in live if b not in reachable(graph, a)} for b in live}
            loops = {}  # each header's blocks: those that reach one of its latches without passing it
            for latch, header in [(a, b) for a in live for b in graph[a] if b in above[a]]:
                body = loops.setdefault(header, {header})
                pending = [latch]
                while pending:
                    block = pending.pop()
                    pending += [] if block in body else [a for a in live if block in graph[a]]
                    body.add(block)
            wanted = {(f"b{b}",
                       max(((len(above[a]), f"b{a}") for a in above[b] - {b}), default=(0, ""))[1],
                       min(((len(body), f"b{a}") for a, body in loops.items() if b in body), default=(0, ""))[1])
                      for b in live}
            label = r'label="(\w+):\\l(?:; immediate dominator: (\w+)\\l)?(?:; in the loop of: (\w+))?'
            shown = re.findall(label, cluster)
            self.assertEqual(set(shown), wanted, graph)


if __name__ == "__main__":
    unittest.main()
