"""The Sphinx extension that finishes the site: whole figures, their files, and a way to get the code."""

import os
import shutil
import tarfile
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup

from ssde.book import places

ADDRESS_VARIABLE = "SSDE_REPOSITORY"
"""The project's public address. Without one, the site carries the source itself."""
ARCHIVE = "ssde-source.tar.gz"
SOURCE = (
    *(".ci", ".github", "book", "examples", "experiments", "figures", "notebooks", "results", "ssde", "tests", "tools"),
    *(".gitignore", "CHANGELOG.md", "CITATION.cff", "LICENSE", "Makefile", "README.md"),
    *("_config.yml", "conftest.py", "environment.yml", "pyproject.toml", "requirements.lock"),
)
"""Listed, so that a user's runs and data are never published."""


def setup(app: Any) -> dict[str, bool]:
    app.connect("config-inited", _name_the_source)
    app.connect("html-page-context", _join_figures)
    app.connect("build-finished", _add_files)
    return {"parallel_read_safe": True}


def how_to_get_the_code() -> str:
    """As Markdown."""
    if address := os.environ.get(ADDRESS_VARIABLE):
        return f"The code is at <{address}>.\n\n```sh\ngit clone {address} ssde && cd ssde\n```"
    link = f'<a href="{ARCHIVE}" download>Download the source</a>, which holds the records of all runs too.'
    return f"{link}\n\n```sh\ntar xzf {ARCHIVE} && cd ssde\n```"


def _name_the_source(_: Any, config: Any) -> None:
    config.myst_substitutions = {"get_the_code": how_to_get_the_code()}


def _join_figures(_: Any, _page: str, _template: str, context: dict[str, Any], _tree: Any) -> None:
    """Make a figure of each image and the caption after it. A click on the image opens it at full size."""
    if "ssde-figcaption" not in context.get("body", ""):
        return
    page: Any = BeautifulSoup(context["body"], "html.parser")
    for caption in page.select(".ssde-figcaption"):
        image, holder = caption.find_previous("img"), caption.parent
        image["alt"], caption.name = caption.attrs.pop("data-alt"), "figcaption"
        if image["src"].startswith("data:"):  # the animation, whose own file is its download
            image["src"] = caption.select_one(".ssde-download")["href"]
        image.wrap(page.new_tag("a", href=image["src"], title="Enlarge")).wrap(page.new_tag("figure")).append(caption)
        holder.decompose()
    context["body"] = str(page)


def _add_files(app: Any, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    shutil.copytree(Path(app.srcdir).parent / "figures", Path(app.outdir, "figures"), dirs_exist_ok=True)
    if not os.environ.get(ADDRESS_VARIABLE):
        with tarfile.open(Path(app.outdir, ARCHIVE), "w:gz", compresslevel=6) as archive:
            for name in SOURCE:
                archive.add(places.root() / name, f"ssde/{name}", filter=_published)


def _published(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return None if Path(entry.name).name in ("__pycache__", ".ipynb_checkpoints") else entry
