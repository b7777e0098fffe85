#!/bin/sh
# Builds the tools named as arguments, and lays them out in target/dist with a tarball and checksums.
set -eu
cd "$(dirname "$0")/.."

cargo=${CARGO:-cargo}
dist=target/dist
host=$("$cargo" -vV | sed -n 's/^host: //p')

# Naming the target keeps these flags away from procedural macros, which cannot be static.
link_flags=
static_flags=
case $host in
  # macOS has no static C library.
  *-linux-*) static_flags='-Ctarget-feature=+crt-static -Crelocation-model=static' ;;
esac
case $host in
  # Here Rust links with lld, which these are written for.
  x86_64-*-linux-gnu) link_flags=-Clink-arg=-Wl,-O2,--icf=all,--no-eh-frame-hdr,-T,scripts/static.ld ;;
esac
unset CARGO_ENCODED_RUSTFLAGS

rm -rf "$dist"
share=$dist/share
mkdir -p "$dist/bin" "$dist/include" "$share/doc/docket" "$share/docket" "$share/man/man1" \
  "$share/bash-completion/completions" "$share/zsh/site-functions" "$share/fish/vendor_completions.d"
for tool in "$@"; do
  binary=$dist/bin/$tool
  flags=$static_flags
  case $tool in
    docket-lint) profile=smallest ;;
    # LLVM follows `#[inline]` as eagerly for size as for speed. Less of it saves 60 KB, for about 7% more instructions.
    replay-gate) profile=small flags="$flags -Cllvm-args=-inlinehint-threshold=100" ;;
    *) profile=release ;;
  esac
  # Setting RUSTFLAGS also keeps a stray one from making the binary dynamic.
  RUSTFLAGS=$flags "$cargo" rustc --locked --profile "$profile" --target "$host" --target-dir target \
    -p "$tool" --bin "$tool" -- ${link_flags:+"$link_flags"}
  cp "target/$host/$profile/$tool" "$binary"
  "$binary" --generate man > "$share/man/man1/$tool.1"
  "$binary" --generate bash > "$share/bash-completion/completions/$tool"
  "$binary" --generate zsh > "$share/zsh/site-functions/_$tool"
  "$binary" --generate fish > "$share/fish/vendor_completions.d/$tool.fish"
done
# GNU make looks in /usr/local/include by itself, so a plain `include docket.mk` works there.
cp tools/docket.mk "$dist/include"
cp tools/docket.mk "$share/docket"
cp -R README.md LICENSE docs "$share/doc/docket"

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
