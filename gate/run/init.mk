# What `perfgate init` copies into a repository: the templates, the action, and perfgate's source.
SHARE := $(BUILD)/share/perfgate
TEMPLATES := $(patsubst gate/run/init/%,$(SHARE)/%,$(wildcard gate/run/init/*))
SHARED_FILES := $(TEMPLATES) $(SHARE)/action.yml $(SHARE)/source.tar.gz
ACTION_SOURCE := $(sort Makefile LICENSE action.yml $(wildcard .ci/install-packages .ci/packages/build*) \
                   $(shell find .github/action gate reporters -type f))
INSTALLED += $(patsubst $(BUILD)/%,%,$(SHARED_FILES))

all: $(SHARED_FILES)

$(TEMPLATES): $(SHARE)/%: gate/run/init/%
	@install -D -m 644 $< $@

$(SHARE)/action.yml: action.yml
	@install -D -m 644 $< $@

# Reproducible, so that anybody can check a copy against the source.
$(SHARE)/source.tar.gz: $(ACTION_SOURCE)
	@mkdir -p $(@D)
	@tar --format=gnu --owner=0 --group=0 --numeric-owner --mtime=@0 --mode=go=rX,u+w \
	    -I 'gzip -n' -cf $@ $^
