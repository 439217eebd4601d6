"""Run the sections of docs/benchmarks.md, each in a process of its own.

A section is a module here, and its tables stand between `<!-- NAME -->` and `<!-- end -->`.
"""

import argparse
import platform
import re
import subprocess
import sys
import time
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import psutil

import matrixgames
from matrixgames._runtime.files import write_text
from matrixgames._runtime.machine import available_cores

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "benchmarks.md"
PACKAGES = ["NumPy", "SciPy", "Numba", "highspy", "pandas", "distributed"]
PEERS = ["QuantEcon", "Nashpy", "pygambit", "open_spiel", "easyAI", "stormpy", "LiteEFG"]


def installed(names):
    for name in names:
        with suppress(metadata.PackageNotFoundError):
            yield f"{name} {metadata.version(name)}"


def machine():
    processor = platform.processor()
    with suppress(OSError, IndexError):
        processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    memory = psutil.virtual_memory().total / 1e9
    ours = f"matrixgames {matrixgames.__version__}, Python {platform.python_version()}"
    return (
        f"- Date: {time.strftime('%Y-%m-%d')}\n"
        f"- Machine: {processor}, {available_cores()} cores, {memory:.0f} GB, "
        f"{platform.system()} {platform.machine()}\n"
        f"- Software: {', '.join([ours, *installed(PACKAGES)])}\n"
        f"- Peers: {', '.join(installed(PEERS))}"
    )


def sections():
    return re.findall(r"<!-- (?!end |machine )(\w+) -->", PAGE.read_text(encoding="utf-8"))


def run(section):
    """Show what the section prints, and return its tables; none if it fails."""
    command, tables = [sys.executable, "-m", f"benchmarks.{section}"], ""
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout:
            print(line, end="", flush=True)
            tables += f"\n{line}\n" if line.startswith("### ") else line * line.startswith("| ")
    return "" if process.returncode else tables.strip()


def write(blocks):
    page = PAGE.read_text(encoding="utf-8")
    for name, text in blocks.items():
        before, start, rest = page.partition(f"<!-- {name} -->")
        page = f"{before}{start}\n\n{text}\n\n{rest[rest.index('<!-- end -->') :]}"
    write_text(PAGE, page)


def main(arguments=None):
    known = sections()
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"all unless given: {', '.join(known)}")
    parser.add_argument("--write", action="store_true", help="put the tables into the page")
    options, failed = parser.parse_args(arguments), []
    if unknown := set(options.sections) - set(known):
        parser.error(f"no section {', '.join(unknown)}; there are {', '.join(known)}")
    print(machine(), flush=True)
    for section in options.sections or known:
        start = time.perf_counter()
        if not (tables := run(section)):
            failed.append(section)
        elif options.write:
            write({"machine": machine(), section: tables})
        outcome = "took" if tables else "FAILED after"
        print(f"\n{section} {outcome} {time.perf_counter() - start:.0f} s", flush=True)
    return f"Failed, and not written: {' '.join(failed)}" if failed else 0


if __name__ == "__main__":
    sys.exit(main())
