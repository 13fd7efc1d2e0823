"""The own-method page, block by block as a reader would copy it. `tools/check_install.sh` names the installation."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.helpers import ROOT

PAGE = ROOT / "book/guide/own-method.md"


@pytest.mark.installed
def test_it_ends_with_a_figure_and_a_table_that_hold_the_user_s_method_and_the_book_s(tmp_path):
    programs = Path(os.environ["SSDE_TEST_INSTALLATION"], "bin")
    environment = os.environ | {"PATH": f"{programs}:/usr/bin:/bin", "PYTHONPATH": ""}

    def call(*command):
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    assert call("python", "-c", "import ssde; print(ssde.__file__)").startswith(str(programs.parent))
    for opening, body in re.findall(r"^```(\S.*?)\n(.*?)^```", PAGE.read_text(), re.DOTALL | re.MULTILINE):
        if caption := re.match(r":caption: (\S+)\n", body):
            included = opening.startswith("{literalinclude}") and (PAGE.parent / opening.split()[1]).read_text()
            (tmp_path / caption[1]).write_text(included or body[caption.end() :])
        elif opening == "sh":
            call("sh", "-e", "-c", body)
        elif opening == "python":
            call("python", "-c", body)
        else:
            assert "../../ssde/" in opening, "every other block is the package's own source"
    for text in ((tmp_path / "table.tex").read_text(), call("pdftotext", "curves.pdf", "-")):
        assert all(name in text for name in ("Shrink and perturb", "SSDE (book)", "PackNet (book)")), text
