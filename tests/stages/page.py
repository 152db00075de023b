"""Opens --emit=html in a real browser, uses it by mouse and by keyboard, and checks what it shows."""
import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "harness"))
import browser  # noqa: E402

PROGRAMS = Path(os.environ.get("MINICU_BIN", Path(__file__).resolve().parents[2] / "build" / "bin"))
NAME = "a <b>&'%41 é.mcu"
COMMENT = "// </script><script>document.title = 'ran'</script><!-- 转置"
HEADER = "__device__ float halve(float x) { return x / 2; }\n"
SOURCE = f"""{COMMENT}
#include "halve.h"
__global__ void kernel(float *out, int n) {{
    for (int i = 0; i < n; i++)
        out[i] = halve(i ^ 77);
}}
""" + "".join(f"__global__ void more{i}(int *out) {{\n    out[0] = {1000 + i};\n}}\n" for i in range(40))

READER = """<script>
const all = selector => [...document.querySelectorAll(selector)];
const texts = selector => all(selector).map(row => row.textContent.trim());
const hover = row => row.dispatchEvent(new MouseEvent("mousemove", {bubbles: true}));
const press = key => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
const litWith = (pane, text) => all(`#${pane} .lit`).find(row => row.textContent.includes(text));
const seen = {title: document.title, first: texts("#source .row")[0]};
seen.fits = all("section").every(pane => {
    const box = pane.getBoundingClientRect();
    return box.right <= innerWidth && box.bottom <= innerHeight && box.width > 150 && box.height > 200;
});
seen.colours = new Set(all("#source .row span").map(span => getComputedStyle(span).color)).size >= 5;

hover(all("#source .row")[4]);
seen.tokens = texts("#tokens .lit").map(text => text.split(" ").at(-1)).join("");
seen.lit = Object.entries({ast: "binary ^", typed: "sint-to-float", ir: "xor i32", cfg: "loop.body", ptx: ""})
    .filter(([pane, text]) => litWith(pane, text)).map(([pane]) => pane);
hover(litWith("ast", "integer 77"));
seen.back = [texts("#source .lit"), texts("#source mark")];

document.querySelector("#source .scroller").focus();
press("End");
seen.header = [texts("#source .current"), Boolean(litWith("ir", "fdiv")), all("#cfg select")[1].value.slice(0, 5)];
for (let i = 0; i < 3; i++)
    press("ArrowUp");
seen.far = Boolean(litWith("ptx", "1039"));
hover(all("#tokens .row")[0]);
seen.held = texts("#source .lit");
document.querySelector("#ir .scroller").focus();
press("ArrowDown");
seen.arrived = all("#ir .current.lit").length;

press("Escape");
press("]");
press("[");
seen.pass = [all("#passes select")[0].selectedOptions[0].text, all("#passes .removed").length > 0];
press("2");
seen.hidden = all("section[hidden]").map(pane => pane.id);
press("2");
press("z");
seen.zoomed = all("section:not([hidden])").map(pane => pane.id);
seen.fetches = all("[src], link").length + performance.getEntriesByType("resource").length;
document.body.innerHTML = "<pre id='seen'></pre>";
document.getElementById("seen").textContent = JSON.stringify(seen);
</script>"""

WANTED = {
    "title": f"{NAME} - minicuc",
    "first": f"1 {COMMENT}",
    "fits": True,
    "colours": True,
    "tokens": "out[i]=halve(i^77);",
    "lit": ["ast", "typed", "ir", "cfg", "ptx"],
    "back": [["5         out[i] = halve(i ^ 77);"], ["77"]],
    "header": [[f"1 {HEADER.strip()}"], True, "halve"],
    "far": True,
    "held": ["125     out[0] = 1039;"],
    "arrived": 1,
    "pass": ["2. promote", True],
    "hidden": ["tokens"],
    "zoomed": ["source", "ir"],
    "fetches": 0,
}


def main():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, NAME).write_text(SOURCE, encoding="utf-8")
        Path(folder, "halve.h").write_text(HEADER)
        page = Path(folder, "page.html")
        subprocess.run([PROGRAMS / "minicuc", NAME, "--emit=html", "-o", page], cwd=folder, check=True)
        page.write_text(page.read_text(encoding="utf-8") + READER, encoding="utf-8")
        seen = browser.read(page)
    problems = [f"{key} is {seen[key]}, but should be {value}" for key, value in WANTED.items() if seen[key] != value]
    print(*problems, sep="\n")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
