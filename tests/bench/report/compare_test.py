"""`portolan compare` as a gate, on real results."""

import unittest

from examples import CPU, GPU, HOSTILE, ExampleTest, load, made_hostile
from false_alarms import slowed


class Compare(ExampleTest):
    def compare(self, data, *words, status):
        return self.portolan("compare", GPU, self.save(data), *words, status=status).stdout

    def test_a_file_equals_itself(self):
        text = self.compare(load(GPU), status=0)
        self.assertIn("The machines and builds are alike", text)
        self.assertIn("No regression", text)

    def test_a_slowdown_is_named_and_exits_1_unless_below_the_threshold(self):
        data = slowed(load(GPU), "memory/triad", 1.1)
        self.assertRegex(self.compare(data, status=1), r"Slower:\n.*\n +\+10\.0% .* memory/triad")
        self.compare(data, "--threshold", "12", status=0)
        self.assertIn("Faster:", self.compare(slowed(load(GPU), "memory/triad", 0.5), status=0))

    def test_what_vanished_counts_if_asked_or_if_the_run_died(self):
        data = load(GPU)
        gone = data["results"].pop(0)
        self.assertRegex(self.compare(data, status=0), f"Vanished:\n.*{gone['benchmark']}")
        self.compare(data, "--strict", status=1)
        self.assertIn("ended early", self.compare({**data, "complete": False}, status=1))

    def test_it_says_where_the_machines_differ(self):
        text = self.portolan("compare", CPU, GPU, status=None).stdout
        self.assertRegex(text, r"back end +OpenMP  ->  Cuda")
        self.assertRegex(text, r"GPU +\(none\)  ->  NVIDIA")
        self.assertNotRegex(text, r"\n  date ")

    def test_nothing_in_common_is_no_pass(self):
        self.compare({**load(GPU), "results": []}, status=2)
        self.portolan("compare", GPU, status=2)

    def test_a_file_cannot_drive_the_terminal(self):
        text = self.compare(made_hostile(load(GPU)), status=1)
        self.assertIn(HOSTILE[:20], text)
        self.assertNotIn("\x1b", text)


if __name__ == "__main__":
    unittest.main()
