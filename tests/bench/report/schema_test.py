"""Holds the examples and fresh output against docs/result.schema.json."""

import sys

from examples import CPU, GPU, ROOT, ExampleTest, load
from programs import main

try:
    from jsonschema import Draft7Validator
except ImportError:
    print("skipped: Python's jsonschema is not installed")
    sys.exit(77)

SCHEMA = load(ROOT / "docs/result.schema.json")


def closed(schema):
    """`schema`, refusing keys that it does not describe, so that it cannot fall behind."""
    if not isinstance(schema, dict):
        return schema
    rule = {"additionalProperties": False} if schema.get("type") == "object" else {}
    return {**rule, **{key: closed(value) for key, value in schema.items()}}


def faults(data):
    return [error.message for error in Draft7Validator(closed(SCHEMA)).iter_errors(data)]


class Schema(ExampleTest):
    def test_the_examples_hold(self):
        Draft7Validator.check_schema(SCHEMA)
        self.assertEqual(faults(load(CPU)) + faults(load(GPU)), [])

    def test_a_survey_holds_and_draws_its_report(self):
        self.portolan("survey", "--quick", "-o", "chart")
        self.assertEqual(faults(load(self.folder / "chart/results.json")), [])
        self.portolan("report", "chart", "-o", "again.html")
        self.assertTrue((self.folder / "chart/report.html").read_bytes()
                        == (self.folder / "again.html").read_bytes())

    def test_wrong_results_do_not_hold(self):
        data = load(CPU)
        good = data["results"][0]
        for change in ({"status": "failed", "reason": "yet it has figures"}, {"status": "fine"},
                       {"seconds": {"median": 1}}, {"undescribed": 1}):
            self.assertNotEqual(faults({**data, "results": [{**good, **change}]}), [], change)


if __name__ == "__main__":
    main()
