#!/bin/sh
# run.sh BUILD [ARGUMENT...]: runs Python, with the package and the commands of that build folder on its paths.
#
# The extension suits every Python from 3.11 on, so this takes the first that has NumPy and pytest: an active virtual
# environment's, or else the system's, for which scripts/install-packages installs them.
set -eu
PYTHONPATH=$1/python${PYTHONPATH:+:$PYTHONPATH}
PATH=$1/bin:$PATH
export PATH PYTHONPATH PYTHONDONTWRITEBYTECODE=1
shift
for python in python3 /usr/bin/python3; do
    if "$python" -c 'import sys, importlib.util as u; sys.exit(not (u.find_spec("numpy") and u.find_spec("pytest")))'; then
        exec "$python" "$@"
    fi
done
echo "skipped: no python3 has both NumPy and pytest. Run scripts/install-packages test, or pip install numpy pytest." >&2
exit 77
