#!/usr/bin/env bash
# Installs the committed project into a clean environment, makes that read-only, and runs grammars twice from an empty
# folder. It takes minutes and needs the network, so CI leaves it out.
#
#   tests/installation.sh wheel  PYTHON    from a wheel
#   tests/installation.sh git    PYTHON    from a git URL
#   tests/installation.sh lowest PYTHON    with the oldest libraries that pyproject.toml allows; needs uv
#   tests/installation.sh conda            from environment.yml; needs micromamba
#
# Root can write anywhere, so under root the grammars run as `nobody`, who must be able to read PYTHON.
set -euo pipefail
unset PYTHONPATH PYTHONDONTWRITEBYTECODE
way=${1:?give wheel, git, lowest or conda} python=${2:-python3}
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
git clone -q "$(dirname "$0")/.." "$scratch/checkout"
cd "$scratch"

[ "$way" = conda ] || "$python" -m venv env
case $way in
  wheel) env/bin/pip wheel -q --no-deps ./checkout && env/bin/pip install -q ./*.whl ;;
  git) env/bin/pip install -q "git+file://$scratch/checkout" ;;
  lowest) # of those that have a wheel for this Python
    uv pip install -q --python env --link-mode copy --compile-bytecode --resolution lowest-direct \
      --only-binary :all: -r checkout/pyproject.toml --extra lsp
    env/bin/pip install -q --no-deps ./checkout ;;
  conda) micromamba create -q -y --always-copy -p "$scratch/env" -f checkout/environment.yml ;;
  *) echo "there is no way called $way" >&2 && exit 2 ;;
esac
rm -rf checkout
chmod -R a+rX,a-w env
chmod a+rx .
mkdir -m 777 home
cd home

user() {
  local run=(env -i HOME="$PWD" PATH="$scratch/env/bin:/usr/bin:/bin" "$@")
  if [ "$(id -u)" = 0 ]; then runuser -u nobody -- "${run[@]}"; else "${run[@]}"; fi
}

user python --version
for grammar in amharic.phon wheel.phon; do
  TIMEFORMAT="$grammar, first run: %1R s (%1U s of CPU)"
  time user grammarlang run $grammar --out first > first.txt
  [ -d .cache/numba ] || { echo "nothing was cached" >&2 && exit 1; }
  touch stamp
  TIMEFORMAT="$grammar, second run: %1R s (%1U s of CPU)"
  time user grammarlang run $grammar > second.txt
  cmp first.txt second.txt
  [ -z "$(find .cache -type f -newer stamp)" ] || { echo "the second run compiled again" >&2 && exit 1; }
done
user pygmentize -f html "$scratch"/env/lib/python3.??/site-packages/grammarlang/grammars/wheel.phon > wheel.html
[ -s "$(echo "$scratch"/env/lib/python3.??/site-packages/grammarlang/editing/vscode/phon.tmLanguage.json)" ]
user HOME=/nonexistent grammarlang run devoicing.phon > homeless.txt # with nowhere to cache
echo "$way: passed"
