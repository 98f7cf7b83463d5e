# Building and installing as a new user would, from outside the checkout.
source "$(dirname "$0")/../support/script.sh"
unset MAKEFLAGS MFLAGS MAKELEVEL
checkout_build=$BUILD
unset BUILD

make_here() { make --no-print-directory -s -j"$(nproc)" "$@"; }
need_git() { git -C "$ROOT" rev-parse HEAD >/dev/null 2>&1 || skip "not a git checkout"; }
install_checkout() { make_here -C "$ROOT" BUILD="$checkout_build" "$@" >/dev/null; }

write_user_program() {
    cat >"$1" <<'END'
#include <ppl/ppl.h>
#include <stdio.h>
int main(void)
{
    const double alpha[] = {1, 1};
    const ppl_seed seed = {1, 0};
    double bits = 0;
    ppl_body *body = NULL;
    if (ppl_pig_bits(2, alpha, &bits) || ppl_body_open("dense", NULL, seed, NULL, &body, NULL))
        return 1;
    printf("%.4f %u\n", bits, ppl_body_describe(body)->states);
    ppl_body_free(body);
    return 0;
}
END
}

use_prefix() {
    export PKG_CONFIG_PATH=$1/lib/pkgconfig
    write_user_program user.c
    cc -std=c99 user.c $(pkg-config --cflags --libs "${2:-ppl}") -o shared
    expect_equal "$(./shared)" "0.0817 10"
}

test_a_tarball_installs_links_every_way_and_uninstalls() {
    need_git
    make_here -C "$ROOT" dist DIST_DIR="$PWD"
    tar xf libppl-*.tar.gz
    make_here -C libppl-*/ install PREFIX="$PWD/prefix" CFLAGS=-O0 >/dev/null
    mv libppl-*/ source

    use_prefix "$PWD/prefix"
    cc -static user.c $(pkg-config --static --cflags --libs ppl) -o static
    c++ -x c++ user.c $(pkg-config --cflags --libs ppl) -o cxx
    c++ -static -x c++ user.c $(pkg-config --static --cflags --libs ppl) -o static-cxx
    expect_equal "$(./static; ./cxx; ./static-cxx)" $'0.0817 10\n0.0817 10\n0.0817 10'
    for part in io link ev3 report study; do use_prefix "$PWD/prefix" ppl-$part; done
    expect_equal "$(prefix/bin/ppl-pig --json | jq .states)" 36
    [[ -f prefix/share/man/man3/ppl_kl_bits.3 && -f prefix/share/man/man1/ppl-pig.1 ]]

    make_here -C source uninstall PREFIX="$PWD/prefix" >/dev/null
    expect_equal "$(find prefix ! -type d)" ""
}

test_a_clone_builds_with_only_gsl_and_says_what_it_left_out() {
    need_git
    git clone -q "file://$ROOT" clone
    mkdir only-gsl
    cp "$(pkg-config --variable=pcfiledir gsl)/gsl.pc" only-gsl
    said=$(PKG_CONFIG_LIBDIR=$PWD/only-gsl make_here -C clone install PREFIX="$PWD/prefix" CFLAGS=-O0)
    [[ $said == *"Left out: checkpoint files"*"Left out: the EV3 over USB"* ]] || fail "$said"
    use_prefix "$PWD/prefix"
}

test_cmake_finds_it_shared_and_static() {
    need_program cmake
    install_checkout install PREFIX="$PWD/prefix"
    write_user_program user.c
    cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.13)
project(user C)
find_package(PkgConfig REQUIRED)
pkg_check_modules(PPL REQUIRED IMPORTED_TARGET ppl)
add_executable(shared user.c)
target_link_libraries(shared PkgConfig::PPL)
add_executable(static user.c)
target_include_directories(static PRIVATE ${PPL_STATIC_INCLUDE_DIRS})
target_link_libraries(static -static ${PPL_STATIC_LDFLAGS})
END
    cmake -S . -B made -DCMAKE_PREFIX_PATH="$PWD/prefix" >/dev/null
    cmake --build made >/dev/null
    expect_equal "$(made/shared; rm -r prefix; made/static)" $'0.0817 10\n0.0817 10'
}

test_destdir_stages_and_another_libppl_is_left_alone() {
    install_checkout install DESTDIR="$PWD/a stage" PREFIX=/usr
    grep -qx prefix=/usr "a stage/usr/lib/pkgconfig/ppl.pc"
    expect_equal "$(grep -c rpath "a stage/usr/lib/pkgconfig/ppl.pc")" 0

    mkdir -p prefix/lib
    echo polyhedra >prefix/lib/libppl.a
    expect_failure 2 LINK_NAME install_checkout install PREFIX="$PWD/prefix"
    expect_failure 2 LINK_NAME install_checkout uninstall PREFIX="$PWD/prefix"
    cp -a "$checkout_build/obj" obj
    make_here -C "$ROOT" BUILD="$PWD" install PREFIX="$PWD/prefix" LINK_NAME=curious >/dev/null
    use_prefix "$PWD/prefix"
    expect_equal "$(cat prefix/lib/libppl.a)" polyhedra
}

run_tests
