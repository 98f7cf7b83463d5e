# A first run: both programs, ending in one page of figures. And the figures of the README.

DEMO := $(BUILD)/demo
RUN_IN = cd $(1) && PATH="$(abspath $(BUILD))/bin:$$PATH" &&

.PHONY: demo figures
demo: all ## Explore a maze, map a room, seek a light, and draw them on one page
	@mkdir -p $(DEMO)
	$(BUILD)/bin/ppl-pig --log $(DEMO)/explorer.csv --save $(DEMO)/explorer.ppl
	@echo
	$(BUILD)/bin/ppl-pig --body room --steps 3200 --save $(DEMO)/room.ppl
	@echo
	$(BUILD)/bin/ppl-learn --agent context,dirichlet-q --runs 20 --log $(DEMO)/seeker.csv
	@echo
	$(BUILD)/bin/ppl-report $(DEMO)/explorer.csv $(DEMO)/explorer.ppl $(DEMO)/room.ppl \
	    $(DEMO)/seeker.*.csv --output $(DEMO)/report.html
	@echo "Open $(DEMO)/report.html in a browser."

FIGURES := $(BUILD)/figures

figures: all ## Draw docs/figures again
	@mkdir -p $(FIGURES) docs/figures
	$(call RUN_IN,$(FIGURES)) \
	    ppl-pig --strategy plan,greedy,random --runs 50 --log pig.csv >/dev/null && \
	    ppl-learn --agent context,dirichlet-q --runs 50 --log light.csv >/dev/null && \
	    ppl-report plan=pig.plan.csv greedy=pig.greedy.csv random=pig.random.csv --most-states 1 \
	        context=light.context.csv dirichlet-q=light.dirichlet-q.csv --figures . && \
	    ppl-pig --body arena:triangle --steps 1400 --log robot.csv --save robot.ppl >/dev/null && \
	    ppl-report RoMADS=robot.csv RoMADS=robot.ppl --figures robot && \
	    ppl-pig --body room --steps 1000 --save room.ppl >/dev/null && \
	    ppl-report room.ppl --figures room
	cp $(FIGURES)/room/map.room.svg docs/figures/room.svg
	cp $(FIGURES)/missing.svg $(FIGURES)/steps.svg docs/figures/
	cp $(FIGURES)/robot/graph.RoMADS.0.svg docs/figures/graph.svg
