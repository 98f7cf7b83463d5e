# The Python package's own tests, by pytest. $PYTHON names the interpreter.
source "$(dirname "$0")/../support/script.sh"

if [[ ! -d $BUILD/python/libppl ]] || ! "$PYTHON" -c 'import pytest, pandas, scipy' 2>/dev/null; then
    test_package() { skip "Python's packages are absent"; }
    run_tests
fi

# A sanitizer must be loaded before the interpreter, which leaks by design.
sanitizer=$(ldd "$BUILD"/python/libppl/*.so | awk '/libasan/ { print $3 }')
[[ -z $sanitizer ]] || export ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc \
    LD_PRELOAD="$sanitizer libstdc++.so.6"
cd "$ROOT" && PYTHONPATH=$BUILD/python MPLBACKEND=agg exec "$PYTHON" -m pytest -q -p no:cacheprovider "$@"
