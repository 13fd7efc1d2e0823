"""Which code and machine made a run. It holds no path and no host name."""

import os
import platform
import subprocess
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Any

_PACKAGES = ("ssde", "jax", "flax", "optax", "numpy", "scikit-learn", "gymnasium", "metaworld", "mujoco", "brax")
_MODULES = {"scikit-learn": "sklearn"}


def provenance(device: str) -> dict[str, Any]:
    return {
        "commit": _commit(),
        "python": platform.python_version(),
        "packages": {name: metadata.version(name) for name in _PACKAGES if find_spec(_MODULES.get(name, name))},
        "hardware": {"cpu": cpu_name(), "cores": len(usable_cores()), "device": device},
    }


def usable_cores() -> list[int]:
    if hasattr(os, "sched_getaffinity"):
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def cpu_name(info: Path = Path("/proc/cpuinfo")) -> str:
    """With its family and model, since virtual machines give several generations of a CPU one name."""
    lines = info.read_text().splitlines() if info.exists() else []
    about = {key.strip(): value.strip() for key, _, value in (line.partition(":") for line in lines)}
    name = about.get("model name") or platform.processor() or platform.machine()
    return f"{name} (family {about['cpu family']}, model {about['model']})" if "cpu family" in about else name


def _commit() -> str | None:
    """The checkout's commit, marked if the package has edits. None for an installed copy."""
    root = Path(__file__).parents[2]
    if not (root / ".git").exists():
        return None

    def git(*arguments: str) -> str:
        return subprocess.run(["git", *arguments], cwd=root, capture_output=True, text=True, check=True).stdout

    try:
        return git("rev-parse", "HEAD").strip() + ("-dirty" if git("status", "--porcelain", "ssde") else "")
    except (OSError, subprocess.CalledProcessError):
        return None
