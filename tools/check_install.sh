#!/usr/bin/env bash
# Install the package as a wheel and from a git URL, and train with each outside the checkout, on the lowest versions
# that pyproject.toml allows. Needs pdftotext.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
uv="$root/.venv/bin/uv"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$uv" build --quiet --wheel --out-dir dist "$root"
"$uv" venv --quiet --seed --python "$root/.venv/bin/python" env
"$uv" pip install --quiet --python env --resolution lowest-direct --requirements "$root/pyproject.toml" --extra tensorboard
"$uv" pip install --quiet --python env dist/*.whl
env/bin/tensorboard --version >/dev/null
env/bin/python -c 'import importlib.util as u, sys; sys.exit(u.find_spec("torch") and "The core install has torch.")'
(cd "$root" && SSDE_TEST_INSTALLATION="$scratch/env" .venv/bin/pytest -q -m installed tests/book/test_own_method.py)
(env/bin/ssde run --sequence halfcheetah-transfer --out no-brax 2>&1 || true) | grep -qF "pip install '.[brax]'"

env/bin/pip install --quiet --force-reinstall --no-deps "git+file://$root"
env/bin/ssde run --preset smoke --quiet --out from-git
grep -qF "\"commit\": \"$(git -C "$root" rev-parse HEAD)\"" from-git/run.json
