#!/usr/bin/env python3
"""Opens the report of an estimate in a real browser, and measures its charts."""
import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "harness"))
import browser  # noqa: E402

PROGRAMS = Path(os.environ.get("MINICU_BIN", Path(__file__).resolve().parents[2] / "build" / "bin"))

# The kernel does 8 flops for each 8 bytes. The second stream's copy starts as the first one's ends.
SOURCE = """
template <int STEPS> __global__ void refine(float *x) {
    float value = x[blockIdx.x * 256 + threadIdx.x];
    for (int i = 0; i < STEPS; i++)
        value = value * value + 0.25f;
    x[blockIdx.x * 256 + threadIdx.x] = value;
}
int main() {
    float *device, *pinned;
    cudaMalloc(&device, 1 << 21);
    cudaMallocHost(&pinned, 1 << 21);
    for (int i = 0; i < 2; i++) {
        cudaStream_t stream;
        cudaStreamCreate(&stream);
        cudaMemcpyAsync(device + i * 262144, pinned + i * 262144, 1 << 20, cudaMemcpyHostToDevice, stream);
        refine<4><<<125, 256, 0, stream>>>(device + i * 262144);
    }
    return cudaDeviceSynchronize();
}
"""
BASELINE = """{"kernels": [{"kernel": "</caption><script>document.title = 'ran'</script>", "estimated_ms": 2.0,
                            "flops": 512000, "l2_hits": 160000, "launches": 2}]}"""

READER = """<script>
const all = selector => [...document.querySelectorAll(selector)];
const texts = selector => all(selector).map(node => node.textContent.trim());
const box = node => node.getBoundingClientRect();
const middle = node => Math.round((box(node).left + box(node).right) / 2);
const tickAt = dot => all("#roofline text").find(text => Math.abs(middle(text) - middle(dot)) <= 1)?.textContent;
const [copy, kernel, secondCopy] = all("#timeline i");
const seen = {
    title: document.title,
    intensities: all("#roofline circle").map(tickAt),
    isAboveBaseline: box(all("#roofline circle")[0]).top < box(all("#roofline .before circle")[0]).top,
    flows: texts(".hierarchy .l2 text").slice(0, 2),
    lanes: texts("#timeline .stream > span"),
    name: kernel.title.split(":")[0],
    copiesTouch: Math.abs(box(copy).right - box(secondCopy).left) < 1,
    overlaps: box(kernel).right < box(secondCopy).right,
    changes: [texts(".changes caption")[0], texts(".changes .quiet th")[0]],
    fits: document.documentElement.scrollWidth <= innerWidth,
};
const width = box(copy).width, step = () => texts(".ticks b")[1] - texts(".ticks b")[0], wideStep = step();
const zoom = document.querySelector("#timeline input");
zoom.value = 3;
zoom.dispatchEvent(new Event("input"));
seen.zooms = box(copy).width > 7 * width && step() < wideStep;
seen.fetches = all("[src], link").length + performance.getEntriesByType("resource").length;
document.body.innerHTML = "<pre id='seen'></pre>";
document.getElementById("seen").textContent = JSON.stringify(seen);
</script>"""

WANTED = {
    "title": "streams.cu - minicu report",
    "intensities": ["1", "0.1"],
    "isAboveBaseline": True,
    "flows": ["256 kB read", "256 kB written"],
    "lanes": ["stream 1", "stream 2", "ms"],
    "name": "refine<4>",
    "copiesTouch": True,
    "overlaps": True,
    "changes": ["refine<4>, beside </caption><script>document.title = 'ran'</script>", "launches"],
    "fits": True,
    "zooms": True,
    "fetches": 0,
}


def main():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "streams.cu").write_text(SOURCE)
        Path(folder, "old.json").write_text(BASELINE)
        subprocess.run([PROGRAMS / "minicurun", "streams.cu", "--baseline", "old.json", "--html", "page.html"],
                       cwd=folder, check=True, capture_output=True)
        page = Path(folder, "page.html")
        page.write_text(page.read_text(encoding="utf-8") + READER, encoding="utf-8")
        seen = browser.read(page)
    problems = [f"{key} is {seen[key]}, but should be {value}" for key, value in WANTED.items() if seen[key] != value]
    print(*problems, sep="\n")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
