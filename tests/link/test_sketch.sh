# The Arduino sketch as it is built for an ATmega328P, on a simulated one.
source "$(dirname "$0")/../support/script.sh"

test_the_built_sketch_drives_its_pins_and_answers() {
    need_program avr-g++
    [[ -d ${ARDUINO:-/usr/share/arduino/hardware/arduino/avr} ]] || skip "no Arduino core"
    [[ -d /usr/include/simavr ]] || skip "simavr's library is not installed"
    MAKEFLAGS= make -s -C "$ROOT" firmware BUILD="$PWD" >/dev/null
    cc -O2 "$ROOT/tests/link/board/board.c" -lsimavr -o board
    ./board firmware/romads.elf <<'END' | sed -n '/^# RoMADS/,$p' >said
1 act 0 *60D4
70000 hello *B257
70001 reset *3E52
70002 act 0 *5428
70002 act 0 *5428
70003 act 0 *EC49
70004 act 1 *E52C
70005 act 2 *6D2E
4294967295 act 3 *5732
END
    diff - said <<'END'
# RoMADS ready
1 error restarted *A92B
70000 ok ppl-body 1 states=16 actions=4 traits=hidden-state *10FA
70001 ok state=0 *AF88
70002 ok state=6 *CAD1
wheels 1 1 for 200 ms
70002 ok state=6 *CAD1
70003 ok state=6 *C9A4
70004 ok state=6 *C1EF
wheels 1 -1 for 400 ms
70005 ok state=6 *C29A
wheels -1 1 for 400 ms
4294967295 ok state=6 *99EF
wheels 1 -1 for 800 ms
END
}

run_tests
