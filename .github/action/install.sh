#!/bin/bash
# install.sh SOURCE PREFIX: installs the missing packages, and perfgate unless the cache had it.
set -euo pipefail
source=$1 prefix=$2

# The job's compiler settings are meant for the user's project.
unset CC CFLAGS CPPFLAGS LDFLAGS MAKEFLAGS DESTDIR

make -s -C "$source" deps
if ! "$prefix/bin/perfgate" --version >/dev/null 2>&1; then
    make -s -C "$source" -j "$(nproc)" install BUILD="$prefix.build" PREFIX="$prefix"
fi
echo "$prefix/bin" >>"$GITHUB_PATH"
