#!/usr/bin/env bash
# Holds the AVX-512 path to the portable one: the same answers, and for `lanes` the same counts. It
# uses this CPU if that has the level, and otherwise boots Debian's kernel in the emulator Bochs.
# That needs the Debian packages in `emulator_packages`.
# usage: scripts/test-avx512.sh [--emulate | --packages]
set -euo pipefail
cd "$(dirname "$0")/.."
emulator_packages=(bochs bochs-term bochsbios vgabios isolinux syslinux-common xorriso busybox-static cpio)

scripts/build-for-tests.sh
binary=$PWD/target/debug/ninefold
has_level() { "$binary" solve -q --simd avx512 </dev/null 2>/dev/null; }
if [ "${1:-}" = --packages ]; then
    has_level || printf '%s\n' "${emulator_packages[@]}"
    exit
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root
mkdir -p "$root"/{bin,dev,proc,job}
cp "$binary" "$root/job"
for set in easy minimal mixed hard; do
    sed -n 2,801p "datasets/$set.txt"
done >"$root/job/clues.txt"
# The pencilmarks of some of them, with one more digit possible in the cells of one clue.
awk 'NR % 20 == 0 { for (cell = 1; cell <= 81; cell++) for (digit = 1; digit <= 9; digit++) {
    clue = substr($0, cell, 1); printf "%s", clue == "." || clue == digit || (clue == 9 && digit == 1) ? digit : "."
} print "" }' "$root/job/clues.txt" >"$root/job/marks.txt"

for set in 6x6 diagonal; do
    sed -n 2,101p "datasets/shapes/$set.txt" >"$root/job/$set.txt"
done
sed -n 2,4p datasets/shapes/16x16.txt >"$root/job/16x16.txt"

cat >"$root/job/run.sh" <<'END'
solve() { ./ninefold solve -q -j 1 --simd "$level" "$@" || echo "failed at $level"; }
level=$1
echo "== lanes $(solve clues.txt marks.txt -s lanes --csv - | cut -d, -f1-10 | md5sum)"
echo "== first $(solve clues.txt -s lanes --mode first | md5sum)"
echo "== auto $(solve clues.txt marks.txt | md5sum)"
echo "== wide $(solve clues.txt marks.txt -s wide | md5sum)"
echo "== count $(solve clues.txt --mode count --limit 40 | md5sum)"
echo "== 6x6 $(solve 6x6.txt --box 2x3 -s lanes --csv - | cut -d, -f1-10 | md5sum)"
echo "== diagonal $(solve diagonal.txt --diagonal -s lanes --csv - | cut -d, -f1-10 | md5sum)"
echo "== 16x16 $(solve 16x16.txt | md5sum)"
echo "== shuffle $(./ninefold shuffle -q -j 1 clues.txt | md5sum)"
echo "== canon $(./ninefold canon -q -j 1 clues.txt | md5sum)"
echo "== depth $(tail -n 40 clues.txt | ./ninefold rate -q -j 1 --scale depth | md5sum)"
echo "== near $(tail -n 2 clues.txt | ./ninefold hunt near -q -j 1 --minimal | md5sum)"
END

# Unpacks the kernel's package, because installing it would change how this machine boots.
fetch_kernel() {
    kernel=$PWD/target/ci-tools/vmlinuz
    [ ! -e "$kernel" ] || return 0
    local package
    package=$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends: linux-image/ { print $2 }')
    (cd "$work" && apt-get download -qq "$package" 2>/dev/null && dpkg -x linux-image-*.deb kernel)
    install -D "$work"/kernel/boot/vmlinuz-* "$kernel"
}

make_image() {
    cp "$(command -v busybox)" "$root/bin"
    ldd "$binary" | grep -o '/[^ ]*' | xargs cp --parents -Lt "$root"
    cat >"$root/init" <<'END'
#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t proc proc /proc
mount -t devtmpfs dev /dev
cd /job && sh run.sh avx512
sleep 1
poweroff -f
END
    chmod +x "$root/init"
    mkdir "$work/iso"
    (cd "$root" && find . | cpio --quiet -o -H newc) >"$work/iso/initrd"
    cp "$kernel" /usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32 "$work/iso"
    cat >"$work/iso/isolinux.cfg" <<'END'
default linux
label linux
kernel vmlinuz
append initrd=initrd quiet console=ttyS0 mitigations=off nokaslr clearcpuid=xsaves,xsavec,pku,fsrm cryptomgr.notests
END
    xorriso -as mkisofs -quiet -o "$work/boot.iso" -b isolinux.bin -no-emul-boot -boot-load-size 4 \
        -boot-info-table "$work/iso" 2>/dev/null
}

emulate() {
    fetch_kernel
    make_image
    cat >"$work/bochsrc" <<END
cpu: model=tigerlake, ips=200000000
megs: 512
clock: sync=none
display_library: term
ata0-master: type=cdrom, path=$work/boot.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=$work/serial
log: $work/log
panic: action=fatal
speaker: enabled=0
sound: driver=dummy
END
    # Debian's Bochs starts in its debugger, and its display needs a terminal. Powering off is a failure to it.
    printf 'c\nquit\n' >"$work/debugger"
    TERM=xterm timeout 600 script -qec "bochs -q -f '$work/bochsrc' -rc '$work/debugger'" /dev/null \
        </dev/null >"$work/screen" || true
    tr -d '\r' <"$work/serial" | grep '^== ' || tail -n 20 "$work/serial" "$work/log" >&2
}

(cd "$root/job" && sh run.sh portable) >"$work/expected"
if [ "${1:-}" != --emulate ] && has_level; then
    where="this CPU"
    (cd "$root/job" && sh run.sh avx512) >"$work/found"
else
    where=Bochs
    emulate >"$work/found"
fi
diff "$work/expected" "$work/found"
echo "AVX-512 agrees with the portable path on $where"
