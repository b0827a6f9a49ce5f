#!/bin/sh
# lint-workflows.sh PERFGATE: actionlint on this project's workflows, and on each kind that init writes.
set -eu
perfgate=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

actionlint

lint_init() {
    project=$(mktemp -d "$scratch/XXXXXX")
    git init -q "$project"
    printf 'suites: {%s}\nbaseline: {branch: data}\n' "$1" >"$project/perfgate.yml"
    shift
    "$perfgate" init --quiet -C "$project" "$@"
    (cd "$project" && actionlint)
}

cpu='plain: {run: ./plain}, startup: {time: ./app}'
gpu='device: {run: ./device, requires: gpu}'
lint_init "$cpu"
lint_init "$gpu"
lint_init "$cpu, $gpu"
lint_init "$cpu, $gpu" --action owner/repository@v1
