"""Counts `portolan compare`'s false alarms among unchanged surveys, and what it catches.

Run by hand: false_alarms.py PORTOLAN SURVEY_FOLDER...

Each survey is compared with each later one, as it is, and with one benchmark made 10% slower. A
benchmark is steady if its median result varies by under 2% over all the surveys.
"""

import collections
import copy
import itertools
import json
import pathlib
import re
import statistics
import subprocess
import sys
import tempfile


def slowed(data, benchmark, factor):
    """A copy of the result file `data` in which `benchmark` took `factor` times as long."""
    data = {**data, "results": list(data["results"])}
    for i, result in enumerate(data["results"]):
        if result["benchmark"] != benchmark or result["status"] != "passed":
            continue
        result = data["results"][i] = copy.deepcopy(result)
        seconds = result["seconds"]
        seconds.update(median=seconds["median"] * factor, min=seconds["min"] * factor,
                       ci95=[end * factor for end in seconds["ci95"]])
        for name, power in (("rate", -1), ("bandwidth", -1), ("latency", 1)):
            if name in result["metrics"]:
                result["metrics"][name]["value"] *= factor**power
    return data


def steady_benchmarks(surveys):
    times = collections.defaultdict(list)
    for result in (r for data in surveys for r in data["results"] if r["status"] == "passed"):
        times[result["benchmark"], str(result["params"])].append(result["seconds"]["median"])
    ranges = collections.defaultdict(list)
    for (benchmark, _), runs in times.items():
        ranges[benchmark].append(max(runs) / min(runs))
    return [benchmark for benchmark, each in ranges.items() if statistics.median_high(each) < 1.02]


def main(portolan, *folders):
    surveys = [json.loads(pathlib.Path(folder, "results.json").read_text()) for folder in folders]
    pairs = list(itertools.combinations(range(len(surveys)), 2))
    with tempfile.NamedTemporaryFile("w") as new:

        def slower(old, data):
            pathlib.Path(new.name).write_text(json.dumps(data))
            text = subprocess.run([portolan, "compare", "--all", folders[old], new.name],
                                  capture_output=True, text=True, check=False).stdout
            return set(re.findall(r" ([a-z]\w+/\w+)", text.partition("\nSlower:")[2]))

        alarms = [(old, now, names) for old, now in pairs if (names := slower(old, surveys[now]))]
        print(f"false alarms: {len(alarms)} of {len(pairs)} pairs", *alarms, sep="\n  ")
        for benchmark in steady_benchmarks(surveys):
            caught = sum(benchmark in slower(old, slowed(surveys[now], benchmark, 1.1))
                         for old, now in pairs)
            print(f"{benchmark}: caught {caught} of {len(pairs)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
