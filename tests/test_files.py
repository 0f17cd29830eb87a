import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from samples import ROOT, assert_refused

from hf_l2i.files import check_output, replacing, write_text

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and signals")

KILLED = """
import os, pathlib, sys
from hf_l2i.files import replacing
with replacing(pathlib.Path(sys.argv[1])) as draft:
    draft.write_text("half")
    os.kill(os.getpid(), int(sys.argv[2]))
"""


@pytest.fixture
def not_root(monkeypatch):
    """Root may write anywhere, so access is judged by the owner's permissions."""
    monkeypatch.setattr(os, "access", lambda path, mode: Path(path).stat().st_mode >> 6 & mode == mode)


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    (page := tmp_path / "page.html").touch(0o600)
    write_text(page, "new")
    assert (page.read_text(), stat.S_IMODE(page.stat().st_mode)) == ("new", 0o600)


def test_a_read_only_folder_is_refused_before_any_answer(run, not_root, tmp_path):
    (tmp_path / "closed").mkdir(0o555)
    outcome = run("ask", ROOT / "examples/income.csv", "What were salaries?", "--html", tmp_path / "closed/page.html")
    assert_refused(outcome, "is read-only")


def test_a_read_only_file_is_not_replaced(not_root, tmp_path):
    (tmp_path / "page.html").touch(0o444)
    with pytest.raises(PermissionError, match="is read-only"):
        check_output(tmp_path / "page.html")


def test_a_terminated_process_leaves_nothing(tmp_path):
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path / "out", f"{signal.SIGTERM:d}"]).returncode
    assert not any(tmp_path.iterdir())


def test_what_a_killed_process_left_goes_with_the_next_write(tmp_path):
    (tmp_path / ".out[1].mine/new").mkdir(parents=True)
    subprocess.run([sys.executable, "-c", KILLED, tmp_path / "out[1]", f"{signal.SIGKILL:d}"])
    assert len(list(tmp_path.iterdir())) == 2
    write_text(tmp_path / "out[1]", "whole")
    assert sorted(path.name for path in tmp_path.iterdir()) == [".out[1].mine", "out[1]"]


def test_a_running_write_is_not_cleared_away(tmp_path):
    with replacing(tmp_path / "out") as draft:
        draft.write_text("slow")
        write_text(tmp_path / "out", "quick")
    assert (tmp_path / "out").read_text() == "slow"
