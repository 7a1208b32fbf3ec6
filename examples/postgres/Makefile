MODULES = twice
include $(shell pg_config --pgxs)
