"""How a release is fetched from each registry, and what its tests need."""

import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from abc import ABC, abstractmethod
from pathlib import Path

NEXTEST_CONFIG = '[profile.default]\nfail-fast = false\njunit.path = "junit.xml"\n'


class Registry(ABC):
    @abstractmethod
    def download(self, name: str, version: str, scratch: Path) -> Path:
        """Returns the folder of the release's files."""

    @abstractmethod
    def install(self, checkout: Path, needs: list[str]) -> None:
        """What the tests need goes beside the checkout."""

    def fetch(self, name: str, version: str, folder: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            shutil.copytree(self.download(name, version, Path(scratch)), folder)


class PyPI(Registry):
    def download(self, name: str, version: str, scratch: Path) -> Path:
        download = ["pip", "download", "--no-deps", f"--no-binary={name}", f"{name}=={version}"]
        _call([sys.executable, "-m", *download], scratch)
        return _unpack(scratch)

    def install(self, checkout: Path, needs: list[str]) -> None:
        _call([sys.executable, "-m", "venv", "venv"], checkout.parent)
        _call(["venv/bin/pip", "install", "pytest==8.*", *needs], checkout.parent)


class Npm(Registry):
    def download(self, name: str, version: str, scratch: Path) -> Path:
        _call(["npm", "pack", "--ignore-scripts", f"{name}@{version}"], scratch)
        return _unpack(scratch)

    def install(self, checkout: Path, needs: list[str]) -> None:
        manifest = json.loads((checkout / "package.json").read_text())
        own = [f"{name}@{wanted}" for name, wanted in manifest.get("dependencies", {}).items()]
        _call(["npm", "install", "--ignore-scripts", "--prefix=.", *own, *needs], checkout.parent)


class Crates(Registry):
    def download(self, name: str, version: str, scratch: Path) -> Path:
        _call(["cargo", "init", "--name=fetch", "--vcs=none"], scratch)
        _call(["cargo", "add", f"{name}@={version}"], scratch)
        _call(["cargo", "vendor", "--versioned-dirs"], scratch)
        return scratch / "vendor" / f"{name}-{version}"

    def install(self, checkout: Path, needs: list[str]) -> None:
        (checkout.parent / "nextest.toml").write_text(NEXTEST_CONFIG)
        (checkout / "Cargo.lock").unlink(missing_ok=True)
        _call(["cargo", "fetch"], checkout)


def _unpack(scratch: Path) -> Path:
    with tarfile.open(next(scratch.glob("*gz"))) as archive:
        archive.extractall(scratch / "unpacked", filter="data")
    return next((scratch / "unpacked").iterdir())


def _call(command: list[str], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{' '.join(command)} in {folder}: {done.stderr}")
