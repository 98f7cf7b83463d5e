# The light experiment for every agent and baseline. `make light-study LIGHT_RUNS=100` is quicker.

LIGHT_STUDY := $(BUILD)/examples/light_study/study

$(LIGHT_STUDY): $(call objects_of,$(call sources_in,examples/light_study))

.PHONY: light-study
light-study: $(LIGHT_STUDY) ## Compare the light seekers on the paper's experiment
	@$(LIGHT_STUDY) $(LIGHT_RUNS)

examples: $(LIGHT_STUDY)
check: $(if $(call only,tests/context/test_study.sh),$(LIGHT_STUDY))
