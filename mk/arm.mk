# The EV3's processor: cross-building for ARMv5 without floating-point hardware, and testing there.

ARM := arm-linux-gnueabi
SYSROOT := $(abspath build-arm/sysroot)
ARM_LIBRARIES := $(SYSROOT)/usr/lib/$(ARM):$(SYSROOT)/lib/$(ARM)
QEMU := qemu-arm -cpu arm926 -L /usr/$(ARM) -E LD_LIBRARY_PATH=$(ARM_LIBRARIES)
ARM_MAKE = PKG_CONFIG_LIBDIR=$(SYSROOT)/usr/lib/$(ARM)/pkgconfig PKG_CONFIG_SYSROOT_DIR=$(SYSROOT) \
    $(MAKE) --no-print-directory BUILD=build-arm CC=$(ARM)-gcc AR=$(ARM)-ar \
    CPPFLAGS="-isystem $(SYSROOT)/usr/include" \
    LDFLAGS="-L$(SYSROOT)/usr/lib/$(ARM) -Wl,-rpath-link,$(ARM_LIBRARIES)"

$(SYSROOT)/ready:
	scripts/arm-sysroot $(SYSROOT) && touch $@

# Long statistical studies, too slow with emulated floating point, and what only a host runs.
NOT_ON_ARM := .sh test_explorer_figures test_priors test_adapt test_corridors test_memory \
    test_model_memory test_explorer_rewards test_graph test_reckoning test_episodes test_coping \
    test_hidden.c test_mixture test_observations test_explorer_saving test_choices.c \
    test_shortage test_study_faults test_caps tests/fuzz tests/link tests/report tests/sensors

.PHONY: arm check-arm
arm: $(SYSROOT)/ready ## Cross-build for the EV3, into build-arm
	+@$(ARM_MAKE) all

check-arm: arm all ## Run the C tests under qemu, and trade checkpoints with this machine
	+@EMULATOR="$(QEMU)" $(ARM_MAKE) check EXCEPT="$(NOT_ON_ARM) $(EXCEPT)"
	@EMULATOR="$(QEMU)" BUILD=$(abspath $(BUILD)) tests/run tests/project/across_machines.sh

$(BUILD)/bench/footprint: $(BUILD)/obj/bench/footprint/main.o $(STATIC_LIBS)
	@mkdir -p $(@D)
	@$(LINK) $< $(ALL_LIBS) -o $@

# Without glibc's cache of freed blocks, which would count as in use.
.PHONY: footprint
footprint: arm ## Give the code size and the agents' memory on ARMv5
	+@$(ARM_MAKE) build-arm/bench/footprint
	@$(ARM)-size build-arm/lib/*.so
	@$(QEMU) -E GLIBC_TUNABLES=glibc.malloc.tcache_count=0 build-arm/bench/footprint
