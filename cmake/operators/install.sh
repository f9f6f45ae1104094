#!/bin/sh
# Installs the operator package beside this script, for the emulator of pyacl-gather.
set -eu
vendor=@vendor@

fail() { printf '%s\n' "$1" >&2; exit 1; }
quoted() { printf "'%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")"; }

chosen=
for option; do
  case $option in
    --install-path=/*) chosen=${option#*=} ;;
    --install-path*) fail "$option: write --install-path=DIR, with an absolute path." ;;
    --quiet | --force | --install-for-all | --extract=*) ;;
    *) fail "$option is no option of this installer. See --help." ;;
  esac
done
# As with CANN, ASCEND_CUSTOM_OPP_PATH comes before ASCEND_OPP_PATH.
root=${chosen:-${ASCEND_CUSTOM_OPP_PATH:-${ASCEND_OPP_PATH:-}}}
case $root in
  "") fail 'ASCEND_OPP_PATH is not set. Run eval "$(pyacl-gather env)", or pass --install-path=DIR.' ;;
  *:*) fail "$root is not one folder. Pass --install-path=DIR, without a colon." ;;
esac

source=$(dirname "$0")
target=${root%/}/vendors/$vendor
[ -d "$source/packages/vendors/$vendor" ] || fail "The package is empty: it has no ACLNN library."
mkdir -p "$target/scripts"
# New files take the place of the old, which a running program may have mapped.
cp -R --remove-destination "$source/packages/vendors/$vendor/." "$target"
cp -f "$source/uninstall.sh" "$target/scripts"

if [ -n "$chosen" ]; then
  mkdir -p "$target/bin"
  cat > "$target/bin/set_env.bash" <<END
export ASCEND_CUSTOM_OPP_PATH=$(quoted "$target")"\${ASCEND_CUSTOM_OPP_PATH:+:\$ASCEND_CUSTOM_OPP_PATH}"
export LD_LIBRARY_PATH=$(quoted "$target/op_api/lib")"\${LD_LIBRARY_PATH:+:\$LD_LIBRARY_PATH}"
END
  printf 'Installed for the emulator. To use it: source %s\n' "$(quoted "$target/bin/set_env.bash")"
else
  config=$root/vendors/config.ini
  touch "$config"
  others=$(sed -n 's/^load_priority *=//p' "$config" | tr ', ' '\n\n' | grep -vxF -e "$vendor" -e '' |
    paste -sd, -)
  printf 'load_priority=%s\n' "$vendor${others:+,$others}" > "$config"
  printf 'Installed for the emulator in %s\n' "$target"
fi
echo SUCCESS
