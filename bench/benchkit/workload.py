"""A generated workload on disk: where its parts are and what they hold."""

import json
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeAlias

Expect: TypeAlias = dict[str, Any]
"""Totals by name, such as `passed`, `lines` and `packages`."""


class Format(StrEnum):
    JUNIT = "junit"
    TRX = "trx"
    LCOV = "lcov"
    COBERTURA = "cobertura"
    JACOCO = "jacoco"
    CLOVER = "clover"
    GOCOVER = "gocover"
    CYCLONEDX = "cyclonedx"
    SPDX = "spdx"
    OTHER = "other"


@dataclass(frozen=True)
class Report:
    format: Format
    path: str
    size: int


@dataclass(frozen=True)
class Workload:
    """Only `workspace` is the job's folder; everything that describes it lies beside it."""

    folder: Path

    @classmethod
    def under(cls, bench_dir: Path, name: str) -> "Workload":
        return cls(bench_dir.resolve() / "workloads" / name)

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def workspace(self) -> Path:
        return self.folder / "workspace"

    @property
    def diff(self) -> Path:
        return self.folder / "change.diff"

    def truth(self) -> Expect:
        truth: Expect = self._read("truth.json")
        return truth

    def reports(self) -> list[Report]:
        return [
            Report(Format(entry["format"]), entry["path"], entry["size"])
            for entry in self._read("manifest.json")["reports"]
        ]

    def was_made_from(self, recipe: str) -> bool:
        try:
            return bool(self._read("manifest.json")["recipe"] == recipe)
        except FileNotFoundError:
            return False

    def describe(self, recipe: str, reports: list[Report], truth: Expect) -> None:
        # The manifest goes last, so that an interrupted generation is never taken as complete.
        self._write("truth.json", truth)
        self._write("manifest.json", {"recipe": recipe, "reports": [asdict(r) for r in reports]})

    def _read(self, name: str) -> Any:
        return json.loads((self.folder / name).read_text())

    def _write(self, name: str, document: object) -> None:
        (self.folder / name).write_text(json.dumps(document, indent=2) + "\n")
