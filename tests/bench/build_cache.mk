.PHONY: bench-build-cache
bench-build-cache: all
	PERFGATE=$(abspath $(PERFGATE)) $(PYTHON) -B tests/bench/build_cache.py
