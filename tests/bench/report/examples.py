"""What the tests of report, compare and export share: the example files, and hostile text."""

import json
import pathlib

from programs import PORTOLAN, ProgramTest

ROOT = pathlib.Path(__file__).resolve().parents[3]
CPU, GPU = (ROOT / "docs/examples" / name for name in ("xeon.json", "h100.json"))
HOSTILE = "=1+1</script><script>window.ran = true</script><!--\"'<img src=//host.invalid/x>,\n\x1b[2J"


def load(path):
    return json.loads(pathlib.Path(path).read_text(encoding="utf-8"))


def made_hostile(data):
    """`data` with HOSTILE in each text that the program shows."""
    machine = data["machine"]
    data["command"] = machine["host"] = machine["backend"] = machine["cpu"]["name"] = HOSTILE
    machine["environment"][HOSTILE] = HOSTILE
    results = data["results"]
    results.append({"benchmark": HOSTILE, "status": "failed", "reason": HOSTILE, "node": HOSTILE})
    for size in (1, 2):
        results.append({**results[0], "benchmark": HOSTILE,
                        "params": {"bytes": size, "method": HOSTILE, HOSTILE: HOSTILE},
                        "metrics": {HOSTILE: {"value": -1, "unit": HOSTILE}}})
    return data


class ExampleTest(ProgramTest):
    def save(self, data, name="results.json"):
        path = self.folder / name
        path.write_bytes(data if isinstance(data, bytes) else json.dumps(data).encode())
        return path

    def portolan(self, *words, status=0):
        return self.call(PORTOLAN, *words, status=status)
