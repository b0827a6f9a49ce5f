# The project's goals for the kernels. The suite itself is built by kernels/Makefile.
KERNELS_OUT := $(abspath $(BUILD))/kernels
KERNELS_MAKE = PKG_CONFIG_PATH=$(abspath $(BUILD))/lib/pkgconfig $(MAKE) -C kernels \
               --no-print-directory OUT=$(KERNELS_OUT) LDFLAGS="$(SANITIZERS) $(LDFLAGS)" \
               CFLAGS="$(WARNINGS) $(SANITIZERS) $(CFLAGS)"
KERNELS_LIBS := $(KERNELS_OUT)/libkernels.a -pthread -ldl -lm
KERNELS_TESTS := $(call objects,$(wildcard tests/kernels/*.c) tests/unit/main.c)

.PHONY: kernels test-kernels bench-kernels

kernels: harness
	@$(KERNELS_MAKE) $(KERNELS_OUT)/bench

test: test-kernels

# The second program has the portable kernels at the width of AVX-512.
test-kernels: kernels $(KERNELS_TESTS)
	@$(KERNELS_MAKE) $(KERNELS_OUT)/wide.o
	@$(call run_kernel_tests,test_kernels)
	@$(call run_kernel_tests,test_wide_kernels,$(KERNELS_OUT)/wide.o,portable)
	@$(KERNELS_OUT)/bench --check >$(KERNELS_OUT)/check.txt || ! cat $(KERNELS_OUT)/check.txt

run_kernel_tests = $(CC) $(SANITIZERS) $(LDFLAGS) $(KERNELS_TESTS) $(2) $(KERNELS_LIBS) \
                   $(shell pkg-config --libs check) -o $(KERNELS_OUT)/$(1) && \
                   KERNELS_ISA=$(3) $(KERNELS_OUT)/$(1)

# Against the libraries on the sizes in GEMM_SIZES, and then against the memory's bandwidth.
bench-kernels: kernels $(call objects,tests/bench/sgemm_table.c)
	@$(CC) $(SANITIZERS) $(LDFLAGS) $(filter %.o,$^) $(KERNELS_LIBS) -o $(KERNELS_OUT)/sgemm_table
	@$(KERNELS_OUT)/sgemm_table
	@tests/bench/bandwidth.sh $(KERNELS_OUT)/bench

$(BUILD)/obj/tests/kernels/%.o $(BUILD)/obj/tests/bench/sgemm_table.o: GATE_CPPFLAGS += -Ikernels
tidy/kernels/%.c tidy/tests/kernels/%.c tidy/tests/bench/sgemm_table.c: TIDY_FLAGS += -Ikernels
ifeq ($(shell uname -m),x86_64)
tidy/kernels/%.simd.c: TIDY_FLAGS += -DSIMD_AVX2 -mavx2 -mfma -mf16c
endif
