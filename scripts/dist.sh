#!/bin/sh
# Builds the tools, and lays those named as arguments out in target/dist with a tarball and checksums.
set -eu
cd "$(dirname "$0")/.."

cargo=${CARGO:-cargo}
dist=target/dist
host=$("$cargo" -vV | sed -n 's/^host: //p')

case $host in
  *-linux-*) flags='-Ctarget-feature=+crt-static -Crelocation-model=static' ;;
  # macOS has no static C library.
  *) flags= ;;
esac
# Naming the target keeps the flags away from procedural macros, which cannot be static. Setting RUSTFLAGS also keeps a
# stray one from making the binaries dynamic.
unset CARGO_ENCODED_RUSTFLAGS
RUSTFLAGS=$flags "$cargo" build --locked --release --target "$host" --target-dir target --workspace --exclude docket-e2e

rm -rf "$dist"
share=$dist/share
mkdir -p "$dist/bin" "$dist/include" "$share/doc/docket" "$share/docket" "$share/man/man1" \
  "$share/bash-completion/completions" "$share/zsh/site-functions" "$share/fish/vendor_completions.d"
for tool in "$@"; do
  binary=$dist/bin/$tool
  cp "target/$host/release/$tool" "$binary"
  "$binary" --generate man > "$share/man/man1/$tool.1"
  "$binary" --generate bash > "$share/bash-completion/completions/$tool"
  "$binary" --generate zsh > "$share/zsh/site-functions/_$tool"
  "$binary" --generate fish > "$share/fish/vendor_completions.d/$tool.fish"
done
# GNU make looks in /usr/local/include by itself, so a plain `include docket.mk` works there.
cp tools/docket.mk "$dist/include"
cp tools/docket.mk "$share/docket"
cp -R README.md CHANGELOG.md LICENSE docs "$share/doc/docket"

name=docket-$("$dist/bin/$1" --version | cut -d ' ' -f 2)-$host
cd "$dist"
mkdir "$name"
cp -R bin include share "$name"
tar -czf "$name.tar.gz" "$name"
rm -r "$name"
if command -v sha256sum > /dev/null; then
  sha256sum "$name.tar.gz" bin/*
else
  shasum -a 256 "$name.tar.gz" bin/*
fi > SHA256SUMS
echo "wrote $dist/bin, $dist/$name.tar.gz and $dist/SHA256SUMS"
