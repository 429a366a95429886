"""Result files as users keep them, and as they break them."""

import gzip
import json
import unittest

from examples import CPU, GPU, ExampleTest, load


def reshaped(value):
    """With keys in reverse order, unknown keys in each record, and every number a double."""
    if isinstance(value, list):
        return [reshaped(item) for item in value]
    if not isinstance(value, dict):
        return float(value) if type(value) is int else value
    record = {"format", "benchmark", "host", "median", "value"} & value.keys()
    unknown = {"note": {"by": ["someone", None]}} if record else {}
    return {**unknown, **{key: reshaped(value[key]) for key in reversed(value)}}


class Files(ExampleTest):
    def outputs(self, contents):
        path = self.save(contents)
        self.portolan("report", path, "-o", "page.html")
        return self.portolan("export", path, "--csv").stdout, (self.folder / "page.html").read_text()

    def test_saved_in_other_ways_they_read_the_same(self):
        for example in (CPU, GPU):
            clean = example.read_bytes()
            expected = self.outputs(clean)
            variants = {
                "indented": json.dumps(load(example), indent="\t").encode(),
                "reshaped": reshaped(load(example)),
                "CRLF": clean.replace(b"\n", b"\r\n"),
                "byte-order mark": b"\xef\xbb\xbf" + clean,
            }
            for name, contents in variants.items():
                self.assertTrue(self.outputs(contents) == expected, f"{example.name}, {name}")

    def test_a_bad_file_is_named_with_the_cause(self):
        clean = CPU.read_bytes()

        def edited(**fields):
            data = load(CPU)
            data["results"][3].update(fields)
            return data

        for cause, contents in [
            ("it is empty", b""),
            ("cut short", clean[: len(clean) // 2]),
            ("cut short", clean[:-3]),
            ("not valid JSON", clean.replace(b'"machine":', b'"machine"')),
            ("not valid JSON", clean + clean),
            ("not UTF-8", gzip.compress(clean)),
            ("not UTF-8", clean.decode().encode("utf-16")),
            ("not a Portolan result file", b"<!DOCTYPE html>"),
            ("not a Portolan result file", b"[1, 2]"),
            ("not a Portolan result file", {"benchmarks": []}),
            ("format 2, and this Portolan reads format 1", {"format": 2, "results": "new"}),
            ("results is missing", {"format": 1, "machine": {}}),
            ("results[3].status should be passed, failed or skipped", edited(status="fine")),
            ("results[3].ranks should be a whole number", edited(ranks=2**40)),
            ("results[3].seconds.median should be a number", edited(seconds={"median": "1"})),
        ]:
            with self.subTest(cause):
                error = self.portolan("compare", CPU, self.save(contents, "bad.json"), status=2)
                self.assertIn("bad.json", error.stderr)
                self.assertIn(cause, error.stderr)
        self.assertIn("absent.json: No such", self.portolan("report", "absent.json", status=2).stderr)

    def test_no_output_replaces_a_result_file(self):
        kept = self.save(CPU.read_bytes(), "kept")
        other = self.save(GPU.read_bytes(), "other.json")
        for output in (kept, other):
            self.portolan("report", kept, "-o", output, status=2)
            self.portolan("export", kept, "--csv", "-o", output, status=2)
        self.assertEqual((kept.read_bytes(), other.read_bytes()), (CPU.read_bytes(), GPU.read_bytes()))


if __name__ == "__main__":
    unittest.main()
