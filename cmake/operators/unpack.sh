#!/bin/sh
# An operator package for the emulator of pyacl-gather. An archive follows this script.
set -eu
kept= installs=yes
for option; do
  case $option in
    --extract=*) kept=${option#*=} ;;
    --noexec) installs= ;;
    --help | -h)
      echo "Installs an operator package into \$ASCEND_OPP_PATH/vendors."
      echo "  --install-path=DIR      install into DIR/vendors instead"
      echo "  --noexec --extract=DIR  only unpack it into DIR"
      exit ;;
  esac
done
if [ -n "$kept" ]; then
  mkdir -p -- "$kept"
  folder=$kept
else
  folder=$(mktemp -d)
  trap 'rm -rf "$folder"' EXIT
  trap 'exit 1' HUP INT TERM
fi
last=$(sed -n '/^exit # The archive/{=;q;}' < "$0")
tail -n "+$((last + 1))" < "$0" | tar xzf - --no-same-owner -C "$folder"
[ -z "$installs" ] || sh "$folder/install.sh" "$@"
exit # The archive starts on the next line.
