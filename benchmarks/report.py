"""How long the analysis report takes to write, and to open in headless Chromium.

python benchmarks/report.py KEY RESPONSE
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
OPEN_LONGEST = """new Promise(done => {
    const words = row => row.cells[1].dataset.v;
    const rows = [...document.querySelectorAll("tr[data-document]")];
    addEventListener("hashchange", () => done());
    location.hash = rows.sort((a, b) => words(b) - words(a))[0].dataset.document;
})"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("key")
    parser.add_argument("response")
    arguments = parser.parse_args()
    chromium = shutil.which("chromium") or sys.exit("needs chromium on PATH")

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder, "report.html")
        command = ["crac", "report", arguments.key, arguments.response, "-o", str(path)]
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", *command], check=True)
        print(f"writing {path.stat().st_size / 1e6:.1f} MB: {time.perf_counter() - start:.2f} s")

        browser = playwright.chromium.launch(executable_path=chromium)
        overview, longest = [], []
        for _ in range(5):
            page = browser.new_page()
            start = time.perf_counter()
            page.goto(path.as_uri())
            page.evaluate(PAINTED)
            opened = time.perf_counter()
            page.evaluate(OPEN_LONGEST)
            page.evaluate(PAINTED)
            overview.append(opened - start)
            longest.append(time.perf_counter() - opened)
            page.close()
        for name, seconds in (("the page", overview), ("its longest document", longest)):
            median = statistics.median(seconds)
            print(f"opening {name}: median {median:.2f} s, worst {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
