/* The ways that frames reach a brick. Deadlines and statuses are those of ppl/stream.h. */
#ifndef PPL_EV3_TRANSPORT_H
#define PPL_EV3_TRANSPORT_H

#include <ppl/stream.h>

typedef struct ppl_ev3_transport {
    /* The host outlives self. */
    ppl_status (*open)(const char *address, double deadline, const ppl_host *host, void **self,
                       ppl_error *error);
    /* Sends one frame, in one write. */
    ppl_status (*send)(void *self, size_t size, const uint8_t *frame, double deadline,
                       ppl_error *error);
    /* Gives from 1 to EV3_MAX_FRAME bytes, which need not be a whole frame. */
    ppl_status (*receive)(void *self, double deadline, uint8_t *bytes, size_t *count,
                          ppl_error *error);
    void (*close)(void *self);
} ppl_ev3_transport;

extern const ppl_ev3_transport ppl_ev3_usb, ppl_ev3_bluetooth, ppl_ev3_serial, ppl_ev3_tcp;

enum { EV3_ADDRESS_ROOM = 512 };

/*
 * Listens at ADDRESS:PORT for a brick's beacon, and answers it. Gives HOST:PORT/SERIAL, which
 * ppl_ev3_tcp can open.
 */
ppl_status ppl_ev3_discover(const char *listen, double deadline, const ppl_host *host,
                            char address[EV3_ADDRESS_ROOM], ppl_error *error);

/* Tells whether text is a beacon, and if so gives its port and serial number. */
bool ppl_ev3_parse_beacon(const char *text, uint16_t *port, char serial[13]);

#endif
