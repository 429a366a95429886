"""Where ranks and threads land, under the launcher's own defaults."""

import os
import subprocess
import unittest

from programs import BACKEND, PORTOLAN, TWO_HOSTS, ProgramTest, main, mpiexec

TRIAD = [PORTOLAN, "run", "memory/triad", "--quick", "-o", "r.json"]
DEFAULTS = {"OMPI_MCA_hwloc_base_binding_policy": None, "OMP_NUM_THREADS": None}
CPUS = sorted(os.sched_getaffinity(0))


def cpus_of(binding):
    runs = ([int(end) for end in run.split("-")] for run in binding["cpus"].split(","))
    return {cpu for ends in runs for cpu in range(ends[0], ends[-1] + 1)}


@unittest.skipIf(BACKEND == "CUDA" or len(CPUS) < 2, "needs a CPU build and two CPUs")
class Launch(ProgramTest):
    def bindings(self, *launcher, **variables):
        self.stderr = self.call(*launcher, *TRIAD, **{**DEFAULTS, **variables}).stderr
        return self.load("r.json")["machine"]["bindings"]

    def test_one_rank_is_not_squeezed_by_the_launchers_default(self):
        (alone,) = self.bindings()
        for variables in ({}, {"OMP_PROC_BIND": "spread", "OMP_PLACES": "threads"}):
            (launched,) = self.bindings(*mpiexec(1), **variables)
            self.assertEqual((launched["cpus"], launched["threads"]), (alone["cpus"], alone["threads"]))

    def test_ranks_get_disjoint_cores_and_give_one_figure_for_the_node(self):
        for variables in ({}, {"OMPI_MCA_hwloc_base_binding_policy": "none", "OMP_PROC_BIND": "true"}):
            first, second = self.bindings(*mpiexec(2), **variables)
            self.assertFalse(cpus_of(first) & cpus_of(second))
            (result,) = self.load("r.json")["results"]
            moved = result["metrics"]["bandwidth"]["value"] * result["seconds"]["median"] * 1e9
            self.assertAlmostEqual(moved / result["params"]["bytes"], 3, 3)

    @unittest.skipIf(BACKEND != "OpenMP", "needs threads")
    def test_a_mask_is_kept_and_crowding_it_is_reported(self):
        (binding,) = self.bindings("taskset", "-c", str(CPUS[-1]), OMP_NUM_THREADS="3")
        self.assertEqual((cpus_of(binding), binding["threads"]), ({CPUS[-1]}, 3))
        self.assertIn("take turns", self.stderr)

    def test_ranks_that_take_turns_do_not_add_up_to_more_than_the_core_can_do(self):
        crowd = ["taskset", "-c", str(CPUS[0]), *mpiexec(8)]
        self.call(*crowd, PORTOLAN, "run", "compute/peak", "--quick", "-o", "r.json")
        self.assertEqual(self.load("r.json")["results"][0]["status"], "passed")

    def test_every_node_gives_a_result(self):
        if subprocess.run([TWO_HOSTS, "1", "1", "true"], capture_output=True).returncode != 0:
            self.skipTest("cannot make two nodes here")
        self.call(TWO_HOSTS, "2", "1", *TRIAD)
        results = self.load("r.json")["results"]
        self.assertEqual([result["ranks"] for result in results], [2, 1])
        self.assertEqual(len({result["node"] for result in results}), 2)


main()
