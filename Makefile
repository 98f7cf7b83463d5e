# libppl. `make help` lists the targets; each fragment in mk/ does one job.

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDEXPANSION:
.SECONDARY:
MAKEFLAGS += --no-builtin-rules

# Settings of your own, kept out of git.
-include local.mk

include mk/config.mk
include mk/build.mk
include $(filter-out mk/config.mk mk/build.mk,$(wildcard mk/*.mk))

.PHONY: help clean
help: ## List these targets
	@grep -h '^[a-z-]*:.*## ' Makefile mk/*.mk | sed 's/:.*## /\t/' | sort | expand -t 16

clean: ## Remove everything that was built
	rm -rf $(BUILD)
