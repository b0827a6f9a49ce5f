.PHONY: bench-reports
bench-reports: $(PERFGATE)
	$(PYTHON) -B tests/reports/bench.py $(PERFGATE)
