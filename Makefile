# Builds and installs the commands, libllconv and libbcinfo, on systems with ELF and GNU's binary tools.
#
#     make && make install PREFIX=DIR

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
PROFILE ?= release
CARGO ?= cargo
CARGO_TARGET_DIR ?= target
OBJCOPY ?= objcopy
CXXFLAGS ?= -O2
# What Rust's runtime needs, beside the C library and the unwinder.
SYSTEM_LIBS ?= -lpthread -ldl -lm

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
# The number in the sonames. It changes only if a program must be built again.
ABI := 0
SOURCE := bindings/c
BUILT := $(CARGO_TARGET_DIR)/$(patsubst dev,debug,$(PROFILE))
OUT := $(BUILT)/c
COMMANDS := llconv bcinfo
LIBRARIES := llconv bcinfo

.PHONY: all install cargo
.DELETE_ON_ERROR:

all: $(LIBRARIES:%=$(OUT)/lib%.a) $(LIBRARIES:%=$(OUT)/lib%.so)

# Cargo knows what is out of date. Under sudo there may be none, and then what was built before is installed.
cargo:
	$(if $(or $(shell command -v $(firstword $(CARGO))),$(if $(wildcard $(BUILT)/libllconv_c.a),,missing)),\
	  $(CARGO) build --locked --profile $(PROFILE) --target-dir $(CARGO_TARGET_DIR) -p llconv -p llconv-c)

$(BUILT)/libllconv_c.a: cargo ;

# One object in which only our own functions are global, so that a program can link another Rust library beside it.
$(LIBRARIES:%=$(OUT)/%-engine.o): $(OUT)/%-engine.o: $(BUILT)/libllconv_c.a
	mkdir -p $(OUT)
	$(LD) -r --strip-debug --force-group-allocation --whole-archive $< -o $@
	$(OBJCOPY) --wildcard --keep-global-symbol='$*_*' -R .llvmbc -R .llvmcmd $@

$(OUT)/bcinfo.o: $(SOURCE)/bcinfo/bcinfo.cpp $(wildcard $(SOURCE)/bcinfo/*.h $(SOURCE)/include/bcinfo/*.h)
	mkdir -p $(OUT)
	$(CXX) -std=c++11 -fPIC -I$(SOURCE)/include $(CPPFLAGS) $(CXXFLAGS) -c $< -o $@

$(OUT)/libllconv.a $(OUT)/libllconv.so: $(OUT)/llconv-engine.o
$(OUT)/libbcinfo.a $(OUT)/libbcinfo.so: $(OUT)/bcinfo-engine.o $(OUT)/bcinfo.o
$(OUT)/libllconv.so: LINKER = $(CC)
$(OUT)/libbcinfo.so: LINKER = $(CXX)

$(OUT)/lib%.a:
	rm -f $@
	$(AR) rcsD $@ $^

$(OUT)/lib%.so:
	$(LINKER) -shared $(LDFLAGS) -Wl,-soname,$(@F).$(ABI),--version-script=$(SOURCE)/package/$*.map \
	  -Wl,--gc-sections,--as-needed,--no-undefined,-z,noexecstack,-z,relro,-z,now $^ $(SYSTEM_LIBS) -o $@

FILL_IN = sed -e 's|@VERSION@|$(VERSION)|' -e 's|@ABI@|$(ABI)|' -e 's|@SYSTEM_LIBS@|$(SYSTEM_LIBS)|' \
  -e "s|@PREFIX@|$$(realpath -sm '$(PREFIX)')|" -e "s|@LIBDIR@|$$(realpath -sm '$(LIBDIR)')|" \
  -e "s|@INCLUDEDIR@|$$(realpath -sm '$(INCLUDEDIR)')|" \
  -e "s|@INCLUDEDIR_FROM_LIBDIR@|$$(realpath -m --relative-to='$(LIBDIR)' '$(INCLUDEDIR)')|"

install: all
	install -d '$(DESTDIR)$(BINDIR)' '$(DESTDIR)$(INCLUDEDIR)/bcinfo/Wrap' '$(DESTDIR)$(LIBDIR)/pkgconfig' \
	  '$(DESTDIR)$(LIBDIR)/cmake/llconv'
	install $(COMMANDS:%=$(BUILT)/%) '$(DESTDIR)$(BINDIR)'
	ln -sf llconv '$(DESTDIR)$(BINDIR)/ld.llconv'
	set -e; for folder in . bcinfo bcinfo/Wrap; do \
	  install -m 644 $(SOURCE)/include/$$folder/*.h '$(DESTDIR)$(INCLUDEDIR)'/$$folder; \
	done
	set -e; to='$(DESTDIR)$(LIBDIR)'; for name in $(LIBRARIES); do \
	  install -m 644 $(OUT)/lib$$name.a "$$to"; \
	  install $(OUT)/lib$$name.so "$$to/lib$$name.so.$(VERSION)"; \
	  ln -sf lib$$name.so.$(VERSION) "$$to/lib$$name.so.$(ABI)"; \
	  ln -sf lib$$name.so.$(ABI) "$$to/lib$$name.so"; \
	  $(FILL_IN) $(SOURCE)/package/$$name.pc.in >"$$to/pkgconfig/$$name.pc"; \
	done
	set -e; for name in llconvConfig llconvConfigVersion; do \
	  $(FILL_IN) $(SOURCE)/package/$$name.cmake.in >'$(DESTDIR)$(LIBDIR)'/cmake/llconv/$$name.cmake; \
	done
