# How many actions it takes to map worlds whose places look alike, and how well they are predicted.

MAP_STUDY := $(BUILD)/bench/map-study
MAP_RUNS ?= 20
MAP_SEED ?= 7319
DATA ?= ../shared/data

$(BUILD)/obj/bench/map_study/%.o: EXTRA = -Ibench

$(MAP_STUDY): $(call objects_of,$(call sources_in,bench/map_study) bench/harness.c) $(STATIC_LIBS)
	@mkdir -p $(@D)
	@$(LINK) $(filter %.o,$^) $(ALL_LIBS) -o $@

.PHONY: map-study
map-study: $(MAP_STUDY) ## Measure the learning of hidden states; ONLY=word picks worlds
	@$< $(MAP_RUNS) $(MAP_SEED) $(DATA) "$(ONLY)"

check: $$(if $$(call only,tests/hidden/test_map_study.sh),$(MAP_STUDY))
