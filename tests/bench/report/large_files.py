"""Times report, compare and export on 100,000 results made from an example's.

Run by hand: large_files.py PORTOLAN [SAMPLES]
"""

import itertools
import json
import pathlib
import random
import subprocess
import sys
import tempfile
import time

CPU = pathlib.Path(__file__).resolve().parents[3] / "docs/examples/xeon.json"
COUNT = 100_000


def by_node(result, copy):
    return {**result, "node": f"node{copy}"} if "node" in result else None


def by_size(result, copy):
    params = result["params"]
    return {**result, "params": {**params, "bytes": params["bytes"] + copy}} if "bytes" in params else None


def by_setting(result, copy):
    return {**result, "params": {**result["params"], "copy": copy}}


def by_name(result, copy):
    return {**result, "benchmark": f"{result['benchmark']}{copy}"}


def write(path, multiply, samples):
    data = json.loads(CPU.read_text())
    draws = [random.uniform(1e-6, 2e-6) for _ in range(samples)]
    passed = [{**r, "samples": draws} for r in data["results"] if r["status"] == "passed"]
    copies = (multiply(result, copy) for copy in itertools.count() for result in passed)
    data["results"] = list(itertools.islice(filter(None, copies), COUNT))
    path.write_text(json.dumps(data))


def main(portolan, samples="30"):
    random.seed(1)
    with tempfile.TemporaryDirectory() as folder:
        path = pathlib.Path(folder, "large.json")
        for multiply in (by_node, by_size, by_setting, by_name):
            write(path, multiply, int(samples))
            print(f"{multiply.__name__}, {path.stat().st_size / 1e6:.0f} MB:", end="")
            for words in (["report", path, "-o", f"{folder}/large.html"], ["compare", path, path],
                          ["export", path, "--csv"]):
                began = time.perf_counter()
                subprocess.run([portolan, *words], check=True, stdout=subprocess.DEVNULL,
                               stderr=subprocess.DEVNULL)
                print(f"  {words[0]} {time.perf_counter() - began:.2f} s", end="", flush=True)
            print()


if __name__ == "__main__":
    main(*sys.argv[1:])
