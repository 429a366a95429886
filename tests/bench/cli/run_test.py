import os
import pty
import signal
import subprocess
import time
import unittest

from programs import FAULTY, PORTOLAN, ProgramTest, main, mpiexec


class Run(ProgramTest):
    def statuses(self):
        return [result["status"] for result in self.load("r.json")["results"]]

    def test_list_gives_a_line_for_each_benchmark_with_its_name_first(self):
        lines = self.call(PORTOLAN, "list", "memory/*").stdout.splitlines()
        self.assertEqual([line.split()[0].split("/")[1] for line in lines],
                         "copy scale add triad dot read latency transfer".split())

    def test_every_command_has_help_with_examples(self):
        for command in "survey list run collective compare report export".split():
            self.assertIn(f"portolan {command}", self.call(PORTOLAN, command, "--help").stdout.split("Examples")[1])
        self.assertRegex(self.call(PORTOLAN, "--version").stdout, r"portolan \d+\.\d+\.\d+")

    def test_a_result_holds_its_samples_its_rate_and_the_machine(self):
        self.call(PORTOLAN, "run", "memory/triad", "-a", "bytes=64K", "--quick", "-o", "r.json")
        file = self.load("r.json")
        (result,) = file["results"]
        seconds = result["seconds"]
        self.assertEqual((result["params"]["bytes"], result["status"]), (65536, "passed"))
        self.assertLessEqual(seconds["ci95"][0], seconds["median"])
        self.assertAlmostEqual(min(result["samples"]) / seconds["min"], 1, 4)
        self.assertAlmostEqual(result["metrics"]["bandwidth"]["value"] * seconds["median"] * 1e9 / 65536, 3, 3)
        self.assertLessEqual({"compiler", "flags", "kokkos", "mpi"}, set(file["machine"]["software"]))
        self.assertEqual(file["command"], "portolan run memory/triad -a bytes=64K --quick -o r.json")

    def test_bad_input_is_refused_before_anything_is_measured(self):
        self.refuses("did you mean 'memory/triad'", PORTOLAN, "run", "memory/traid")
        self.refuses("axis bytes", PORTOLAN, "run", "memory/triad", "-a", "bytes=-1")
        self.refuses("cannot write no/r.json", PORTOLAN, "run", "memory/triad", "-o", "no/r.json")
        for option in ("--seconds", "--watchdog"):
            for value in ("0", "-1", "nan", "1e999", "x", ""):
                self.refuses(option, PORTOLAN, "run", "memory/triad", option, value)
        self.refuses("no command", PORTOLAN)
        self.refuses("Project a stencil", PORTOLAN, "predict")
        self.refuses("did you mean 'survey'", PORTOLAN, "survy")
        self.refuses("did you mean '--quick'", PORTOLAN, "run", "memory", "--quik")
        self.refuses("axis bytes", *mpiexec(3), PORTOLAN, "run", "memory/triad", "-a", "bytes=x")
        self.refuses("cannot write", *mpiexec(3), PORTOLAN, "run", "memory/triad", "-o", "no/r.json")

    def test_a_size_beyond_memory_is_skipped_with_the_limit(self):
        self.assertRegex(self.call(PORTOLAN, "run", "memory/triad", "-a", "bytes=100T").stdout,
                         "skipped: needs 300 TiB of .* memory, and .* is free")

    def test_a_failed_check_shows_no_rate_and_exits_1(self):
        done = self.call(*mpiexec(2), FAULTY, "r.json", "test/wrong", "test/all_throw", status=1)
        self.assertEqual(self.statuses(), ["passed", "failed", "failed"])
        self.assertEqual(self.load("r.json")["results"][1]["metrics"], {})
        self.assertEqual(done.stdout.count("GB/s"), 1)
        self.assertIn("failed: no widget", done.stdout)

    def test_a_killed_rank_ends_the_job_and_keeps_earlier_results(self):
        done = self.call(*mpiexec(2), FAULTY, "r.json", "test/killed", status=None)
        self.assertNotEqual(done.returncode, 0)
        self.assertEqual((self.statuses(), self.load("r.json")["complete"]), (["passed"], False))

    def test_a_point_that_ends_the_job_is_saved_once_and_a_resumed_run_passes_it(self):
        for name, cause in (("test/one_throws", "on rank 2: no widget"), ("test/all_crash", "crashed on rank"),
                            ("test/one_crashes", "crashed on rank 2")):
            words = [*mpiexec(3), FAULTY, "r.json", name, "test/last"]
            done = self.call(*words, status=None)
            self.assertNotEqual(done.returncode, 0)
            self.assertIn(f"error: {name} {cause}", done.stderr)
            self.assertEqual((self.statuses(), self.load("r.json")["complete"]), (["passed", "failed"], False))
            self.assertIn(cause, self.load("r.json")["results"][1]["reason"])
            self.call(*words, status=1, RESUME="1")
            self.assertEqual(self.statuses(), ["passed", "failed", "passed"])
            self.assertTrue(self.load("r.json")["complete"])

    @unittest.skipUnless("address" in os.environ["SANITIZE"], "needs the address sanitizer")
    def test_the_leak_check_sees_our_leaks_and_not_those_of_mpi(self):
        self.call(*mpiexec(2), FAULTY, "r.json")
        done = self.call(*mpiexec(2), FAULTY, "r.json", "test/leaks", status=None)
        self.assertNotEqual(done.returncode, 0)
        self.assertRegex(done.stderr, r"(?s)detected memory leaks.*faulty\.cpp")

    def test_output_that_is_lost_is_an_error(self):
        for command in ("list", "schedule broadcast", "run runtime/launch --quick"):
            self.refuses("cannot write to stdout", "sh", "-c", f'exec "$0" {command} >/dev/full', PORTOLAN)

    def test_an_interrupted_run_resumes_where_it_stopped(self):
        words = [PORTOLAN, "run", "memory/read", "-a", "bytes=1K:8M", "--seconds", "0.03", "-o", "r.json"]
        for number in (signal.SIGINT, signal.SIGTERM):
            (self.folder / "r.json").unlink(missing_ok=True)
            with subprocess.Popen(words, cwd=self.folder, stdout=subprocess.DEVNULL,
                                  preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as run:
                while run.poll() is None and not any('"passed"' in f.read_text() for f in self.folder.glob("r.json")):
                    time.sleep(0.002)
                run.send_signal(number)
            partial = self.load("r.json")
            self.assertFalse(partial["complete"])
        self.call(*words, "--resume")
        whole = self.load("r.json")
        self.assertTrue(whole["complete"])
        self.assertEqual([r["params"]["bytes"] for r in whole["results"]], [1024 << i for i in range(14)])
        self.assertEqual(whole["results"][0], partial["results"][0])

    def test_progress_shows_on_a_terminal_only(self):
        words = [PORTOLAN, "run", "runtime/launch", "--quick"]
        self.assertNotIn("[1/1]", self.call(*words).stderr)
        screen, terminal = pty.openpty()
        subprocess.run(words, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
        os.close(terminal)
        self.assertIn(b"[1/1] runtime/launch", os.read(screen, 4096))


main()
