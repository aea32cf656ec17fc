#!/bin/sh
# Turns each line of standard input into a slug, by the steps beside it in order.
set --
for step in "$(dirname "$0")"/steps/*.sed; do
  [ -f "$step" ] && set -- "$@" -f "$step"
done
LC_ALL=C exec sed -e '' "$@"
