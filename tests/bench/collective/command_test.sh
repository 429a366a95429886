#!/usr/bin/env bash
# Usage: command_test.sh PORTOLAN LAUNCHER...
# `portolan collective` and `portolan schedule`, with a launcher for two ranks.
set -euo pipefail
portolan=$1
launch=("${@:2}")
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"

# expect TEXT COMMAND...: the command prints just that.
expect() { diff <(echo "$1") <("${@:2}"); }

# refused WORDS COMMAND...: the command exits with status 2 and a message that has the words.
refused() {
  local status=0
  "${@:2}" >out 2>err || status=$?
  if [[ $status != 2 ]] || ! grep -qF -- "$1" err; then
    echo "${*:2}: status $status, expected 2 and '$1'"
    cat err
    exit 1
  fi
}

# The keys, the two counts of wrong values and the number of columns in each row of the table.
rows() { awk '!/^#/ { print $1, $2, $3, $4, $5, $9, $13, NF }' table; }

"${launch[@]}" "$portolan" collective reduce-scatter -b 100 -e 10K -f 10 -n 3 -w 1 -d int64 -o max \
  -a 1 -g 1 >table
expect $'96 6 int64 max -1 0 0 13\n992 62 int64 max -1 0 0 13\n10000 625 int64 max -1 0 0 13' rows
grep -qx '# Out of bounds values : 0 OK' table
grep -qE '^# Avg bus bandwidth    : [0-9.e-]+$' table

"$portolan" schedule broadcast --algorithm chain --ranks 2 --root 1 >chain.json
"${launch[@]}" "$portolan" collective broadcast -b 0 -e 1K -i 1K -c 0 --schedule chain.json >table
expect $'0 0 float none 1 N/A N/A 13\n1024 256 float none 1 N/A N/A 13' rows

sed 's/"buffer": "output"/"buffer": "input"/' chain.json >bad.json
fault="bad.json: rank 0, step 0: rank 0's input[0] does not exist"
refused "$fault" "$portolan" schedule --check bad.json
refused "$fault" "$portolan" collective broadcast --schedule bad.json
# Ranks that start in different folders stand for nodes with different files.
mkdir elsewhere
split=("${launch[@]}" "$portolan" collective broadcast --schedule chain.json
  : "${launch[1]}" 1 -wdir "$PWD/elsewhere" "$portolan" collective broadcast --schedule chain.json)
refused "chain.json" "${split[@]}"
"$portolan" schedule broadcast --algorithm chain --ranks 2 >elsewhere/chain.json
refused "the ranks read different schedules" "${split[@]}"
refused "is for broadcast on 2 ranks" "$portolan" collective allgather --schedule chain.json
refused "'half' is no type" "$portolan" collective allreduce -d half
refused "more than -e" "$portolan" collective allreduce -b 2K -e 1K
refused "more than 100000 sizes" "$portolan" collective allreduce -b 1 -e 1G -i 1
refused "root 7 is not one of" "$portolan" collective reduce -r 7
refused "is free" "$portolan" collective allreduce -b 8 -e 100T -f 2
