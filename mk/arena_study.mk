# Nilles's study of the RoMADS robot, repeated in the simulated arenas.

ARENA_STUDY := $(BUILD)/bench/arena-study
RUNS ?= 100

$(BUILD)/obj/bench/arena_study/%.o: EXTRA = -Ibench

$(ARENA_STUDY): $(call objects_of,$(call sources_in,bench/arena_study) bench/harness.c) \
    $(STATIC_LIBS)
	@mkdir -p $(@D)
	@$(LINK) $(filter %.o,$^) $(ALL_LIBS) -o $@

.PHONY: arena-study
arena-study: $(ARENA_STUDY) ## Compare PIG with random actions in the arenas, over RUNS runs
	@$< $(RUNS) "$(ONLY)"

check: $$(if $$(call only,tests/worlds/test_arena_study.sh),$(ARENA_STUDY))
