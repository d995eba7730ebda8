# Sourced by the scripts, from the repository root. Provides $UV, ensure_environment and ensure_programs.

UV=$PWD/.tools/uv/bin/uv
export HF_HUB_DISABLE_TELEMETRY=1 ORT_DISABLE_TELEMETRY=1 UV_SYSTEM_CERTS=1
if [[ ! -x $UV ]]; then
  python3 -m venv .tools/uv
  .tools/uv/bin/pip install --quiet uv==0.14.0
fi

# ensure_environment FOLDER: a virtual environment on the Python that Home Assistant needs.
ensure_environment() {
  [[ -x $1/bin/python ]] && return
  local python='>=3.14.2,<3.15'
  if ! "$UV" python find --system "$python" &>/dev/null && command -v micromamba >/dev/null; then
    python=$PWD/.tools/python3.14/bin/python
    [[ -x $python ]] || micromamba create --quiet --yes --prefix "$PWD/.tools/python3.14" -c conda-forge python=3.14
  fi
  "$UV" venv --quiet --python "$python" "$1"
}

# ensure_programs PACKAGE...: Debian packages. Other systems get a reminder.
ensure_programs() {
  if ! command -v apt-get >/dev/null; then
    echo "Make sure that these are installed: $*" >&2
  elif ! dpkg --status "$@" &>/dev/null; then
    local as_root=()
    [[ $EUID == 0 ]] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
  fi
}
