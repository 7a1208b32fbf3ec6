MODULES = twice
PGXS := $(shell pg_config --pgxs)
include $(PGXS)
