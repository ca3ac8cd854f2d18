#!/usr/bin/env bash
# Installs Foretype outside the checkout, from a wheel and from a git URL, and completes a line with each.
set -euo pipefail
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
printf 'import json\n\nwith open("a.json") as file:\n    data = json.' > example.py
"$checkout/.venv/bin/python" -m venv venv
venv/bin/pip wheel --quiet --no-deps --wheel-dir . "$checkout"
for source in ./foretype-*.whl "git+file://$checkout"; do
  venv/bin/pip install --quiet --constraint "$checkout/requirements.lock" "$source"
  line=$(venv/bin/foretype complete --model tiny example.py:4:17)
  echo "$source: data = json.$line"
  [[ $line == "load(file)" ]]
  venv/bin/pip uninstall --quiet --yes foretype
done
