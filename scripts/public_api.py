"""Compares the public items of the `foregone` crate with their listing. `--write` rewrites that."""

import difflib
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

from bs4 import BeautifulSoup

ROOT = Path(__file__).parents[1]
LISTING = ROOT / "crates/foregone/public-api.txt"


def texts(page: BeautifulSoup, selector: str) -> list[str]:
    found = (" ".join(tag.get_text().split()) for tag in page.select(selector))
    return [it.replace("( ", "(").replace(", )", ")").replace(" )", ")") for it in found]


def items(path: Path) -> list[str]:
    """The declaration, the methods, and the traits that it has."""
    page = BeautifulSoup(path.read_text("utf-8"), "html.parser")
    for aside in page.select(".item-decl summary, .tooltip"):
        aside.decompose()
    for clause in page.select("div.where"):
        clause.insert_before(" ")
    automatic = texts(page, "#synthetic-implementations-list h3.code-header")
    found = [
        *texts(page, ".item-decl"),
        *sorted(texts(page, ":is(#implementations-list, .methods) h4.code-header")),
        *sorted(texts(page, "#trait-implementations-list h3.code-header")),
        *(it for it in automatic if it.split()[1].lstrip("!") in ("Send", "Sync")),
    ]
    # Nobody can name these traits.
    return [it for it in found if not re.match("impl.* (StructuralPartialEq|Sealed) for ", it)]


def with_self(item: str, name: str) -> str:
    """Rustdoc spells out `Self` for a type from another crate, which is no change of interface."""
    return re.sub(rf"\b{name}\b", "Self", item) if item.startswith("pub fn") else item


def listing() -> list[str]:
    metadata = ["cargo", "metadata", "--no-deps", "--format-version", "1"]
    folder = (
        Path(json.loads(subprocess.check_output(metadata, cwd=ROOT))["target_directory"])
        / "doc/foregone"
    )
    shutil.rmtree(folder, ignore_errors=True)
    subprocess.run(
        ["cargo", "doc", "--quiet", "--locked", "--no-deps", "-p", "foregone"], cwd=ROOT, check=True
    )
    pages = sorted((path.name.split(".")[1], path) for path in folder.glob("*.*.html"))
    return [f"{name}: {with_self(item, name)}\n" for name, path in pages for item in items(path)]


def main() -> None:
    found = listing()
    if sys.argv[1:] == ["--write"]:
        LISTING.write_text("".join(found), "utf-8")
    listed = LISTING.read_text("utf-8").splitlines(keepends=True)
    if found != listed:
        sys.stderr.writelines(difflib.unified_diff(listed, found, "listed", "found", n=0))
        sys.exit("The public interface has changed. If it only grew, run this again with --write.")


main()
