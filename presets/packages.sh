# shellcheck shell=bash
# Sourced. `need_packages NAME...` installs those of the named Debian packages that are missing.

need_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  if ! grep -qx 'ID=debian' /etc/os-release || ! command -v "${as_root[0]:-apt-get}" >/dev/null; then
    echo "note: installing nothing, since this is not Debian with root or sudo. If the build" \
      "stops, it lacks what Debian calls: ${missing[*]}" >&2
    return 0
  fi
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}
