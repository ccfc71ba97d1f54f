#!/bin/sh
# The static scene library, given as $1, cannot clash with its host, print, exit, or keep state.
set -eu
symbols=$(nm "$1")
none() {
    if echo "$symbols" | grep -E "$1" | grep -vE "${3:-^$}"; then
        echo "The scene library $2" >&2
        exit 1
    fi
}
echo "$symbols" | grep -qE ' T _?twill_scene_load$'
none ' [TDRB] ' "defines those names with no prefix: add them to names.h" ' _?twill_'
none ' U _*(exit|abort|v?f?printf(_chk)?|f?puts|perror|stdout|stderr|signal)$' "prints or exits" ' _exit$'
none ' [bB] ' "has variables that outlive a call" 'ioinit'
