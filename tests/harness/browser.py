"""Opens a page in a real browser, at a laptop's size."""
import html
import json
import os
import re
import shutil
import subprocess
import sys

BROWSERS = ("chromium", "google-chrome")
QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync"]


def read(page):
    """The JSON that the page's script has left in <pre id="seen">. With no browser, the test is skipped."""
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not program:
        print(f"skipped: none of {', '.join(BROWSERS)}")
        sys.exit(77)
    flags = ["--headless", "--window-size=1366,768", "--enable-logging=stderr", *QUIET, "--dump-dom"]
    if os.geteuid() == 0:  # Chromium refuses to run as root with its own sandbox
        flags.append("--no-sandbox")
    command = [program, *flags, f"--user-data-dir={page.parent / 'browser'}", page.as_uri()]
    shown = subprocess.run(command, check=True, capture_output=True, encoding="utf-8")
    seen = re.search(r'<pre id="seen">(.*?)</pre>', shown.stdout, re.DOTALL)
    if not seen:
        sys.exit("\n".join(["the page's script did not finish", *re.findall(r".*CONSOLE.*", shown.stderr)]))
    return json.loads(html.unescape(seen.group(1)))
