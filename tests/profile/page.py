#!/usr/bin/env python3
"""Opens an HTML report in a real browser, clicks on it, and checks what it shows. Skips where there is no browser."""

import html
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

PROGRAMS = Path(os.environ.get("MINICU_BIN", Path(__file__).resolve().parents[2] / "build" / "bin"))
BROWSERS = ("chromium", "google-chrome")

NAME = "a <b>&'tile'.mcu"
COMMENT = "// </code></script><script>document.title = 'ran'</script> 转置"
SOURCE = f"""{COMMENT}
__global__ void transpose(const float *in, float *out) {{
    __shared__ float tile[32][32];
    tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x];
    out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}}
"""

# Added to the page's end, to act as a reader would and to write down what is there.
READER = """<script>
const all = selector => [...document.querySelectorAll(selector)];
const heat = () => all(".listing tr[id]").map(row => Number(row.style.getPropertyValue("--heat")));
const lanes = key => all("#picture .lane").map(box => [Number(box.dataset.lanes), Number(box.dataset[key])]);
const seen = {title: document.title, code: all("code")[0].textContent, banks: lanes("bank"), heat: heat()};
seen.pictureHeight = document.querySelector("#picture svg").getBoundingClientRect().height;
all(".access").find(button => button.textContent === "read in").click();
seen.sectors = lanes("sector");
seen.pictureLine = document.getElementById("picture").closest("tr").previousElementSibling.cells[0].textContent;
document.querySelector("[data-key=global_sectors] button").click();
seen.globalHeat = heat();
document.querySelector(".finding a").click();
seen.target = document.querySelector(":target").cells[0].textContent;
seen.brokenLinks = all("a").filter(link => !document.getElementById(link.hash.slice(1))).length;
seen.fetches = all("[src], link").length + performance.getEntriesByType("resource").length;
document.body.innerHTML = "<pre id='seen'></pre>";
document.getElementById("seen").textContent = JSON.stringify(seen);
</script>"""

WANTED = {
    "title": f"{NAME} - minicu report",
    "code": COMMENT,
    "banks": [[lane, 0] for lane in range(32)],
    "heat": [0, 0, 0, 1 / 32, 1, 0],
    "sectors": [[lane, lane // 8] for lane in range(32)],
    "pictureLine": "4",
    "globalHeat": [0, 0, 0, 1, 1, 0],
    "target": "5",
    "brokenLinks": 0,
    "fetches": 0,
}


def read_page(browser: str, folder: Path) -> dict[str, Any]:
    (folder / NAME).write_text(SOURCE, encoding="utf-8")
    launch = [NAME, "--grid", "1", "--block", "32,32", "--check", "--profile", "--html", "page.html"]
    subprocess.run([str(PROGRAMS / "minicurun"), *launch], cwd=folder, check=False, capture_output=True)
    page = folder / "page.html"
    page.write_text(page.read_text(encoding="utf-8").replace("</body>", READER + "</body>"), encoding="utf-8")
    # Chromium refuses to run as root with its own sandbox, and the page is our own.
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--dump-dom"]
    command = [browser, *flags, f"--user-data-dir={folder / 'browser'}", page.as_uri()]
    shown = subprocess.run(command, check=True, capture_output=True, encoding="utf-8", timeout=120).stdout
    seen = re.search(r'<pre id="seen">(.*?)</pre>', shown, re.DOTALL)
    if not seen:
        sys.exit("the page lacks something that the reader looks for")
    return json.loads(html.unescape(seen.group(1)))


def main() -> int:
    browser = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not browser:
        print(f"skipped: none of {', '.join(BROWSERS)}")
        return 77
    with tempfile.TemporaryDirectory() as folder:
        seen = read_page(browser, Path(folder))
    problems = [f"{key} is {seen[key]}, but should be {value}" for key, value in WANTED.items() if seen[key] != value]
    if seen["pictureHeight"] < 100:
        problems.append("the picture is too small to see")
    print(*problems, sep="\n")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
