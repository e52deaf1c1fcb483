# shellcheck shell=bash
# What the checks in this folder share.

project=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# Where `run` installs the tools.
export PATH=$project/target/tools/python/bin:$project/target/tools/conda/bin:$PATH

# Takes a claim, and the command that proves it.
check() {
  local claim=$1
  shift
  "$@" || { echo "not ok: $claim" >&2; exit 1; }
  echo "ok: $claim"
}

# Takes the exit code to expect, and a command. Its output is left in $scratch/log.
exits() {
  local expected=$1 code=0
  shift
  "$@" >"$scratch/log" 2>&1 || code=$?
  [ "$code" = "$expected" ] || { cat "$scratch/log"; echo "exit code $code"; false; }
}

logged() {
  grep -q -- "$1" "$scratch/log" || { cat "$scratch/log"; false; }
}

enter_scratch() {
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch" || exit
}

# Starts the calling script again where loopback is the only network, and no process outlives it.
isolate() {
  if [ $$ != 1 ]; then
    exec unshare --net --pid --fork --kill-child --mount-proc \
      env -i PATH="$PATH" CARGO_HOME="${CARGO_HOME:-$HOME/.cargo}" \
      RUSTUP_HOME="${RUSTUP_HOME:-$HOME/.rustup}" "$0" "$@"
  fi
  ip link set lo up
}

# Starts stand_in.py in the current folder, with a certificate that every client here trusts.
start_stand_in() {
  export HOME=$scratch/home SSL_CERT_FILE=$scratch/cert.pem NODE_EXTRA_CA_CERTS=$scratch/cert.pem
  mkdir "$HOME"
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 \
    -subj /CN=stand-in -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem 2>/dev/null
  python3 "$project/.ci/stand_in.py" &
  await_port 443
}

await_port() {
  for _ in {1..600}; do
    [ -z "$(ss --no-header --listening --tcp "sport = :$1")" ] || return 0
    sleep 0.1
  done
  echo "nothing listens on port $1" >&2
  false
}

# Fills binaries/ as the release workflow's matrix would. Only this machine's is a real one.
fake_binaries() {
  local target
  mkdir binaries
  python3 "$project/release/notices.py" x86_64-unknown-linux-gnu notices.txt
  sed -n 's/.*{ target: \([^,]*\),.*/\1/p' "$project/.github/workflows/release.yml" |
    while read -r target; do
      cp notices.txt "binaries/notices-$target.txt"
      case $target in
        x86_64-unknown-linux-*) install -m 644 "$1" "binaries/debrief-$target" ;;
        *-windows-*) echo "$target" >"binaries/debrief-$target.exe" ;;
        *) echo "$target" >"binaries/debrief-$target" ;;
      esac
    done
}

# Copies the example as a job that has just run its tests would have it. Two of its six tests fail.
example_job() {
  cp -r "$project/examples/shop" "$1"
  rm -rf "$1/debrief-results"
}

# Fills a folder with what a BusyBox image holds.
busybox_root() {
  mkdir -p "$1"/{bin,tmp}
  cp /bin/busybox "$1/bin/"
  busybox --list | grep -vx busybox | xargs -I{} ln -s busybox "$1/bin/{}"
}
