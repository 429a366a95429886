"""Runs that hang or crash inside a measurement, and the choice of start."""

import signal
import subprocess
import time

from programs import PORTOLAN, ProgramTest, main, mpiexec


class Watchdog(ProgramTest):
    def test_a_hang_is_named_and_saved_and_a_resumed_run_passes_it(self):
        # A target that posts after 10 s looks to the watchdog like one that never does.
        run = [*mpiexec(2), PORTOLAN, "run", "rma/Win_start_delayed_post", "--quick", "-o", "r.json",
               "-a", "delay=1,10000000,2", "--watchdog", "2"]
        done = self.call(*run, status=1)
        self.assertRegex(done.stderr, r"error: rma/Win_start_delayed_post .*delay=10000000.* hung")
        saved = self.load("r.json")
        self.assertFalse(saved["complete"])
        self.assertEqual([r["status"] for r in saved["results"]], ["passed", "failed"])

        self.call(*run, "--resume", status=1)
        saved = self.load("r.json")
        self.assertTrue(saved["complete"])
        self.assertEqual([r["status"] for r in saved["results"]], ["passed", "failed", "passed"])

    def test_a_crash_is_named(self):
        run = [PORTOLAN, "run", "rma/Win_fence_close_delayed", "--quick", "-o", "r.json",
               "-a", "delay=1,10000000"]
        with subprocess.Popen(run, cwd=self.folder, text=True, stderr=subprocess.PIPE) as process:
            output = self.folder / "r.json"
            while process.poll() is None and not (output.exists() and "passed" in output.read_text()):
                time.sleep(0.05)
            time.sleep(0.5)
            process.send_signal(signal.SIGSEGV)
            self.assertRegex(process.stderr.read(), r"delay=10000000.* crashed on rank 0")
        self.assertNotEqual(process.returncode, 0)

    def test_the_result_records_the_start_and_crowded_ranks_use_a_barrier(self):
        run = [PORTOLAN, "run", "rma/Put_fence", "--quick", "-o", "r.json"]
        for launch, option in ((mpiexec(2), "barrier"), (["taskset", "-c", "0", *mpiexec(2)], "auto")):
            self.call(*launch, *run, "--start", option)
            self.assertEqual(self.load("r.json")["results"][0]["details"]["start"], "barrier")
        self.call(*mpiexec(2), *run, "--start", "clock")
        details = self.load("r.json")["results"][0]["details"]
        # On a machine with other work the clock is given up, after many late samples.
        self.assertTrue(details["start"] == "clock" or details["late_samples"] >= 24, details)

    def test_bad_hints_are_refused(self):
        self.refuses("KEY=VALUE", PORTOLAN, "run", "rma/Put", "-a", "hints=no_locks")


if __name__ == "__main__":
    main()
