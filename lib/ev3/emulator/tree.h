/* ev3dev's files, served in a folder. */
#ifndef PPL_EV3_EMULATOR_TREE_H
#define PPL_EV3_EMULATOR_TREE_H

#include "ev3/attribute.h"
#include "ev3/emulator/machine.h"

enum { EV3_TREE_PIPES = EV3_WHEELS + EV3_CALL_ANSWERED };

typedef struct ppl_ev3_tree {
    ppl_ev3_machine *machine;     /* set before opening */
    char root[EV3_PATH_ROOM / 2]; /* "" unless this emulator made it */
    int pipes[EV3_TREE_PIPES];    /* each wheel's command, then each call's light; or -1 */
    double paused_until;          /* the machine waits for the second wheel's command until then */
    bool plugged[EV3_SENSORS];
    uint32_t numbers[EV3_SENSORS], plug_ins;     /* a sensor gets a new number each time */
    char shown[EV3_SENSORS + EV3_WHEELS][2][16]; /* the changing attributes, as last written */
} ppl_ev3_tree;

ppl_status ppl_ev3_tree_open(ppl_ev3_tree *tree, const char *root, ppl_error *error);

/* Waits until the deadline at most, and does what came. */
ppl_status ppl_ev3_tree_turn(ppl_ev3_tree *tree, double deadline, ppl_error *error);
void ppl_ev3_tree_close(ppl_ev3_tree *tree);

#endif
