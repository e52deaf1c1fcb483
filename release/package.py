"""Packs the binaries of a release for every way of installing, and compiles nothing.

    package.py REPOSITORY-URL BINARIES DIST

BINARIES holds `debrief-TARGET` and `notices-TARGET.txt` for each platform. DIST gets `assets/`,
the release's files; `release.json`, from which the native action learns their sums; and `image/`,
the files for each architecture of the image. Needs `wheel` and `npm`.
"""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
LICENSE = HERE.parent / "LICENSE"
NOTICES = "THIRD-PARTY-NOTICES.txt"
CRATE = tomllib.loads((HERE.parent / "Cargo.toml").read_text())["package"]
NAME: str = CRATE["name"]
VERSION: str = CRATE["version"]
EXECUTABLE = 0o755


@dataclass(frozen=True)
class Platform:
    """One system, as Rust, Node and Python name it."""

    target: str
    node: str
    wheel_tags: tuple[str, ...]
    suffix: str = ""

    @property
    def asset(self) -> str:
        return f"debrief-{self.target}{self.suffix}"

    @property
    def npm_package(self) -> str:
        return f"{NAME}-{self.node}"


def any_linux(arch: str) -> tuple[str, ...]:
    """A static binary suits every C library."""
    return (f"manylinux_2_17_{arch}", f"manylinux2014_{arch}", f"musllinux_1_1_{arch}")


PLATFORMS = (
    Platform("x86_64-unknown-linux-musl", "linux-x64", any_linux("x86_64")),
    Platform("aarch64-unknown-linux-musl", "linux-arm64", any_linux("aarch64")),
    Platform("x86_64-apple-darwin", "darwin-x64", ("macosx_10_12_x86_64",)),
    Platform("aarch64-apple-darwin", "darwin-arm64", ("macosx_11_0_arm64",)),
    Platform("x86_64-pc-windows-msvc", "win32-x64", ("win_amd64",), ".exe"),
)

# glibc is faster than musl. Linked statically it is safe only in the image, since elsewhere it
# would load the name service modules of the host's own glibc.
IMAGE_TARGETS = {"amd64": "x86_64-unknown-linux-gnu", "arm64": "aarch64-unknown-linux-gnu"}


def notices_name(target: str) -> str:
    return f"notices-{target}.txt"


def add_licenses(notices: Path, folder: Path) -> None:
    """What must go wherever a binary does."""
    shutil.copy(LICENSE, folder)
    shutil.copy(notices, folder / NOTICES)


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, indent=2) + "\n")


def sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def install(binary: Path, destination: Path) -> None:
    """Workflow artifacts do not keep a file's mode."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(binary, destination)
    destination.chmod(EXECUTABLE)


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


@dataclass(frozen=True)
class Packer:
    repository: str
    assets: Path
    scratch: Path

    @property
    def readme(self) -> str:
        return f"{CRATE['description']}.\n\n[The manual]({self.repository}/tree/v{VERSION})\n"

    def new_folder(self, name: str) -> Path:
        folder = self.scratch / name
        folder.mkdir(parents=True)
        return folder

    def add_binary(self, platform: Platform, folder: Path) -> None:
        shutil.copy(self.assets / platform.asset, folder / f"debrief{platform.suffix}")

    def notices(self, platform: Platform) -> Path:
        return self.assets / notices_name(platform.target)

    def archive(self, platform: Platform) -> None:
        """Named and laid out as cargo-binstall expects by default."""
        folder = self.new_folder(f"{NAME}-{platform.target}-v{VERSION}")
        self.add_binary(platform, folder)
        add_licenses(self.notices(platform), folder)
        with tarfile.open(self.assets / f"{folder.name}.tgz", "w:gz") as archive:
            archive.add(folder, folder.name)

    def wheel(self, platform: Platform) -> None:
        """maturin would compile a binary of its own; `wheel pack` takes the one that was tried."""
        root = self.new_folder(f"wheel-{platform.target}")
        stem = f"{root.name}/{NAME.replace('-', '_')}-{VERSION}"
        self.add_binary(platform, self.new_folder(f"{stem}.data/scripts"))
        shutil.copy(HERE / "pypi/ci_debrief.py", root)
        add_licenses(self.notices(platform), self.new_folder(f"{stem}.dist-info/licenses"))

        info = self.scratch / f"{stem}.dist-info"
        tags = "".join(f"Tag: py3-none-{tag}\n" for tag in platform.wheel_tags)
        (info / "WHEEL").write_text(
            f"Wheel-Version: 1.0\nGenerator: {NAME}\nRoot-Is-Purelib: false\n{tags}"
        )
        (info / "entry_points.txt").write_text(f"[console_scripts]\n{NAME} = ci_debrief:main\n")
        (info / "METADATA").write_text(
            "Metadata-Version: 2.4\n"
            f"Name: {NAME}\n"
            f"Version: {VERSION}\n"
            f"Summary: {CRATE['description']}\n"
            f"License-Expression: {CRATE['license']}\n"
            f"License-File: {LICENSE.name}\n"
            f"License-File: {NOTICES}\n"
            f"Project-URL: Repository, {self.repository}\n"
            "Requires-Python: >=3.8\n"
            "Description-Content-Type: text/markdown\n"
            f"\n{self.readme}"
        )
        run("wheel", "pack", root, "--dest-dir", self.assets)

    def npm_pack(self, folder: Path, fields: dict[str, object]) -> None:
        manifest = {
            "name": folder.name,
            "version": VERSION,
            "description": CRATE["description"],
            "license": CRATE["license"],
            # Trusted publishing compares this with the repository that publishes.
            "repository": {"type": "git", "url": f"git+{self.repository}.git"},
        }
        write_json(folder / "package.json", manifest | fields)
        (folder / "README.md").write_text(self.readme)
        run("npm", "pack", "--loglevel=warn", folder, "--pack-destination", folder)
        (tarball,) = folder.glob("*.tgz")
        shutil.move(tarball, self.assets / f"npm-{tarball.name}")

    def npm_binary(self, platform: Platform) -> None:
        folder = self.new_folder(platform.npm_package)
        self.add_binary(platform, folder)
        add_licenses(self.notices(platform), folder)
        system, cpu = platform.node.split("-")
        # Yarn would otherwise keep the binary inside a zip file, where it cannot be run.
        self.npm_pack(folder, {"os": [system], "cpu": [cpu], "preferUnplugged": True})

    def npm_command(self) -> None:
        folder = self.new_folder(NAME)
        shutil.copy(HERE / "npm/debrief.mjs", folder)
        shutil.copy(LICENSE, folder)
        fields: dict[str, object] = {
            "bin": {"debrief": "debrief.mjs"},
            "engines": {"node": ">=18"},
            "optionalDependencies": {platform.npm_package: VERSION for platform in PLATFORMS},
        }
        self.npm_pack(folder, fields)

    def for_native_action(self) -> dict[str, object]:
        binaries = {
            platform.node: {
                "url": f"{self.repository}/releases/download/v{VERSION}/{platform.asset}",
                "sha256": sha256(self.assets / platform.asset),
            }
            for platform in PLATFORMS
        }
        # Windows on Arm runs x64 programs.
        binaries["win32-arm64"] = binaries["win32-x64"]
        return {"version": VERSION, "binaries": binaries}


def main(repository: str, binaries: Path, dist: Path) -> None:
    dist.mkdir()
    for arch, target in IMAGE_TARGETS.items():
        install(binaries / f"debrief-{target}", dist / "image" / arch / "debrief")
        add_licenses(binaries / notices_name(target), dist / "image" / arch)

    assets = dist / "assets"
    with tempfile.TemporaryDirectory() as scratch:
        packer = Packer(repository, assets, Path(scratch))
        for platform in PLATFORMS:
            install(binaries / platform.asset, assets / platform.asset)
            shutil.copy(binaries / notices_name(platform.target), assets)
            packer.archive(platform)
            packer.wheel(platform)
            packer.npm_binary(platform)
        packer.npm_command()
        write_json(dist / "release.json", packer.for_native_action())
    sums = "".join(f"{sha256(path)}  {path.name}\n" for path in sorted(assets.iterdir()))
    (assets / "SHA256SUMS").write_text(sums)


if __name__ == "__main__":
    match sys.argv[1:]:
        case [repository, binaries, dist]:
            main(repository, Path(binaries), Path(dist))
        case _:
            sys.exit(__doc__)
