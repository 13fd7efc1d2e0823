"""Which code and machine made a run. It holds no path and no host name."""

import json
import os
import platform
import resource
import subprocess
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

_PACKAGES = ("ssde", "jax", "flax", "optax", "numpy", "scikit-learn", "gymnasium", "metaworld", "mujoco", "brax")


def provenance(device: str) -> dict[str, Any]:
    return {
        "commit": _commit(),
        "python": platform.python_version(),
        "packages": installed_versions(*_PACKAGES),
        "hardware": {"cpu": cpu_name(), "cores": len(usable_cores()), "device": device},
    }


def installed_versions(*packages: str) -> dict[str, str]:
    """The version of each package that is installed."""
    return {name: version for name in packages if (version := _version(name))}


@cache
def _version(package: str) -> str | None:
    with suppress(metadata.PackageNotFoundError):
        return metadata.version(package)
    return None


def usable_cores() -> list[int]:
    if hasattr(os, "sched_getaffinity"):
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def usable_gpus() -> list[str]:
    """As `CUDA_VISIBLE_DEVICES` names them."""
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return visible.replace(",", " ").split()
    with suppress(OSError, subprocess.SubprocessError):
        query = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
        return subprocess.run(query, capture_output=True, text=True, check=True, timeout=30).stdout.split()
    return []


def usable_memory() -> int:
    """In bytes: the machine's, or less under `ulimit -v` or in a container."""
    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"), resource.getrlimit(resource.RLIMIT_AS)[0]]
    with suppress(OSError, ValueError):
        limits.append(int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return min(limit for limit in limits if limit > 0)


def cpu_name(info: Path = Path("/proc/cpuinfo")) -> str:
    """With its family and model, since virtual machines give several generations of a CPU one name."""
    lines = info.read_text().splitlines() if info.exists() else []
    about = {key.strip(): value.strip() for key, _, value in (line.partition(":") for line in lines)}
    name = about.get("model name") or platform.processor() or platform.machine()
    return f"{name} (family {about['cpu family']}, model {about['model']})" if "cpu family" in about else name


def cpu_has_bfloat16(info: Path = Path("/proc/cpuinfo")) -> bool:
    return info.exists() and "bf16" in info.read_text()


def _commit() -> str | None:
    """The checkout's commit, marked if the package has edits, or that of a git install. None for any other copy."""
    root = Path(__file__).parents[2]
    if not (root / ".git").exists():
        # The installer's note (PEP 610), if it is about this copy.
        note = next(root.glob("ssde-*.dist-info/direct_url.json"), None)
        return json.loads(note.read_bytes()).get("vcs_info", {}).get("commit_id") if note else None

    def git(*arguments: str) -> str:
        return subprocess.run(["git", *arguments], cwd=root, capture_output=True, text=True, check=True).stdout

    try:
        return git("rev-parse", "HEAD").strip() + ("-dirty" if git("status", "--porcelain", "ssde") else "")
    except (OSError, subprocess.CalledProcessError):
        return None
