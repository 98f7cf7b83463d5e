/* An emulator: a machine, and one server through which a robot program reaches it. */
#ifndef PPL_EV3_EMULATOR_EMULATOR_H
#define PPL_EV3_EMULATOR_EMULATOR_H

#include "ev3/emulator/server.h"
#include "ev3/emulator/tree.h"

struct ppl_ev3_emulator {
    ppl_ev3_machine machine;
    ppl_ev3_server server;
    ppl_ev3_tree tree;
    char spec[EV3_PATH_ROOM];
};

#endif
