#!/bin/sh
# Installs the missing Debian packages of the groups named as arguments: see packages.txt.
# With GLPICK_NO_INSTALL set, or with no apt, it installs nothing and leaves that to the user.
set -eu

list=$(dirname "$0")/packages.txt
wanted=
for group; do
    packages=$(sed -n "s/^$group  *//p" "$list" | tr '\n' ' ')
    [ -n "$packages" ] || { echo "$list has no group named $group" >&2; exit 2; }
    wanted="$wanted $packages"
done

[ -z "${GLPICK_NO_INSTALL:-}" ] || exit 0
if ! command -v apt-get >/dev/null; then
    echo "There is no apt here. The build needs this system's equivalents of:$wanted"
    exit 0
fi

# A program that came from elsewhere, as Node often does, is left in charge.
is_present() {
    case $1 in
    nodejs) command -v node >/dev/null ;;
    npm) command -v npm >/dev/null ;;
    *) dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed ;;
    esac
}

missing=
for package in $wanted; do
    is_present "$package" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "These packages are missing and will now be installed with apt-get:$missing"
sudo=
if [ "$(id -u)" -ne 0 ]; then
    command -v sudo >/dev/null || {
        echo "There is no sudo here. As root, run: apt-get install$missing" >&2
        exit 1
    }
    sudo=sudo
fi
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
