.PHONY: bench-baseline

$(BUILD)/bench/baseline_replay: $(BUILD)/obj/tests/bench/baseline_replay.o $(GATE_ARCHIVE)
	@mkdir -p $(@D)
	$(CC) $(SANITIZERS) $(LDFLAGS) $^ $(GATE_LIBS) -o $@

# HISTORIES is a folder with the public histories that docs/baselines.md names.
# BASELINE_PARTS chooses among window, steps and scale.
bench-baseline: all $(BUILD)/bench/baseline_replay
	PERFGATE=$(abspath $(PERFGATE)) $(PYTHON) -B tests/bench/baseline.py $(BUILD)/bench \
	    $(if $(HISTORIES),--histories $(HISTORIES)) $(BASELINE_PARTS)
