# Little and Sommer's comparison of strategies, in each kind of world under the prior that fits it.

STUDY_RUNS ?= 200
STUDY_STRATEGIES := random,least-taken,counter,peig-q,greedy,vi,plan,vi-oracle,unembodied

# The arguments are the world, the prior and the number of steps.
explore_study = $< --body $(1) --prior $(2) --steps $(3) --runs $(STUDY_RUNS) \
    --strategy $(STUDY_STRATEGIES)

.PHONY: explore-study
explore-study: $(BUILD)/bin/ppl-pig ## Compare the explorer's strategies in three kinds of world
	$(call explore_study,dense,dirichlet:1,3200)
	$(call explore_study,maze,neighbours:0.25,3200)
	$(call explore_study,123,123,400)
