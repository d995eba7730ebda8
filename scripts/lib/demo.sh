# Sourced by scripts/demo and scripts/test-real, from the repository root.
source scripts/lib/environments.sh

# ensure_demo REQUIREMENT...: .venv-demo, with a real Home Assistant and the add-on.
ensure_demo() {
  ensure_programs ffmpeg libturbojpeg0
  ensure_environment .venv-demo
  "$UV" pip install --quiet --python .venv-demo --requirements harness/requirements.txt --editable . "$@"
}

# exec_on_loopback COMMAND...: Home Assistant tries mDNS and a CDN, which an automated run must not reach.
exec_on_loopback() {
  local isolated=(unshare --net --map-root-user)
  if "${isolated[@]}" ip link set lo up &>/dev/null; then
    exec "${isolated[@]}" sh -c 'ip link set lo up && exec "$@"' sh "$@"
  fi
  echo "No network namespace can be made here, so this run shares the machine's network." >&2
  exec "$@"
}
