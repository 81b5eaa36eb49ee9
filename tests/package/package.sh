#!/bin/sh
# package.sh STEP: one test of the installed package. CMakeLists.txt sets the variables and orders the steps.
set -eu
: "${SOURCE:?}" "${BUILD:?}" "${WORK:?}" "${LIBDIR:?}" "${CC:?}"
unset MAKEFLAGS MAKELEVEL MFLAGS DESTDIR

prefix=$WORK/moved
# The Makefile's build has every target; one is enough for the other ways of building.
one_target=-DWEFT_KERNEL_TARGETS=serial,baseline

fail() {
    echo "$*" >&2
    exit 1
}

need() {
    for program; do
        command -v "$program" >/dev/null && continue
        echo "skipped: $program is not installed"
        exit 77
    done
}

# says WORDS COMMAND...: the command succeeds, and prints the words.
says() {
    words=$1
    shift
    output=$("$@" 2>&1) || fail "$* failed: $output"
    case $output in
    *"$words"*) ;;
    *) fail "$* did not say '$words': $output" ;;
    esac
}

step_install() {
    rm -rf "$prefix"
    cmake --install "$BUILD" --prefix "$PWD/first" >/dev/null
    mv first "$prefix"
    for folder in "$SOURCE" "$BUILD"; do
        ! grep -rIlF "$folder/" "$prefix" || fail "those installed files name $folder"
    done
    for program in "$prefix"/bin/*; do
        ! ldd "$program" | grep -F libweft | grep -vF "$prefix/" || fail "$program loads another libweft"
        says . "$program" --version
    done
    says "serial " "$prefix/bin/weft" devices
    says "$(realpath "$prefix")/" "$prefix/bin/weft" profile -- printenv WEFT_TOOLS
    "$prefix/bin/weft" cc --targets=serial,baseline "$SOURCE/tests/package/project/ramp.kernel.c"
    says "/moved/include/weft/kernel.h" cat ramp.kernel.d
}

step_headers() {
    need gcc g++
    flags="-Wall -Wextra -Wpedantic -Werror -fsyntax-only -I$prefix/include"
    for header in "$prefix"/include/weft/*.h "$prefix"/include/weft/kernel/*.h; do
        name=${header#"$prefix"/include/}
        case $name in
        weft/kernel*) stem=kernel_$(basename "$name" .h) ;;
        *) stem=host_$(basename "$name" .h) ;;
        esac
        printf '#include <%s>\n#include <%s>\nint main(void) { return 0; }\n' "$name" "$name" >"$stem.c"
    done
    # shellcheck disable=SC2086 # several flags
    for compiler in gcc $(command -v clang); do
        $compiler $flags -std=c11 host_*.c
        $compiler $flags -std=c11 -DWEFT_TARGET_SERIAL -DWEFT_VARIANT=serial_baseline kernel_*.c
        $compiler $flags -std=c++20 -x c++ host_*.c
    done
}

step_symbols() {
    says "[libweft.so.0]" readelf --dynamic "$prefix/$LIBDIR/libweft.so"
    nm --dynamic --defined-only --format=just-symbols "$prefix/$LIBDIR/libweft.so" >shared
    nm --extern-only --defined-only --format=just-symbols "$prefix/$LIBDIR/libweft.a" >static
    grep -q '^weft_launch$' shared
    ! grep -v -e '^weft_' -e '^$' -e ':$' shared static || fail "those symbols do not begin with weft_"
    cat "$prefix"/include/weft/*.h "$prefix"/include/weft/detail/*.h "$prefix"/include/weft/detail/*/*.h |
        grep -o 'weft_[a-z0-9_]*' | sort -u >declared
    ! grep -vxFf declared shared || fail "those symbols are exported but in no header"
}

step_archives() {
    need dpkg-deb dpkg-shlibdeps file
    cpack --config "$BUILD/CPackConfig.cmake" -B . >/dev/null
    says libc6 dpkg-deb --field weft_*.deb Depends
    dpkg-deb --extract weft_*.deb unpacked
    tar -xzf weft-*.tar.gz -C unpacked
    for root in unpacked/usr unpacked/weft-*; do
        "$root/bin/weft" cc --targets=serial,baseline "$SOURCE/tests/package/project/ramp.kernel.c"
    done
}

# build_with_cmake OPTION...
build_with_cmake() {
    cp -R "$SOURCE/tests/package/project" "my project"
    cmake -S "my project" -B "my build" "$one_target" "$@" >/dev/null
    cmake --build "my build" --parallel 2 --target ramp
    says "sum 1498500 on serial" "my build/ramp" serial
}

step_find_package() {
    build_with_cmake -G "Unix Makefiles" -DCMAKE_PREFIX_PATH="$prefix"
    cmake --build "my build" --target ramp_static
    says "sum 1498500 on serial" "my build/ramp_static" serial
    # Only the kernel includes this header, so only the depfile can cause the rebuild.
    echo '#define RAMP_START 1' >"my project/ramp_start.h"
    cmake --build "my build" --target ramp
    says "sum 1499500 on serial" "my build/ramp" serial
}

step_cxx_host() {
    need g++
    build_with_cmake -DCMAKE_PREFIX_PATH="$prefix" -DRAMP_HOST=main.cpp
}

step_fetch_content() {
    need git
    git init --quiet --initial-branch=main upstream
    (cd "$SOURCE" && cp -R CMakeLists.txt apps cmake include src support tools "$OLDPWD/upstream")
    git -C upstream add .
    git -C upstream -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false \
        commit --quiet --message=copy
    build_with_cmake -DRAMP_WEFT_URL="file://$PWD/upstream"
}

step_makefile() {
    need make pkg-config
    cp "$SOURCE"/tests/package/project/* .
    export PKG_CONFIG_PATH="$prefix/$LIBDIR/pkgconfig"
    make
    make --question || fail "make has more to do after a build"
    ! make --question --what-if=ramp_start.h || fail "the depfile misses a header"
    rm ./*.c ./*.h
}

step_own_kernel() {
    need "$WORK/makefile/ramp"
    says "sum 1498500 on $WEFT_DEVICE" "$WORK/makefile/ramp" "$WEFT_DEVICE"
}

step_profile() {
    need "$WORK/makefile/ramp"
    "$prefix/bin/weft" profile --json profile.json -- "$WORK/makefile/ramp" threads
    grep -q '"ramp"' profile.json
}

step_track_library() {
    need pkg-config
    says "[libweft-track.so.0]" readelf --dynamic "$prefix/$LIBDIR/libweft-track.so"
    nm --dynamic --defined-only --format=just-symbols "$prefix/$LIBDIR/libweft-track.so" >shared
    cat "$prefix"/include/weft/track.h "$prefix"/include/weft/track/*.h | grep -o 'weft_track[a-z0-9_]*' | sort -u >declared
    ! grep -vxFf declared shared || fail "those symbols are exported but in no header"
    cp "$SOURCE/examples/seeds/main.c" "$SOURCE/tests/package/track_project/CMakeLists.txt" .
    cmake -S . -B build -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
    cmake --build build
    says "event 1: pT 2.00 GeV" env WEFT_DEVICE=serial build/seeds
    # shellcheck disable=SC2046 # several flags
    $CC main.c $(PKG_CONFIG_PATH="$prefix/$LIBDIR/pkgconfig" pkg-config --cflags --libs weft-track) -o seeds
    says "event 1: pT 2.00 GeV" env WEFT_DEVICE=serial LD_LIBRARY_PATH="$prefix/$LIBDIR" ./seeds
}

step_track() {
    "$prefix/bin/weft-track" simulate --out events --events 1 --pileup 5
    "$prefix/bin/weft-track" run events --device "$WEFT_DEVICE" --out out
    [ "$(cat out/*-seeds.csv | wc -l)" -gt 10 ] || fail "too few seeds were found"
}

case $1 in
own_kernel | track) folder=$WORK/$1.$WEFT_DEVICE ;;
*) folder=$WORK/$1 ;;
esac
rm -rf "$folder"
mkdir -p "$folder"
cd "$folder"
"step_$1"
