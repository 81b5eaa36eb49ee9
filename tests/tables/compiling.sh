#!/bin/sh
# What must not compile, and what must be vectorised. Usage: compiling.sh WEFT_CC CC INCLUDE_FOLDER
set -eu
driver=$1 compiler=$2 include=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cat > "$work/probe.kernel.c" <<'END'
#include <weft/kernel.h>
#include <weft/schema.h>
#define HITS(S, C, J) S(float, gain) J(float, cells) C(float, a) C(float, b) C(float, c) C(float, d) C(float, e) \
    C(float, f) C(float, g) C(float, h) C(float, j) C(float, k) C(float, l) C(float, m)
WEFT_TABLE(hits, HITS, WEFT_SOA);
#define PROBE(VALUE, POINTER, VIEW) VIEW(hits, out) VIEW(hits_const, in)
WEFT_DECLARE_KERNEL(probe, PROBE);
#define AT(column) weft_at(arg.in, column, i)
WEFT_KERNEL(probe, block, arg) {
    WEFT_FOR(block, i, weft_rows(arg.in)) {
        STATEMENT;
    }
}
END

compile() {
    "$driver" --cc="$compiler" --nvcc= --targets=serial,baseline -I"$include" -o "$work/probe.o" "$@" \
        "$work/probe.kernel.c" > "$work/log" 2>&1
}
fail() {
    echo "FAILED: $1"
    cat "$work/log"
    exit 1
}
refused() {
    words=$1
    shift
    if compile "$@"; then fail "this compiled: $*"; fi
    grep -Eq "$words" "$work/log" || fail "refused for another reason: $*"
}

constant='read-only|const-qualified|not assignable'
for layout in WEFT_SOA WEFT_AOS WEFT_TILED; do
    refused "$constant" -DWEFT_LAYOUT_hits=$layout '-DSTATEMENT=AT(a) = 1'
done
refused "$constant" '-DSTATEMENT=weft_scalar(arg.in, gain) = 1'
refused "$constant" '-DSTATEMENT=weft_value(arg.in, cells, i, 0) = 1'
refused "$constant" '-DSTATEMENT=(void)weft_append(arg.in)'
refused "$constant" '-DSTATEMENT=weft_set_rows(arg.in, 1)'
refused "$constant" '-DSTATEMENT=weft_pass_overflow(arg.in, arg.out)'
refused 'WEFT_LAYOUT_hits must be' -DWEFT_LAYOUT_hits=AOS '-DSTATEMENT=(void)i'

product='weft_at(arg.out, m, i) = AT(a) * AT(b) * AT(c) * AT(d) * AT(e) * AT(f) * AT(g) * AT(h) * AT(j) * AT(k) * AT(l)'
for layout in WEFT_SOA WEFT_TILED; do
    compile -DWEFT_LAYOUT_hits=$layout "-DSTATEMENT=$product" || fail "the product in $layout did not compile"
    if [ "$(uname -m)" = x86_64 ]; then
        if objdump -d "$work/probe.o" | grep -q unpcklps; then fail "the product in $layout gathers its elements"; fi
        objdump -d "$work/probe.o" | grep -q mulps || fail "the product in $layout is not vectorised"
    fi
done

# Host code in C++ and kernels in C must agree on a table.
cat > "$work/describe.c" <<'END'
#include <weft/schema.h>
typedef int16_t pair[2];
#define HITS(S, C, J) S(bool, valid) C(pair, place) C(bool, good) J(double, cells)
WEFT_TABLE(hits, HITS, WEFT_TILED);
int main(void) {
    printf("%u %zu %zu\n", hits_signature, sizeof(hits_const_view), sizeof(hits_row));
    for (const weft_field *field = hits_fields; field < hits_fields + 4; field++)
        printf("%s %u %u %u\n", field->type, field->size, field->number_kind, field->number_size);
}
END
if command -v c++ > /dev/null; then
    strict='-O1 -Wall -Wextra -Wpedantic -Werror'
    # shellcheck disable=SC2086 # several flags
    "$compiler" -std=c11 $strict -I"$include" "$work/describe.c" -o "$work/c"
    # shellcheck disable=SC2086
    c++ -x c++ -std=c++20 $strict -I"$include" "$work/describe.c" -o "$work/c++"
    [ "$("$work/c")" = "$("$work/c++")" ] || fail "C and C++ describe a table differently"
fi
