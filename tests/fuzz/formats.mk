# Needs clang. What the fuzzer finds stays in $(FUZZ_BUILD), where a later run takes it up.
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_SECONDS ?= 180

.PHONY: fuzz-formats

fuzz-formats:
	$(MAKE) BUILD=$(FUZZ_BUILD) CC=clang SANITIZE=1 CFLAGS='-O1 -g -fsanitize=fuzzer-no-link' \
	    $(FUZZ_BUILD)/fuzz_formats
	mkdir -p $(FUZZ_BUILD)/corpus
	G_DEBUG=fatal-warnings G_SLICE=always-malloc $(FUZZ_BUILD)/fuzz_formats \
	    -max_total_time=$(FUZZ_SECONDS) -timeout=5 -artifact_prefix=$(FUZZ_BUILD)/ \
	    $(FUZZ_BUILD)/corpus tests/fuzz/formats

$(BUILD)/fuzz_formats: $(call objects,tests/fuzz/formats.c gate/run/compare_case.c \
                         $(wildcard $(patsubst %,gate/%/*.c,formats judge model stats base)))
	$(CC) $(SANITIZERS) -fsanitize=fuzzer $(LDFLAGS) $^ $(GATE_LIBS) -o $@ \
	    -Wl,--wrap=g_intern_string,--wrap=g_intern_static_string
