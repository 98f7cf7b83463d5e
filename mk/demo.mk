# A first run: both programs, ending in one page of figures. And the figures of the README.

DEMO := $(BUILD)/demo
RUN_IN = cd $(1) && PATH="$(abspath $(BUILD))/bin:$$PATH" &&

.PHONY: demo figures
demo: all ## Map a room whose cells look alike, explore a maze, seek a light, and draw it all
	@rm -rf $(DEMO) && mkdir -p $(DEMO)
	$(BUILD)/bin/ppl-pig --body room --steps 1200 --log $(DEMO)/room.csv --save $(DEMO)/room.ppl
	@echo
	$(BUILD)/bin/ppl-pig --strategy plan,random --runs 10 --log $(DEMO)/maze.csv --save $(DEMO)/maze.ppl
	@echo
	$(BUILD)/bin/ppl-learn --agent context,dirichlet-q --runs 10 --log $(DEMO)/light.csv \
	    --save $(DEMO)/light.ppl
	@echo
	$(BUILD)/bin/ppl-report $(DEMO)/room.* $(DEMO)/maze.* $(DEMO)/light.* --output $(DEMO)/report.html
	@echo "Open $(DEMO)/report.html in a browser. It begins with the map of the room."

FIGURES := $(BUILD)/figures

figures: all ## Draw docs/figures again
	@mkdir -p $(FIGURES) docs/figures
	$(call RUN_IN,$(FIGURES)) \
	    ppl-pig --strategy plan,greedy,random --runs 50 --log pig.csv >/dev/null && \
	    ppl-learn --agent context,dirichlet-q --runs 50 --log light.csv >/dev/null && \
	    ppl-report plan=pig.plan.csv greedy=pig.greedy.csv random=pig.random.csv \
	        context=light.context.csv dirichlet-q=light.dirichlet-q.csv --figures . && \
	    ppl-pig --body arena:triangle --steps 1400 --log robot.csv --save robot.ppl >/dev/null && \
	    ppl-report RoMADS=robot.csv RoMADS=robot.ppl --figures robot && \
	    ppl-pig --body room --steps 1200 --log room.csv --save room.ppl >/dev/null && \
	    ppl-report room.csv room.ppl --figures room
	cp $(FIGURES)/room/map.room.svg docs/figures/room.svg
	cp $(FIGURES)/missing.svg $(FIGURES)/steps.svg docs/figures/
	cp $(FIGURES)/robot/graph.RoMADS.0.svg docs/figures/graph.svg
