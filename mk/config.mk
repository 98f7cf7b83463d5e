# What to build with, and which optional parts this machine allows.

BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
# Debian's Parma Polyhedra Library is also -lppl; a packager can choose another name here.
LINK_NAME ?= ppl

VERSION := $(shell sed -n 's/^.define PPL_VERSION_STRING "\(.*\)"/\1/p' include/ppl/status.h)
ABI := 0

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
    -Wmissing-prototypes -Wcast-qual -Wwrite-strings -Wformat=2 -Wundef -Wvla
# No contraction, so that results do not depend on whether the processor fuses multiply-adds.
LANGUAGE := -std=c11 -ffp-contract=off -fno-math-errno -fopenmp-simd
DEFINES := -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64

sources_in = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
has_package = $(shell $(PKG_CONFIG) --exists $(1) 2>/dev/null && echo yes)
has_header = $(shell $(CC) $(CPPFLAGS) -E -include $(1) -x c /dev/null >/dev/null 2>&1 && echo yes)
package_flags = $(shell $(PKG_CONFIG) $(1) 2>/dev/null)

# An optional library is the folder lib/NAME. It links the libraries of ours in NAME_USES, the
# pkg-config packages in NAME_PACKAGES, and NAME_LIBS. Users come before what they use.
OPTIONAL := study report ev3 link io
core_PACKAGES := gsl
core_LIBS := -lm
io_PACKAGES := zlib
io_LIBS := -lcsv
ev3_USES := link
report_USES := io
study_USES := report io
study_PACKAGES := jansson
study_LIBS := -pthread

PARTS := $(patsubst lib/%,%,$(wildcard $(addprefix lib/,$(OPTIONAL))))
PROGRAMS := $(patsubst cli/%/main.c,%,$(wildcard cli/*/main.c))

ifeq ($(and $(call has_package,zlib),$(call has_header,csv.h)),)
PARTS := $(filter-out io report study,$(PARTS))
PROGRAMS :=
LEFT_OUT += "checkpoint files, logs, replay, reports, studies and the programs (need zlib and libcsv)"
else ifeq ($(call has_package,jansson),)
PARTS := $(filter-out study,$(PARTS))
PROGRAMS :=
LEFT_OUT += "studies and the programs (need jansson)"
endif

ifneq ($(call has_package,hidapi-hidraw),)
ev3_PACKAGES += hidapi-hidraw
DEFINES += -DPPL_HAVE_HIDAPI
else
LEFT_OUT += "the EV3 over USB (needs hidapi)"
endif

ifneq ($(call has_package,bluez),)
ev3_PACKAGES += bluez
DEFINES += -DPPL_HAVE_BLUEZ
else
LEFT_OUT += "the EV3 over a Bluetooth socket (needs BlueZ)"
endif
