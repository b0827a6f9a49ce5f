#!/bin/bash
# install.sh SOURCE PREFIX: installs the missing packages, and perfgate unless the cache had it.
set -euo pipefail
source=$1 prefix=$2

# The job's compiler settings are meant for the user's project.
unset CC CFLAGS CPPFLAGS LDFLAGS MAKEFLAGS DESTDIR

names='^([[:space:]]+[a-z0-9][a-z0-9.+-]*)*[[:space:]]*$'
if [[ ! " $PERFGATE_ACTION_PACKAGES" =~ $names ]]; then
    echo '::error title=perfgate::packages must be names of packages, parted by spaces'
    exit 2
fi

# In a copy, since the source may be the tree that is measured.
lists=$(mktemp -d "$RUNNER_TEMP/perfgate-packages.XXXXXX")
cp -r "$source/.ci/install-packages" "$source/.ci/packages" "$lists"
echo "$PERFGATE_ACTION_PACKAGES" >"$lists/packages/job-input.txt"
"$lists/install-packages" job

if ! "$prefix/bin/perfgate" --version >/dev/null 2>&1; then
    echo "Compiling perfgate"
    make -s -C "$source" -j "$(nproc)" install BUILD="$prefix.build" PREFIX="$prefix"
fi
echo "$prefix/bin" >>"$GITHUB_PATH"
