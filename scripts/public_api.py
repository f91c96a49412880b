"""Compares the public items of the `foregone` crate with their listing. `--write` rewrites that."""

import difflib
import json
import re
import shutil
import subprocess
import sys
from html import unescape
from pathlib import Path

ROOT = Path(__file__).parents[1]
LISTING = ROOT / "crates/foregone/public-api.txt"
# Rustdoc's HTML is the one description that a stable compiler gives.
DECLARATION = re.compile(r'<pre class="rust item-decl">(.*?)</pre>', re.DOTALL)
SIGNATURE = re.compile(r'<h([34]) class="code-header">(.*?)</h[34]>', re.DOTALL)
THREAD_TRAIT = re.compile(r"impl !?(Send|Sync) ")


def plain(html: str) -> str:
    html = re.sub(r"<summary.*?</summary>|<a [^>]*tooltip.*?</a>", "", html, flags=re.DOTALL)
    text = " ".join(unescape(re.sub(r"<[^>]*>", "", html.replace("<div", " <div"))).split())
    return re.sub(r",? \)", ")", text.replace("( ", "("))


def items(page: str) -> list[str]:
    """The declaration, the methods, and the traits that it has."""
    own, _, rest = page.partition('id="synthetic-implementations"')
    inherent, _, traits = own.partition('id="trait-implementations"')
    automatic = rest.partition('id="blanket-implementations"')[0]
    found = [plain(it) for it in DECLARATION.findall(own)]
    found += sorted(plain(text) for level, text in SIGNATURE.findall(inherent) if level == "4")
    found += sorted(plain(text) for level, text in SIGNATURE.findall(traits) if level == "3")
    found += [
        it for _, text in SIGNATURE.findall(automatic) if THREAD_TRAIT.match(it := plain(text))
    ]
    # The compiler adds this one, under a name that has changed before.
    return [it for it in found if "StructuralPartialEq" not in it]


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
    return [f"{name}: {item}\n" for name, path in pages for item in items(path.read_text("utf-8"))]


def main() -> None:
    found = listing()
    if sys.argv[1:] == ["--write"]:
        LISTING.write_text("".join(found), "utf-8")
    listed = LISTING.read_text("utf-8").splitlines(keepends=True)
    if found != listed:
        sys.stderr.writelines(difflib.unified_diff(listed, found, "listed", "found", n=0))
        sys.exit("The public interface has changed. If it only grew, run this again with --write.")


main()
