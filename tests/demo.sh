#!/bin/sh
# Usage: demo.sh PERFGATE FOLDER
# Slows the vector add in a scratch copy of the bundled kernels, and runs the gate on that commit.
# Succeeds when the gate names that kernel alone.
set -eu
project=$(cd "$(dirname "$0")/.." && pwd)
perfgate=$(realpath "$1")
folder=$(realpath -m "$2")

commit() {
    git add -A
    git -c user.name=Demo -c user.email=demo@example.invalid -c commit.gpgsign=false \
        commit -q --no-verify -m "$1"
}

rm -rf "$folder"
mkdir -p "$folder"
tar -C "$project" --exclude=kernels/build -cf - kernels perfgate.yml | tar -C "$folder" -xf -
cd "$folder"
git init -q -b main
commit 'Add the kernels'

# The main loop should now start after the peeled part, but does not: an eighth is added twice.
sed -i 's|^    MAP(out, n, get(a, at) + get(b, at));|    MAP(out, n / 8, get(a, at) + get(b, at));\n&|' \
    kernels/tensor/elementwise.simd.c
commit 'Peel the start off the vector add'

echo "\$ perfgate check"
status=0
"$perfgate" check --base HEAD~1 --budget 40s --out "$folder/perfgate-report" || status=$?
named=$(grep -E '(^|,)regressed(,|$)' perfgate-report/report.csv || true)

if [ "$status" = 1 ] && [ -n "$named" ] && ! echo "$named" | grep -qv 'cpu/add/'; then
    echo "The gate caught the slower vector add, and blamed nothing else."
else
    echo "The gate should have exited 1 and named cpu/add alone; it exited $status." >&2
    exit 1
fi
