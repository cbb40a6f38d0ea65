#!/usr/bin/env bash
# Redraws every icon from resources/icon.svg and resources/tray/mark.svg.
# Needs Debian's librsvg2-bin, imagemagick and icnsutils. The results are committed.
set -euo pipefail
cd "$(dirname "$0")/../resources"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

draw() { rsvg-convert --width "$2" --height "$2" --output "$3" "$1"; }
# usage: add SVG ELEMENT
add() { sed "s|</svg>|$2</svg>|" "$1"; }

for size in 16 24 32 48 64 128 256 512; do draw icon.svg $size icons/${size}x$size.png; done
convert icons/{16x16,24x24,32x32,48x48,64x64,256x256}.png icon.ico

# macOS draws an app's tile at 80% of its canvas.
sed 's|viewBox="0 0 512 512"|viewBox="-42 -42 596 596"|' icon.svg >"$work/mac.svg"
for size in 16 32 128 256 512 1024; do draw "$work/mac.svg" $size "$work/mac-$size.png"; done
png2icns icon.icns "$work"/mac-*.png >/dev/null

cp icon.svg "$work/idle.svg"
cp tray/mark.svg "$work/idleTemplate.svg"
add icon.svg '<circle cx="392" cy="120" r="104" fill="#e5484d" stroke="#fff" stroke-width="28"/>' >"$work/alert.svg"
add tray/mark.svg '<circle cx="13.75" cy="2" r="2"/>' >"$work/alertTemplate.svg"
for state in idle alert; do
  draw "$work/${state}Template.svg" 16 "tray/${state}Template.png"
  draw "$work/${state}Template.svg" 32 "tray/${state}Template@2x.png"
  for size in 16 20 24 32 48; do draw "$work/$state.svg" $size "$work/$state-$size.png"; done
  convert "$work/$state"-*.png "tray/$state.ico"
  cp "$work/$state-48.png" "tray/$state.png"
done
