#!/usr/bin/env bash
# Runs the manual's commands and opens its JSON. Its CMake lines and build commands must be ones that CI runs.
source "$(dirname "$0")/common.sh"
root=$data/..

mkdir blocks
awk '/^```(sh|json|cmake)$/ { out = sprintf("blocks/%03d.%s", ++count, substr($0, 4)); next }
     /^```/ { out = "" }
     out { print >out }' "$root/README.md" "$root"/docs/*.md

ln -s "$data" data
cp data/office/plan.dxf floor.dxf
for kind in path steps fixes truth; do cp "data/office/errand.$kind.csv" "$kind.csv"; done
cp path.csv walk.csv
cut -d, -f2,3 data/office/rounds.fixes.csv | awk -F, 'NR == 1 { print; next } { print $1 / 6 "," $2 / 6 }' >samples.csv
awk 'BEGIN { srand(1); for (q = 0; q < 30; q++) for (r = 0; r < 30; r++) printf "%.3f%s", rand() + (q == r), r < 29 ? "," : "\n" }' >similarity.csv
{ echo query,reference && seq 0 29 | sed 's/.*/&,&/'; } >places.csv
# The sample floor twice on one sheet, 80 m apart.
awk 'NR % 2 { code = $0; next }
     $0 == "ENDSEC" && copying { printf "%s", copy; copying = 0 }
     copying { copy = copy code "\n" (code == 10 || code == 11 ? $0 + 80000 : $0) "\n" }
     $0 == "ENTITIES" { copying = 1 }
     { print code "\n" $0 }' floor.dxf >sheet.dxf

for block in blocks/*.json; do
  cp "$block" given.json
  if grep -q hallmote-building given.json; then
    hallmote-plan given.json >/dev/null || fail "cannot open: $(cat given.json)"
  else
    hallmote-plan floor.dxf --rules given.json >/dev/null || fail "cannot use: $(cat given.json)"
  fi
done

# run_elsewhere BLOCK: each line, less its comment, is a script's name or is in a script or a consumer project.
run_elsewhere() {
  sed 's/ *#.*//; /^$/d' "$1" | while IFS= read -r line; do
    [[ $line == scripts/* && -x $root/${line%% *} ]] || grep -rqF -- "$line" "$root"/{.ci,scripts,tests/consumers} ||
      fail "nothing runs: $line"
  done
}

for block in blocks/*.sh; do
  if grep -q '^dwg2dxf' "$block"; then
    bash -n "$block" # other projects' converters
  elif grep -q '^hallmote-' "$block"; then
    bash -e "$block" >/dev/null || fail "cannot run: $(cat "$block")"
  else
    run_elsewhere "$block"
  fi
done
for block in blocks/*.cmake; do run_elsewhere "$block"; done

# The README's program is the one that the consumer projects build.
awk '/^```/ { inside = ($0 == "```cpp" && !seen++); next } inside' "$root/README.md" | cmp - "$root/tests/consumers/readme.cpp"
