#!/usr/bin/env bash
# Usage: ./submit.sh [DATA] [options of `crac submit`]
# Installs crac into .venv on first use. Set PYTHON to choose the interpreter (3.11 or later).
set -euo pipefail

root=$(CDPATH='' cd -- "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")" && pwd)
venv=$root/.venv
stamp=$venv/.crac-installed
# Written last, so an interrupted install is taken up again; so is a moved or updated checkout.
wanted="$root $(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum)"

if [[ ! -x $venv/bin/python || ! -f $stamp || $(<"$stamp") != "$wanted" ]]; then
    if ! "$venv/bin/python" -m pip --version >/dev/null 2>&1; then
        python=${PYTHON:-python3}
        if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "error: $python is not Python 3.11 or later; set PYTHON to one that is" >&2
            exit 1
        fi
        "$python" -m venv "$venv" >&2
    fi
    echo "Installing crac into $venv; this takes a few minutes, once." >&2
    (cd "$root" && "$venv/bin/python" -m pip install --quiet -c constraints.txt -e ".[dev]") >&2
    echo "$wanted" >"$stamp"
fi

# -P keeps the current folder, which may hold another `crac`, off the import path.
exec "$venv/bin/python" -P -m crac submit "$@"
