/**
 * ppl/ppl.h - agents that learn a world out of curiosity
 *
 * This header brings in the whole core. These rules hold for every call.
 *
 * Arguments: the handle comes first, then inputs with a length before its array, then results,
 * then the ppl_error. Pointers must not be NULL unless the call says so.
 *
 * Ownership: what a call named new, open, read or load makes, the caller frees with the matching
 * free call, which accepts NULL. Any other pointer that a call returns is borrowed.
 *
 * Threads: the library has no mutable globals. Separate handles may be used on separate threads,
 * and any number of threads may share a handle through calls that take it as const.
 *
 * Units: a name says its unit, such as bits. The library never prints, exits or aborts.
 */
#ifndef PPL_PPL_H
#define PPL_PPL_H

#include <ppl/agent.h>
#include <ppl/archive.h>
#include <ppl/arrays.h>
#include <ppl/body.h>
#include <ppl/cassandra.h>
#include <ppl/catalog.h>
#include <ppl/choices.h>
#include <ppl/conformance.h>
#include <ppl/context_agent.h>
#include <ppl/dirichlet.h>
#include <ppl/dirichlet_q.h>
#include <ppl/explorer.h>
#include <ppl/information.h>
#include <ppl/knowledge.h>
#include <ppl/labels.h>
#include <ppl/map.h>
#include <ppl/memory.h>
#include <ppl/model.h>
#include <ppl/model_type.h>
#include <ppl/policy.h>
#include <ppl/prediction.h>
#include <ppl/prior.h>
#include <ppl/q_table.h>
#include <ppl/random.h>
#include <ppl/registry.h>
#include <ppl/run.h>
#include <ppl/sensors.h>
#include <ppl/settings.h>
#include <ppl/situations.h>
#include <ppl/softmax.h>
#include <ppl/statistics.h>
#include <ppl/status.h>
#include <ppl/strategy.h>
#include <ppl/view.h>

#endif
