#!/usr/bin/env bash
# Draws the sample office and simulates the walks on it. The same files come out every time.
set -euo pipefail
cd "$(dirname "$0")"
export LC_ALL=C

# The plan is in millimetres, as architects draw; the numbers below are metres.
awk '
function tag(code, value) { printf "%d\n%s\n", code, value }
function at(code, x, y) { tag(code, sprintf("%.0f", x * 1000)); tag(code + 10, sprintf("%.0f", y * 1000)) }
function entity(type, layer) { tag(0, type); tag(8, layer) }
function line(layer, x0, y0, x1, y1) { entity("LINE", layer); at(10, x0, y0); at(11, x1, y1) }
function box(layer, x0, y0, x1, y1) {
  entity("LWPOLYLINE", layer); tag(100, "AcDbEntity"); tag(100, "AcDbPolyline"); tag(90, 4); tag(70, 1)
  at(10, x0, y0); at(10, x1, y0); at(10, x1, y1); at(10, x0, y1)
}
function insert(layer, block, x, y, flip) { entity("INSERT", layer); tag(2, block); at(10, x, y); tag(42, flip) }
# A wall along x from x0 to x1, with a 0.9 m door at each listed x that swings up (1) or down (-1).
function wall(x0, x1, y, doors, swing,    count, xs, i) {
  count = split(doors, xs, " ")
  for (i = 1; i <= count; i++) {
    box("WALLS", x0, y, xs[i], y + 0.15); insert("DOORS", "DOOR", xs[i], swing > 0 ? y + 0.15 : y, swing)
    x0 = xs[i] + 0.9
  }
  box("WALLS", x0, y, x1, y + 0.15)
}
function label(words, x, y) { entity("TEXT", "ROOM-NAMES"); at(10, x, y); tag(40, 250); tag(1, words) }
function block(name) { entity("BLOCK", "0"); tag(2, name); tag(70, 0); at(10, 0, 0) }
BEGIN {
  tag(0, "SECTION"); tag(2, "HEADER"); tag(9, "$ACADVER"); tag(1, "AC1015"); tag(9, "$INSUNITS"); tag(70, 4); tag(0, "ENDSEC")
  tag(0, "SECTION"); tag(2, "BLOCKS")
  block("DOOR"); line("0", 0, 0, 0, 0.9); entity("ARC", "0"); at(10, 0, 0); tag(40, 900); tag(50, 0); tag(51, 90); tag(0, "ENDBLK")
  block("DESK"); box("0", 0, 0, 1.6, 0.8); tag(0, "ENDBLK")
  tag(0, "ENDSEC"); tag(0, "SECTION"); tag(2, "ENTITIES")
  box("WALLS", -0.3, -0.3, 36.3, 20.3); box("WALLS", 0, 0, 36, 20)
  wall(0, 36, 4.85, "4.5 10.5 16.5 22.5 28.5 34.5", -1); wall(0, 36, 15, "0.6 6.6 12.6 18.6 24.6 30.6", 1)
  for (x = 0; x < 36; x += 6) {
    if (x > 0) { box("WALLS", x - 0.15, 0, x, 4.85); box("WALLS", x - 0.15, 15.15, x, 20) }
    insert("FURNITURE", "DESK", x + 0.6, 0.7, 1); insert("FURNITURE", "DESK", x + 0.6, 2.9, 1)
    insert("FURNITURE", "DESK", x + 3.6, 18.5, 1); insert("FURNITURE", "DESK", x + 3.6, 16.3, 1)
  }
  # The core: a meeting room, a passage, stairs, a lift and a store.
  wall(2, 17, 7, "14.5", 1); wall(2, 17, 12.85, "3", -1); wall(19, 34, 7, "20.2 24", 1); wall(19, 34, 12.85, "31.5", -1)
  count = split("2 16.85 19 23 25.7 33.85", xs, " ")
  for (i = 1; i <= count; i++) box("WALLS", xs[i], 7.15, xs[i] + 0.15, 12.85)
  box("WALLS", 23.15, 9.7, 25.7, 9.85); box("LIFT", 23.3, 7.6, 25.55, 9.55)
  box("FURNITURE", 6, 9.2, 12.5, 10.8)
  entity("CIRCLE", "FURNITURE"); at(10, 29, 10); tag(40, 800)
  for (i = 0; i < 11; i++) { line("STAIRS", 19.15, 8.7 + 0.28 * i, 21, 8.7 + 0.28 * i); line("STAIRS", 21.15, 8.7 + 0.28 * i, 23, 8.7 + 0.28 * i) }
  for (i = 0; i < 6; i++) { label("Office " i + 1, 6 * i + 3, 2.3); label("Office " i + 7, 6 * i + 1, 17.5) }
  label("Meeting room", 13, 11.5); label("Stairs", 20.4, 7.8); label("Lift", 24, 8.4); label("Store", 31, 9); label("Corridor", 9, 5.9)
  tag(0, "ENDSEC"); tag(0, "EOF")
}' >plan.dxf

# walk NAME SEED BIAS WAYPOINTS: 0.7 m steps with a heading bias (radians) that wanders, and fixes of sigma 2.5 m.
walk() {
  awk -v name="$1" -v seed="$2" -v bias="$3" -v route="$4" '
  function uniform() { seed = seed * 16807 % 2147483647; return seed / 2147483647 }
  function normal(    radius) { radius = sqrt(-2 * log(uniform())); return radius * cos(6.2831853 * uniform()) }
  function row(kind, a, b) { printf "%.3f,%.3f,%.3f\n", t, a, b >(name "." kind ".csv") }
  BEGIN {
    print "t,x,y" >(name ".path.csv"); print "t,x,y" >(name ".truth.csv"); print "t,x,y" >(name ".fixes.csv")
    print "t,length,heading" >(name ".steps.csv")
    count = split(route, p, "[ ,]"); x = px = p[1]; y = py = p[2]
    row("path", px, py); row("truth", x, y)
    for (i = 3; i < count; i += 2) {
      dx = p[i] - x; dy = p[i + 1] - y; distance = sqrt(dx * dx + dy * dy); steps = int(distance / 0.7 + 0.5)
      for (k = 0; k < steps; k++) {
        t += 0.55; x += dx / steps; y += dy / steps; bias += 0.015 * normal()
        heading = atan2(dy, dx) + bias + 0.03 * normal(); stride = distance / steps * (1.03 + 0.04 * normal())
        px += stride * cos(heading); py += stride * sin(heading)
        row("steps", stride, heading); row("path", px, py)
        if (++taken % 4 == 0) { ex = 0.7 * ex + 1.8 * normal(); ey = 0.7 * ey + 1.8 * normal(); row("fixes", x + ex, y + ey) }
      }
      row("truth", x, y)
    }
  }'
}

walk errand 20270102 0.14 "3.9,2 4.95,4 4.95,6 18,6 18,14 31.05,14 31.05,16.2 32.4,18"
walk rounds 31415926 -0.12 "1,6 35,6 35,14 18,14 18,6 14.95,6 14.95,8.2 4.5,8.2 3.45,11.8 3.45,14 13.05,14 13.05,17"
