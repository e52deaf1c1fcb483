"""The workloads by name, and their generation on disk."""

import gc
import hashlib
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from random import Random

from ..workload import Workload
from . import scenarios
from .extras import EXTRAS
from .growth import GROWTH
from .job import Job
from .monorepo import monorepo

SCENARIOS: dict[str, Callable[[Job], None]] = {
    "small": scenarios.small,
    "junit-big": scenarios.junit_big,
    "junit-many": scenarios.junit_many,
    "trx-big": scenarios.trx_big,
    "lcov-big": scenarios.lcov_big,
    "lcov-shards": scenarios.lcov_shards,
    "cobertura-big": scenarios.cobertura_big,
    "jacoco-big": scenarios.jacoco_big,
    "clover-big": scenarios.clover_big,
    "gocover-big": scenarios.gocover_big,
    "cyclonedx-big": scenarios.cyclonedx_big,
    "spdx-big": scenarios.spdx_big,
    "monorepo": monorepo,
}
_BY_NAME = SCENARIOS | EXTRAS | {name: growth.scenario for name, growth in GROWTH.items()}


def recipe(seed: int, scale: float) -> str:
    """Everything that decides a workload's bytes, this generator's code included."""
    code = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return f"seed={seed} scale={scale} generator={hashlib.sha256(code).hexdigest()[:12]}"


def ensure_generated(workload: Workload, seed: int, scale: float) -> None:
    if not workload.was_made_from(recipe(seed, scale)):
        print(f"{workload.name}: generating", file=sys.stderr)
        generate(workload, seed, scale)


def generate(workload: Workload, seed: int, scale: float) -> None:
    if workload.folder.exists():
        shutil.rmtree(workload.folder)
    job = Job(workload.workspace, Random(f"{workload.name}/{seed}"), scale)
    # The models are millions of objects with no cycles: collecting them only costs time.
    gc.disable()
    try:
        _BY_NAME[workload.name](job)
    finally:
        gc.enable()
    workload.diff.write_text(_diff(job.truth.sampled_files()))
    workload.describe(recipe(seed, scale), job.reports, job.truth.expect())


def _diff(changed_lines: dict[str, int]) -> str:
    return "".join(
        f"diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n"
        f"@@ -{line} +{line} @@\n-before\n+after\n"
        for path, line in changed_lines.items()
    )
