# Goes on where it stopped; remove the folder to start again. ARGS is as for bisection.py --help.
.PHONY: bench-bisect
bench-bisect: all
	PERFGATE=$(abspath $(PERFGATE)) $(PYTHON) -B tests/bench/bisection.py $(BUILD)/bench-bisect $(ARGS)
