"""The manual's links, and the mentions of its pages in other files, lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([ROOT / "README.md", *ROOT.glob("[a-z]*/README.md"), *ROOT.glob("docs/*.md")])
SOURCE_FOLDERS = ("benchmarks", "config", "resources", "src", "tests", "workflow")
SOURCE_SUFFIXES = {".py", ".smk", ".yaml", ".sh", ".html", ".js"}


def prose(page: Path) -> str:
    """Return a page without its blocks of code."""
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text())


def anchors(page: Path) -> list[str]:
    """Return the anchors that GitHub gives to a page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def resolves(link: str, page: Path) -> bool:
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_relative_links_and_anchors_resolve(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page))
    assert [link for link in links if not resolves(link, page)] == []


def test_the_readme_links_to_every_page():
    readme = prose(ROOT / "README.md")
    names = [str(page.relative_to(ROOT)) for page in PAGES]
    assert [name for name in names if f"]({name})" not in readme] == ["README.md"]


def test_pages_that_the_code_and_configs_name_exist():
    files = [path for folder in SOURCE_FOLDERS for path in (ROOT / folder).rglob("*")]
    broken = [
        (path, link)
        for path in files
        if path.suffix in SOURCE_SUFFIXES and "release_0_1" not in path.parts
        for link in re.findall(r"\bdocs/[\w-]+\.md(?:#[\w-]+)?", path.read_text())
        if not resolves(link, ROOT / "README.md")
    ]
    assert broken == []
