# A missing tool fails the run: a check that is skipped looks like one that passed.
require() {
  for tool in "$@"; do
    command -v "$tool" >/dev/null || { echo "error: '$tool' is needed and was not found." >&2; exit 2; }
  done
}
