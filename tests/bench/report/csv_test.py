"""`portolan export`, read back by a CSV parser."""

import csv
import io
import unittest

from examples import CPU, GPU, HOSTILE, ExampleTest, load, made_hostile


class Export(ExampleTest):
    def rows(self, *words):
        return list(csv.DictReader(io.StringIO(self.portolan("export", *words).stdout), strict=True))

    def test_each_metric_has_one_row_with_its_exact_value_and_parameters(self):
        rows = iter(self.rows(CPU, GPU, "--csv"))
        for path in (CPU, GPU):
            for result in load(path)["results"]:
                figures = {name: metric["value"] for name, metric in sorted(result["metrics"].items())}
                if result["status"] == "passed":
                    figures = {"seconds": result["seconds"]["median"], **figures}
                for metric, value in (figures or {"": ""}).items():
                    row = next(rows)
                    self.assertEqual(
                        [row[key] for key in ("file", "benchmark", "status", "metric")],
                        [str(path), result["benchmark"], result["status"], metric])
                    self.assertEqual(row["value"] and float(row["value"]), value)
                    for name, setting in result["params"].items():
                        self.assertEqual(row[name].lower(), str(setting).lower())
        self.assertIsNone(next(rows, None))

    def test_text_stays_text(self):
        path = self.save(made_hostile(load(CPU)))
        rows = self.rows(path, "--csv")
        self.assertEqual(rows[0]["host"], "'" + HOSTILE)
        self.assertEqual(rows[-1]["value"], "-1")
        for row in rows + self.rows(path, "--p3"):
            self.assertNotIn(None, [*row, *row.values()])
            self.assertFalse([text for text in [*row, *row.values()] if text.startswith("=")])

    def test_p3_has_each_implementation_once_on_each_platform(self):
        rows = self.rows(CPU, GPU, "--p3")
        self.assertEqual(list(rows[0]), ["problem", "platform", "application", "fom"])
        keys = {(row["problem"], row["application"], row["platform"]) for row in rows}
        self.assertEqual(len(rows), len(keys))
        self.assertEqual(len(rows), 2 * len({key[:2] for key in keys}))
        self.assertEqual(sum(bool(r["fom"]) and "memory/triad" in r["problem"] for r in rows), 2)

    def test_a_format_must_be_chosen(self):
        self.portolan("export", CPU, status=2)
        self.portolan("export", CPU, "--csv", "--p3", status=2)


if __name__ == "__main__":
    unittest.main()
