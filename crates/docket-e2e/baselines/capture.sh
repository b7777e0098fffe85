#!/bin/sh
# The least that a shell can do to put a status above a command's output: spool it, then copy it.
# It neither masks nor hashes.
destination=$1
shift
spool=$(mktemp)
"$@" > "$spool" 2>&1
status=$?
{
    echo "exit=$status"
    cat "$spool"
} > "$destination"
rm "$spool"
exit "$status"
