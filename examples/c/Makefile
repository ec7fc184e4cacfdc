# Builds `walk` and `verify` in OUT. docs/core.md says what it needs.
SUREFOOT ?= ../..
OUT ?= $(SUREFOOT)/build/native
# The folder that has wabt's bin/, include/ and share/.
WABT ?= $(abspath $(dir $(realpath $(shell command -v wasm2c)))..)
CFLAGS ?= -O2

# Without SSE4, SIMDe does the core's SIMD one lane at a time.
SIMD := $(if $(filter x86_64,$(shell uname -m)),-msse4.2)
RUNTIME := $(WABT)/share/wabt/wasm2c
COMPILE = $(CC) $(CFLAGS) $(SIMD) -I$(SUREFOOT)/dist -I$(OUT) -isystem $(WABT)/include -isystem $(RUNTIME)
WARNINGS := -Wall -Wextra
CORE := $(OUT)/core.o $(patsubst %,$(OUT)/wasm-rt-%.o,impl mem-impl exceptions-impl)
HOST := world.c world.h $(SUREFOOT)/dist/surefoot.h

all: $(OUT)/walk $(OUT)/verify

$(OUT)/walk: walk.c $(HOST) $(CORE)
	$(COMPILE) $(WARNINGS) -o $@ $(filter %.c %.o,$^) -lm

$(OUT)/verify: verify.c file.c file.h unpack.c unpack.h $(HOST) $(CORE)
	$(COMPILE) $(WARNINGS) -o $@ $(filter %.c %.o,$^) -lm -lz

# The core takes long to compile, so that is done again only when its bytes have changed.
$(OUT)/core.wasm: $(SUREFOOT)/dist/core.wasm
	@mkdir -p $(OUT)
	@cmp -s $< $@ || cp $< $@

$(OUT)/core.c: $(OUT)/core.wasm
	@test -d $(RUNTIME) || { echo "wabt 1.0.40 is not in $(WABT): put its wasm2c on the PATH, or set WABT." >&2; exit 1; }
	$(WABT)/bin/wasm2c --module-name surefoot -o $@ $<

$(OUT)/core.o: $(OUT)/core.c
	$(COMPILE) -w -c -o $@ $<

$(OUT)/wasm-rt-%.o: $(OUT)/core.c
	$(COMPILE) -c -o $@ $(RUNTIME)/wasm-rt-$*.c
