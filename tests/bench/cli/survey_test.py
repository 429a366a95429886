import os
import signal
import subprocess
import time

from programs import PORTOLAN, ProgramTest, main, mpiexec

SURVEY = [PORTOLAN, "survey", "--quick"]


class Survey(ProgramTest):
    def test_it_starts_its_own_ranks_and_charts_every_family(self):
        done = self.call(*SURVEY, OMP_NUM_THREADS="2")
        (folder,) = self.folder.iterdir()
        file = self.load(folder / "results.json")
        passed = {r["benchmark"].split("/")[0] for r in file["results"] if r["status"] == "passed"}
        self.assertLessEqual(set("memory compute runtime p2p halo collective rma".split()), passed)
        self.assertEqual((file["complete"], file["command"]), (True, "portolan survey --quick"))
        self.assertEqual({binding["ranks"] for binding in file["machine"]["bindings"]}, {1, 2})
        self.assertIn(" 0 failed", done.stdout)
        self.assertTrue((folder / "report.html").exists())

    def test_under_a_launcher_it_uses_those_ranks_and_never_overwrites_unasked(self):
        words = [*mpiexec(2), *SURVEY, "--node-only", "-o", "a b/c"]
        self.assertEqual(self.call(*words).stdout.count("Checks:"), 1)
        first = self.load("a b/c/results.json")
        self.assertEqual([binding["ranks"] for binding in first["machine"]["bindings"]], [2, 2])
        self.refuses("earlier survey", *words)
        self.refuses("earlier survey", *SURVEY, "-o", "a b/c")
        self.call(*words, "--resume")
        self.assertEqual(self.load("a b/c/results.json")["results"], first["results"])

    def test_ctrl_c_ends_its_ranks_and_leaves_no_shared_memory_and_it_resumes(self):
        shared = self.folder / "shm"
        shared.mkdir()
        words = [*SURVEY, "-o", "s"]
        variables = {"OMP_NUM_THREADS": "2", "OMPI_MCA_btl_vader_backing_directory": str(shared)}
        results = self.folder / "s/results.json"
        with subprocess.Popen(words, cwd=self.folder, env={**os.environ, **variables},
                              start_new_session=True, stdout=subprocess.DEVNULL,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as survey:
            while survey.poll() is None and not (results.exists() and '"ranks":2,' in results.read_text()):
                time.sleep(0.01)
            os.killpg(survey.pid, signal.SIGINT)
        self.assertEqual(survey.returncode, -signal.SIGINT)
        self.assertEqual(list(shared.iterdir()), [])
        measured = self.load(results)["results"]
        self.call(*words, "--resume", **variables)
        self.assertTrue(self.load(results)["complete"])
        self.assertEqual(self.load(results)["results"][:len(measured)], measured)

    def test_a_folder_that_cannot_be_made_is_refused(self):
        (self.folder / "file").touch()
        self.refuses("cannot make the folder", *SURVEY, "-o", "file/inside")


main()
