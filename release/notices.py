"""Writes the licence notices of all that is linked into one platform's binary.

    notices.py TARGET FILE

Run it where that binary is built. The texts are read from the crates' own sources, the Rust
toolchain and the system's C library, so none is kept in this repository. It fails where it finds
no text for a crate.
"""

import html
import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
RULE = "=" * 80

# Such as LICENSE, LICENCE-MIT, MIT-LICENSE, COPYING and NOTICE.md.
NOTICE_NAME = re.compile(r"(\w+-)?(licen[cs]e|copying|copyright|notice)([-_].*|\.md|\.txt)?", re.I)

# By the end of a target's name. Windows and macOS bring a C library of their own.
C_LIBRARIES = {
    "-musl": ("musl, https://musl.libc.org", ["/usr/share/doc/musl/copyright"]),
    "-gnu": (
        "The GNU C Library, https://sourceware.org/glibc\n"
        "To link debrief with another version of it, build debrief from its source.",
        ["/usr/share/doc/libc6/copyright", "/usr/share/common-licenses/LGPL-2.1"],
    ),
}


@dataclass(frozen=True)
class Crate:
    name: str
    version: str
    license: str
    authors: list[str]
    folder: Path

    @property
    def title(self) -> str:
        return f"{self.name} {self.version} ({self.license})"


def output_of(*command: str) -> str:
    return subprocess.check_output(command, cwd=PROJECT, encoding="utf-8")


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace").strip()


def linked_crates(target: str) -> list[Crate]:
    """`cargo metadata` alone would count the tests' crates and features too."""
    tree = output_of(
        *("cargo", "tree", "--locked", "--target", target),
        *("--edges", "normal,no-proc-macro", "--prefix", "none"),
    )
    linked = set(re.findall(r"^(\S+) v(\S+)", tree, re.M))
    metadata = output_of(
        *("cargo", "metadata", "--locked", "--format-version", "1", "--filter-platform", target)
    )
    return [
        Crate(
            package["name"],
            package["version"],
            package["license"] or "see its text",
            package["authors"],
            Path(package["manifest_path"]).parent,
        )
        for package in json.loads(metadata)["packages"]
        # debrief itself has no source.
        if package["source"] and (package["name"], package["version"]) in linked
    ]


def notices_of(crate: Crate, rust_docs: Path) -> Iterator[tuple[str, str]]:
    """Each text with its heading. Subfolders have those of code that the crate took from others."""
    files = [
        path
        for path in sorted(crate.folder.rglob("*"))
        if NOTICE_NAME.fullmatch(path.name) and path.suffix != ".rs" and path.is_file()
    ]
    for path in files:
        yield f"{crate.title}: {path.relative_to(crate.folder).as_posix()}", read(path)
    if files:
        return

    # A few crates name their licence and ship no text. The toolchain has the usual ones.
    ids = [word for word in re.split(r"[ ()/]+", crate.license) if word not in ("", "AND", "OR")]
    texts = [rust_docs / "licenses" / f"{spdx_id}.txt" for spdx_id in ids]
    if not all(path.is_file() for path in texts):
        sys.exit(f"{crate.title} has no licence file in {crate.folder}, and no usual licence.")
    authors = ", ".join(crate.authors) or "its authors"
    for path in texts:
        yield f"{crate.title}: copyright {authors}", read(path)


def standard_library(rust_docs: Path) -> str:
    """The toolchain has its notices only as a web page."""
    body = read(rust_docs / "COPYRIGHT-library.html").partition("<body>")[2]
    text = html.unescape(re.sub(r"<[^>]*>", "", body))
    return re.sub(r"\n\s*\n", "\n\n", text).strip()


def main(target: str, destination: Path) -> None:
    rust_docs = Path(output_of("rustc", "--print", "sysroot").strip()) / "share/doc/rust"

    # Many crates ship the very same text, which is then written once.
    headings_by_text: defaultdict[str, list[str]] = defaultdict(list)
    for crate in linked_crates(target):
        for heading, text in notices_of(crate, rust_docs):
            headings_by_text[text].append(heading)
    headings_by_text[standard_library(rust_docs)].append("The Rust standard library")
    for ending, (heading, paths) in C_LIBRARIES.items():
        if "-linux-" in target and target.endswith(ending):
            headings_by_text["\n\n".join(read(Path(path)) for path in paths)].append(heading)

    sections = [f"debrief for {target} includes the following software, under these licences."]
    for text, headings in headings_by_text.items():
        sections.append("\n".join([RULE, *headings, RULE, "", text]))
    destination.write_text("\n\n".join(sections) + "\n", encoding="utf-8")


if __name__ == "__main__":
    match sys.argv[1:]:
        case [target, destination]:
            main(target, Path(destination))
        case _:
            sys.exit(__doc__)
