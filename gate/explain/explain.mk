LIBRARIES += libdw

# These loops measure the machine, so no choice of flags may slow them.
$(call objects,gate/explain/peak.c): override CFLAGS += -O2 -ffp-contract=fast -falign-loops=64
$(call objects,gate/explain/peak.c): SANITIZERS :=
