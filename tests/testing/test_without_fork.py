"""The harness as on Windows: no fork, no alarm and no process groups."""

import json
import os
import subprocess
import sys

TAKEN_AWAY = """
import os, signal
for module, names in (os, "fork setpgid"), (signal, "alarm setitimer SIGALRM SIGPIPE"):
    for name in names.split():
        vars(module).pop(name, None)
"""
SCRIPT = """
import contextlib, json, os, sys, threading, time
import numpy as np
import anova_verify as av
from anova_verify.testing import examine

family, generator, lock = av.Family(2, degree=1), np.random.default_rng(), threading.Lock()

def sleeps(oracle, family):
    time.sleep(600)

def unlucky(oracle, family):
    print("kept out of the JSON")
    return [] if generator.random() < 0.8 else [()]

with contextlib.redirect_stdout(sys.stderr):
    lots = examine(unlucky, family, target="0", samples=200).failure
hung = examine(sleeps, family, target="0", timeout=1).failure
died = examine(lambda *_: os._exit(7), family, target="0").failure
try:
    examine(lambda *_: lock, family)
except av.InputError as error:
    print(json.dumps([lots.reason, hung.kind, hung.traceback, died.reason, str(error)]))
"""


def test_faults_are_found_in_a_new_interpreter(tmp_path):
    """The script has no `__main__` guard, and its learners can only be sent by value."""
    (tmp_path / "sitecustomize.py").write_text(TAKEN_AWAY)
    (tmp_path / "script.py").write_text(SCRIPT)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    output = subprocess.check_output([sys.executable, tmp_path / "script.py"], env=environment)
    lots, kind, stack, death, refusal = json.loads(output)
    assert lots == "the learner returned a wrong polynomial"  # And so again with the same seed.
    assert kind == "hung" and stack.startswith("Timeout") and "in sleeps" in stack
    assert "run_trial" not in stack and death.endswith("exit code 7")
    assert "cannot pickle" in refusal and "isolate=False" in refusal
