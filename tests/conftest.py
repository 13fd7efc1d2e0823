import copy
import functools
import gc
import os
import tempfile

# Set before JAX loads. Tests compile many small programs and run each briefly.
os.environ.setdefault("XLA_FLAGS", "--xla_cpu_use_fusion_emitters=false --xla_cpu_parallel_codegen_split_count=1")
_CACHE = tempfile.TemporaryDirectory()
os.environ["XDG_CACHE_HOME"] = _CACHE.name
# One cache for pytest's workers and every process that a test starts, which all inherit it.
os.environ.setdefault("JAX_COMPILATION_CACHE_DIR", f"{_CACHE.name}/jax")
os.environ.setdefault("JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS", "0.2")

import mujoco  # noqa: E402
import pytest  # noqa: E402
import submitit  # noqa: E402, F401  (importing it closes all log handlers, and with them a captured stream)
from hypothesis import settings  # noqa: E402

import ssde  # noqa: E402
from ssde.cli.main import main  # noqa: E402

settings.register_profile("quick", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("quick")
gc.set_threshold(50_000)  # JAX keeps millions of objects, and each full collection walks them all

# Tests build the same few scenes hundreds of times, and compiling one takes a third of a second.
_scene = functools.lru_cache(4)(mujoco.MjModel.from_xml_path)
mujoco.MjModel.from_xml_path = lambda path: copy.copy(_scene(path))


@pytest.fixture(scope="session")
def smoke_run(tmp_path_factory):
    """SSDE on the real simulator. Tests that change it work on a copy."""
    return ssde.run(ssde.Config("ssde", "cw3", "smoke", 0), tmp_path_factory.mktemp("smoke"))


@pytest.fixture
def cli(capsys):
    """Run the command in this process, and return its exit code, output and errors."""

    def call(*arguments):
        code = main([str(argument) for argument in arguments])
        return code, *capsys.readouterr()

    return call
