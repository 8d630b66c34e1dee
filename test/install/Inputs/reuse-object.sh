#!/usr/bin/env bash
# A compiler launcher that takes each object from the finished build in $1, to save minutes.
# The version check is compiled, so that a change to it has an effect.
set -euo pipefail
finished=$1
shift
[[ $* =~ " -o "([^ ]+) ]]
object=${BASH_REMATCH[1]}
[[ $object != */Slipstream.dir/* ]] || exec "$@"
cp "$finished/$object" "$object"
