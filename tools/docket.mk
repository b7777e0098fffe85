# docket.mk: Docket's team path, from a failing test to a closed docket, as make targets.
#
#     DOCKET_TEST = pytest -q
#     include docket.mk
#
# `make docket-help` lists the steps. It needs GNU make 3.81 or later, a POSIX sh and the five Docket tools.
#
# make compares timestamps, which cannot tell whether evidence is stale, so make only picks the step. The work is done by
# a shell script that ships inside docket-lint, and so always fits the tools. Read it with: docket-lint --step help script

docket_steps := unpack capture draft check replay freeze send resend rerun close abandon remove pack
docket_targets := $(addprefix docket-,help $(docket_steps))
docket_settings := DOCKET_TEST DOCKET_SETUP DOCKET_FILES DOCKET_CLIENT DOCKET_SSH DOCKET_CAPTURE_FLAGS DOCKET_GATE_FLAGS \
  DOCKET_AS DOCKET_NOTE DOCKET_ALLOW_SECRETS
# These names may mean something else to the makefile's own targets.
docket_shared_settings := SCRATCH FROM

# A value from a makefile is expanded as usual. One from the command line or the environment is taken as typed.
docket_is_typed = $(filter command environment,$(origin $1))
docket_quote = '$(subst ','\'',$1)'
docket_assign = $1=$(call docket_quote,$(if $(call docket_is_typed,$1),$(value $1),$($1)));
docket_values = $(foreach name,$(docket_shared_settings) $(docket_settings),$(call docket_assign,$(name)))

# make expands what it exports: command-line variables, and after a bare `export`, everything.
unexport docket_steps docket_targets docket_settings docket_shared_settings docket_is_typed docket_quote docket_assign
unexport docket_values docket_goal docket_earlier
unexport $(foreach name,$(docket_settings) $(if $(filter docket-%,$(value MAKECMDGOALS)),$(docket_shared_settings)), \
  $(if $(filter command,$(origin $(name))),$(name)))

docket_goal := $(.DEFAULT_GOAL)

.PHONY: $(docket_targets)
$(docket_targets): export docket_assignments = $(docket_values)
$(docket_targets):
	@sh -ec 'script=$$(docket-lint --step "$$1" script); eval "$$docket_assignments $$script"' docket.mk $(@:docket-%=%)

# Steps that are asked for together run in the path's order, even under -j. No step ever starts another.
docket_earlier :=
$(foreach step,$(filter $(value MAKECMDGOALS),$(docket_targets)), \
  $(eval $(step): | $(docket_earlier))$(eval docket_earlier := $(step)))

.DEFAULT_GOAL := $(docket_goal)
