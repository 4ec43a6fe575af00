#!/usr/bin/env bash
# Installs kenlm for the given Python. Its release has no wheels, and holds bindings that were
# generated for Python up to 3.12, so they are generated again.
set -euo pipefail
python=${1:-python3}
constraints=$(dirname "$0")/../constraints.txt
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
"$python" -m pip install --quiet --constraint "$constraints" --target "$work/tools" cython
"$python" -m pip download --quiet --constraint "$constraints" --no-binary kenlm --dest "$work" kenlm
tar --extract --file "$work"/kenlm-*.tar.gz --directory "$work"
PYTHONPATH=$work/tools "$python" -m cython --cplus "$work"/kenlm-*/python/kenlm.pyx
"$python" -m pip install --quiet "$work"/kenlm-*/
