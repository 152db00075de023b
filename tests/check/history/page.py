#!/usr/bin/env python3
"""Steps through a trace in a real browser, forwards and backwards. Skips where there is no browser."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1] / "harness"))

import browser  # noqa: E402

PROGRAMS = Path(os.environ.get("MINICU_BIN", HERE.parents[2] / "build" / "bin"))
SOURCE = """__device__ int square(int v) {
    return v * v; // </li></script><script>document.title = 'ran'</script>
}
__global__ void k(int *out) {
    int i = threadIdx.x;
    i = square(i);
    out[threadIdx.x] = i;
}
"""

# Added to the page's end, to act as a reader would and to write down what is there.
READER = """<script>
const element = name => document.getElementById(`trace-${name}`);
const look = () => [element("source").querySelector(".current").textContent.match(/\\d+/)[0],
                    ...[...element("values").rows].map(row => row.innerText.replace("\\t", "="))];
const seen = {forwards: [look()], backwards: [], title: document.title};
for (; !element("forward").disabled; seen.forwards.push(look()))
    element("forward").click();
for (seen.backwards.push(look()); !element("back").disabled; seen.backwards.unshift(look()))
    element("back").click();
document.getElementById("trace").dispatchEvent(new KeyboardEvent("keydown", {key: "End"}));
seen.end = look();
seen.hasWatch = document.body.textContent.includes("thread (3,0,0) of block (0,0,0) writes out[3] = 9");
document.body.innerHTML = "<pre id='seen'></pre>";
document.getElementById("seen").textContent = JSON.stringify(seen);
</script></body>"""

# The line that is marked, and the values beside it.
STEPS = [
    ["4", "out=&out[0]"],
    ["5", "out=&out[0]", "i=3"],
    ["6", "out=&out[0]", "i=3"],
    ["1", "v=3"],
    ["2", "v=3"],
    ["6", "out=&out[0]", "i=9"],
    ["7", "out=&out[0]", "i=9", "out[3]=9"],
]


def main():
    with tempfile.TemporaryDirectory() as folder:
        source, page = Path(folder, "k.mcu"), Path(folder, "k.html")
        source.write_text(SOURCE)
        subprocess.run([PROGRAMS / "minicurun", source, "--grid=1", "--block=4", "--trace=3", "--watch=out[3]",
                        f"--html={page}"], check=True, capture_output=True)
        page.write_text(page.read_text().replace("</body>", READER))
        seen = browser.read(page)
    assert seen["forwards"] == STEPS, seen["forwards"]
    assert seen["backwards"] == STEPS, seen["backwards"]
    assert seen["end"] == STEPS[-1], seen["end"]
    assert seen["hasWatch"] and seen["title"] != "ran", seen


if __name__ == "__main__":
    main()
