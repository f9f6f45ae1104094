#!/bin/sh
# Removes the operator package in whose folder `scripts` this file lies.
set -eu
vendor=@vendor@

package=$(cd "$(dirname "$0")/.." && pwd -P)
case $package in
  */vendors/"$vendor") ;;
  *) echo "Run the installed copy of this script: vendors/$vendor/scripts/uninstall.sh" >&2; exit 1 ;;
esac
rm -rf "$package"
config=${package%/*}/config.ini
if [ -f "$config" ]; then
  others=$(sed -n 's/^load_priority *=//p' "$config" | tr ', ' '\n\n' | grep -vxF -e "$vendor" -e '' |
    paste -sd, -)
  printf 'load_priority=%s\n' "$others" > "$config"
fi
echo SUCCESS
