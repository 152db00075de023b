"""Runs the commands that the manual shows, compares their output, and follows its links.

In a ```console block, a line that starts with `$ ` is a command, and the lines up to the next are what a terminal
shows, where `...` stands for anything. Any other block whose first line is `// NAME.mcu` or the like is saved under that
name. Each page has one scratch folder.

Usage: manual.py [--update] [PAGE...]. --update rewrites the outputs that differ: read the diff before you keep it."""
import os
import pty
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import workplace

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
EXAMPLE = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)


def on_terminal(command, folder):
    """Only a terminal shows the two streams in their true order."""
    reader, writer = pty.openpty()
    with subprocess.Popen(["bash", "-c", command], cwd=folder, env=workplace.environment(MINICU_DEVICE="cpu", TERM="dumb"),
                          stdin=subprocess.DEVNULL, stdout=writer, stderr=writer):
        os.close(writer)
        output = b""
        try:
            while chunk := os.read(reader, 65536):
                output += chunk
        except OSError:  # how Linux says that the writers have gone
            pass
    os.close(reader)
    lines = output.decode().replace("\r\n", "\n").split("\n")
    return "\n".join(line.rpartition("\r")[2].replace("\x1b[K", "").rstrip() for line in lines)  # without any progress


def matches(shown, output):
    pattern = re.escape(shown).replace(re.escape("\n...\n"), r"\n(?s:.*)").replace(re.escape("..."), "(?s:.*)")
    return re.fullmatch(pattern, output) is not None


def check_page(page, update):
    text, problems, count = page.read_text(), [], 0
    for target in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", BLOCK.sub("", text)):
        if not (page.parent / target).exists():
            problems.append(f"{page}: there is no {target}")

    def run_example(example):
        nonlocal count
        count += 1
        output = on_terminal(example[1], folder)
        if matches(example[2], output):
            return example[0]
        problems.append(f"{page}: $ {example[1]}\n--- the page shows\n{example[2]}--- it printed\n{output}")
        return f"$ {example[1]}\n" + re.sub(r"in [\d.e+-]+ ms", "in ... ms", output)

    def run_block(block):
        name = re.match(r"(?://|;) (\w+\.(?:mcu|cu|c|ptx|ll))\n", block[2])
        if name:
            (folder / name[1]).write_text(block[2])
        return f"```console\n{EXAMPLE.sub(run_example, block[2])}```" if block[1] == "console" else block[0]

    with workplace.folder() as folder:
        updated = BLOCK.sub(run_block, text)
    if update and updated != text:
        page.write_text(updated)
    return count, problems


def main():
    update = "--update" in sys.argv
    pages = [Path(word) for word in sys.argv[1:] if word != "--update"]
    pages = pages or [page for pattern in ("*.md", "docs/*.md", "course/**/*.md", "samples/**/*.md") for page in sorted(workplace.ROOT.glob(pattern))]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda page: check_page(page, update), pages))
    problems = [problem for _, found in results for problem in found]
    commands = sum(count for count, _ in results)
    print("\n".join(problems + [f"{len(pages)} pages, {commands} commands, {len(problems)} problems"]))
    return int(bool(problems) or not commands)


if __name__ == "__main__":
    sys.exit(main())
