"""Runs code as a user's own program would: in a new interpreter, with empty caches."""

import os
import subprocess
import sys
import textwrap

WITHOUT_THE_PACKAGE = "import sys; sys.modules.update(hf_l2i=None, datasets=None, evaluate=None, peft=None)\n"


def environment(folder, hub=None, **more):
    """Offline, or with the local Hub as the only one."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "HUGGING"))}
    network = {"HF_ENDPOINT": hub.url, "HF_HUB_DISABLE_XET": "1"} if hub else {"HF_HUB_OFFLINE": "1"}
    return kept | network | {"HF_HOME": str(folder / "hf_home"), "HF_HUB_DISABLE_TELEMETRY": "1"} | more


def python(folder, *arguments, hub=None, **variables):
    """Gives the standard output, and fails with the error output."""
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=folder,
        env=environment(folder, hub, **variables),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-6000:]
    return done.stdout


def script(folder, *parts, **options):
    return python(folder, "-c", "\n".join(map(textwrap.dedent, parts)), **options)
