# The light experiment on an emulated EV3 in many rooms. `make ev3-study EV3_SEEDS=10` is quicker.

EV3_STUDY := $(BUILD)/bench/ev3-study
EV3_SEEDS ?= 100

$(BUILD)/obj/bench/ev3_study/%.o: EXTRA = -Ibench -Ilib

$(EV3_STUDY): $(call objects_of,$(call sources_in,bench/ev3_study) bench/harness.c) $(STATIC_LIBS)
	@mkdir -p $(@D)
	@$(LINK) $(filter %.o,$^) $(ALL_LIBS) -o $@

.PHONY: ev3-study
ev3-study: $(EV3_STUDY) ## Run both seekers on the emulated EV3, in real and changing rooms
	@$< $(EV3_SEEDS)

check: $$(if $$(call only,tests/ev3/test_study.sh),$(EV3_STUDY))
