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

    def test_a_folder_that_cannot_be_made_is_refused(self):
        (self.folder / "file").touch()
        self.refuses("cannot make the folder", *SURVEY, "-o", "file/inside")


main()
