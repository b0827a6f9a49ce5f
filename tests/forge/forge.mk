# The workflows and the action, against the programs that check and run them.
FORGE_TOOLS ?= $(abspath $(BUILD))/forge-tools

.PHONY: lint-workflows test-forge

lint: lint-workflows
lint-workflows: all
	.ci/install-forge $(FORGE_TOOLS) actionlint
	PATH="$(FORGE_TOOLS)/bin:$$PATH" tests/forge/lint-workflows.sh $(abspath $(PERFGATE))

# As root, and with no network but loopback: act tries to reach outside even when told not to.
test-forge: all
	.ci/install-forge $(FORGE_TOOLS) act gitea
	PATH="$(FORGE_TOOLS)/bin:$$PATH" PERFGATE=$(abspath $(PERFGATE)) unshare --net \
	    $(PYTHON) -B -m pytest -q -p no:cacheprovider tests/forge
