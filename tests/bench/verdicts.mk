# Goes on where it stopped; remove the folder to start again. ARGS is as for verdicts.py --help.
.PHONY: bench-verdicts
bench-verdicts: all
	.ci/install-packages bench
	PERFGATE=$(abspath $(PERFGATE)) $(PYTHON) -B tests/bench/verdicts.py $(BUILD)/bench-verdicts $(ARGS)
