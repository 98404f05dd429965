/* Builds at once what queries would otherwise build a step at a time. */
#ifndef GPI_ACCEL_PREPARE_H
#define GPI_ACCEL_PREPARE_H

#include "accel/accel.h"
#include "base/parallel.h"

/* Syncs and builds up to a tier, posed vertices included. Until the scene's next edit, syncing and
 * queries then only read. */
gp_status gpi_accel_prepare(gpi_accel *accel, gp_tier tier, gpi_pool *pool, gp_error *error);

/* Prepares clusters for the length of one query. Releasing, with the same `held`, lets later ones
 * build again unless the caller had prepared. */
gp_status gpi_accel_hold(gpi_accel *accel, gpi_pool *pool, bool *held, gp_error *error);

/* Builds what a batch of rays or points is worth, after a sync. One that runs `in_parallel` is held
 * in the same way. */
gp_status gpi_accel_expect(gpi_accel *accel, uint64_t queries, bool in_parallel, gpi_pool *pool,
                           bool *held, gp_error *error);

void gpi_accel_release(gpi_accel *accel, bool held);

#endif
