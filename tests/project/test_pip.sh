# Installing the Python package as a user would, with Debian's packages and no network.
source "$(dirname "$0")/../support/script.sh"
unset MAKEFLAGS MFLAGS MAKELEVEL PYTHONPATH
export CFLAGS=-O0 PIP_NO_INDEX=1 PIP_DISABLE_PIP_VERSION_CHECK=1

new_environment() {
    git -C "$ROOT" rev-parse HEAD >/dev/null 2>&1 || skip "not a git checkout"
    /usr/bin/python3 -c 'import cffi, ensurepip, scipy' 2>/dev/null || skip "Python's packages are absent"
    /usr/bin/python3 -m venv --system-site-packages environment
}

does_its_main_job() {
    "$1" "$ROOT/examples/from_python.py" >said
    grep -qx "$(printf %.6f "$(ppl-pig --json | jq .missing_bits)") bits missing" said
}

test_a_git_url_installs() {
    new_environment
    environment/bin/pip install -q --no-build-isolation "git+file://$ROOT@$(git -C "$ROOT" rev-parse HEAD)"
    does_its_main_job environment/bin/python
    [[ -f $(echo environment/lib/python3*/site-packages/libppl/py.typed) ]]
}

test_a_wheel_from_a_source_distribution_stands_alone_and_serves_another_python() {
    new_environment
    make -s -C "$ROOT" dist DIST_DIR="$PWD" && tar xf libppl-*.tar.gz && mv libppl-*/ source
    (cd source && ../environment/bin/python -W ignore setup.py -q sdist)
    environment/bin/pip wheel -q --no-build-isolation --no-deps --no-cache-dir source/dist/*.tar.gz
    rm -r source
    environment/bin/pip install -q libppl-*.whl
    does_its_main_job environment/bin/python

    site=$(echo "$PWD"/environment/lib/python3*/site-packages)
    expect_equal "$(nm -D "$site"/libppl/*.so | grep -c ' ppl_')" 0
    mkdir alone && mv "$site/libppl" alone
    PYTHONPATH=alone does_its_main_job "$PYTHON"
}

run_tests
