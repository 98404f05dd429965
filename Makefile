# Short names for what CMake does. Each target first installs the Debian packages that it lacks.
BUILD ?= build
JOBS ?= $(shell nproc)
PYTHON ?= python3

need = @scripts/packages.sh
configure = cmake -G Ninja --log-level=WARNING
compile = cmake --build $(1) -j $(JOBS)
run_tests = ctest --test-dir $(1) -j $(JOBS) --output-on-failure --no-tests=error --timeout 300
venv = $(abspath $(BUILD))/venv
python_tools = $(venv)/requirements.txt
with_python = -DGLPICK_PYTHON=ON -DPython_EXECUTABLE=$(venv)/bin/python

.NOTPARALLEL:
.PHONY: all install deb demo pictures test test-all test-sanitize test-threads test-wasm test-arm test-install \
	test-desktop test-web test-browsers fuzz lint format build-bench bench bench-docs bench-hover bench-scaling \
	bench-gpu build-web web bench-web bench-frames compare \
	test-systems test-devices bench-three wheel test-python test-wheel bench-python clean

all:
	$(need) build desktop
	$(configure) -B $(BUILD)
	$(call compile,$(BUILD))

install: all
	cmake --install $(BUILD) $(if $(PREFIX),--prefix $(PREFIX))
	@# Programs find a new shared library through the system's cache, which only root can renew.
	@[ "$$(id -u)" != 0 ] || [ -n "$$DESTDIR" ] || /sbin/ldconfig

deb: all
	$(need) install
	$(call compile,$(BUILD)) --target package

# Picks a turning sail, and draws the picture with it highlighted.
demo:
	$(need) build gl
	$(configure) -B $(BUILD)
	$(call compile,$(BUILD)) --target glpick_cli
	$(BUILD)/glpick pick examples/windmill.glb 552,189 --animation Breeze --time 1.75 --size 900x700 \
		--eye 5.6,6.6,14.2 --target 0,2.5,0 --fov 42 --background '#eef2f6' -o $(BUILD)/demo.png
	@echo "The picture, with that part highlighted, is $(BUILD)/demo.png"

pictures: demo
	$(need) test
	cp $(BUILD)/demo.png docs/images
	scripts/pictures.py $(BUILD)/glpick

$(python_tools): python/requirements.txt
	$(need) python
	$(PYTHON) -m venv $(venv)
	$(venv)/bin/pip install --quiet --disable-pip-version-check --no-compile -r $<
	cp $< $@

wheel: $(python_tools)
	$(need) build
	scripts/wheel.sh $(venv) . $(BUILD)/dist

test: $(python_tools)
	$(need) build desktop gl test
	$(configure) -B $(BUILD) $(with_python)
	$(call compile,$(BUILD))
	$(call run_tests,$(BUILD)) -LE 'desktop|devices'

test-python: $(python_tools)
	$(need) build gl
	$(configure) -B $(BUILD) $(with_python)
	$(call compile,$(BUILD)) --target glpick_python
	$(call run_tests,$(BUILD)) -L python

test-desktop:
	$(need) build desktop gl test
	$(configure) -B $(BUILD)
	$(call compile,$(BUILD)) --target glpick_cli glpick_view example_embed
	$(call run_tests,$(BUILD)) -L desktop

test-all: test test-desktop test-sanitize test-install test-wheel test-web

# Other GL devices and processors, and ThreadSanitizer: too slow for every change.
test-systems: test-devices test-threads test-wasm test-arm

test-devices: all
	$(need) gl
	$(call run_tests,$(BUILD)) -L devices

# The builds that only prove something are barely optimised, so that they compile quickly.
checks = $(BUILD)/checks
quick = -DGLPICK_INSTALL=OFF -DCMAKE_BUILD_TYPE=Check \
	-DCMAKE_C_FLAGS_CHECK="$(1)" -DCMAKE_CXX_FLAGS_CHECK="$(1)"
core_only = -DGLPICK_RENDER=OFF -DGLPICK_APPS=OFF -DGLPICK_CODECS=OFF

define test_core
	$(call compile,$(1)) --target core_tests
	$(call run_tests,$(1)) -L core
endef

# LeakSanitizer misreads the thread-local blocks of a GL driver that is loaded late, and crashes.
test-sanitize: export ASAN_OPTIONS = intercept_tls_get_addr=0
test-sanitize:
	$(need) build desktop gl test
	$(configure) -B $(checks)/sanitize $(call quick,-Og -g1) -DGLPICK_SANITIZE=address,undefined
	$(call compile,$(checks)/sanitize)
	$(call run_tests,$(checks)/sanitize) -LE 'desktop|devices' -E cli_cost

test-threads:
	$(need) build clang
	CC=clang CXX=clang++ $(configure) -B $(checks)/threads $(call quick,-O1 -g1) $(core_only) \
		-DGLPICK_SANITIZE=thread
	$(call test_core,$(checks)/threads)

test-wasm: export NODE_PATH = /usr/share/nodejs
test-wasm:
	$(need) build wasm
	emcmake $(configure) -B $(checks)/wasm $(call quick,-O1) $(core_only) \
		-DCMAKE_CROSSCOMPILING_EMULATOR="node;--no-experimental-fetch"
	$(call test_core,$(checks)/wasm)

test-arm:
	$(need) build arm
	$(configure) -B $(checks)/arm $(call quick,-O1) $(core_only) --toolchain cmake/aarch64.cmake
	$(call test_core,$(checks)/arm)

test-install: all
	$(need) clang install
	tests/install/run.sh $(BUILD) $(JOBS)

test-wheel: $(python_tools)
	$(need) build gl install
	tests/install/python.sh $(venv) $(JOBS)

# make fuzz SECONDS=60
fuzz:
	$(need) build clang
	JOBS=$(JOBS) tests/fuzz/run.sh $(SECONDS)

# make bench FILES="a.glb b.gltf" ARGS="--figure warm --quick"
build-bench:
	$(need) build bench
	$(configure) -B $(BUILD) -DGLPICK_BENCH=ON
	$(call compile,$(BUILD)) --target bench_cpu glpick

bench: build-bench
	$(BUILD)/bench/cpu $(ARGS) $(FILES)

# Rewrites the table in docs/speed.md, from every workload and the FILES.
bench-docs: build-bench
	$(BUILD)/bench/cpu --workload all $(ARGS) $(FILES) > $(BUILD)/bench/cpu.md
	python3 bench/report.py $(BUILD)/bench/cpu.md

bench-hover:
	$(need) build gl
	$(configure) -B $(BUILD) -DGLPICK_BENCH=ON
	$(call compile,$(BUILD)) --target bench_hover
	$(BUILD)/bench/hover $(FILES)

bench-gpu:
	$(need) build gl
	$(configure) -B $(BUILD) -DGLPICK_BENCH=ON
	$(call compile,$(BUILD)) --target bench_gpu
	$(BUILD)/bench/gpu $(FILES)

bench-scaling:
	$(need) build
	$(configure) -B $(BUILD) -DGLPICK_BENCH=ON
	$(call compile,$(BUILD)) --target bench_scaling
	$(BUILD)/bench/scaling $(ARGS)

# make bench-python FILES="skinned.glb" ARGS="--figure rays"
bench-python: $(python_tools)
	$(need) build gl open3d
	$(venv)/bin/pip install --quiet --disable-pip-version-check -r bench/python/requirements.txt
	$(configure) -B $(BUILD) -DGLPICK_BENCH=ON $(with_python)
	$(call compile,$(BUILD)) --target glpick_python bench_generate
	$(BUILD)/bench/generate $(BUILD)/workloads > /dev/null
	PYTHONPATH=$(BUILD)/python $(venv)/bin/python bench/python/speed.py $(ARGS) $(FILES) \
		$(BUILD)/workloads/character.glb

export GLPICK_WEB_BUILD = $(abspath $(BUILD))/web
npm_program = npm --prefix web --silent
npm = JOBS=$(JOBS) $(npm_program)
web_modules = web/node_modules/.package-lock.json

$(web_modules): web/package-lock.json
	$(need) wasm web
	npm --prefix web ci --ignore-scripts --loglevel=error

build-web: $(web_modules)
	$(need) build wasm
	$(npm) run build

web: build-web
	$(npm) start

test-web: build-web
	$(need) gl browser
	$(npm) test

# Firefox, also while it resists fingerprinting, and WebKit. make test-browsers ENGINES=webkit
ENGINES ?= firefox,firefox-resisting,webkit
test-browsers: build-web
	$(need) gl test browsers
	GLPICK_ENGINES=$(ENGINES) xvfb-run -a $(npm_program) run test-engines

# make bench-web ARGS="--figure warm --workload dense --quick"
bench-web: build-web
	$(configure) -B $(BUILD) -DGLPICK_BENCH=ON
	$(call compile,$(BUILD)) --target bench_generate glpick
	$(BUILD)/bench/generate $(BUILD)/workloads > /dev/null
	$(npm) run bench -- $(abspath $(BUILD)/workloads $(BUILD)/glpick) $(ARGS)

bench-three: build-web
	$(npm) run bench-three -- $(ARGS)

# make bench-frames FILES="a.glb b.gltf"
bench-frames: build-web
	$(need) gl browser
	$(configure) -B $(BUILD) -DGLPICK_BENCH=ON
	$(call compile,$(BUILD)) --target bench_generate glpick
	$(BUILD)/bench/generate $(BUILD)/workloads > /dev/null
	node web/compare/frames.js $(BUILD)/glpick $(BUILD)/compare $(FILES) \
		$(BUILD)/workloads/assembly.glb $(BUILD)/workloads/crowd.glb

# make compare MODELS=folder ARGS="--size 800x600"; --docs rewrites docs/extensions.md.
MODELS ?= examples
compare: $(web_modules) demo
	$(need) gl browser
	node web/compare/pictures.js "$(MODELS)" $(BUILD)/glpick $(BUILD)/compare $(ARGS)

lint: $(web_modules) $(python_tools)
	$(need) build desktop bench wasm clang lint
	CC=clang CXX=clang++ $(configure) -B $(checks)/lint -DGLPICK_BENCH=ON $(with_python)
	$(call compile,$(checks)/lint) --target glpick_shaders
	scripts/lint.sh $(checks)/lint $(JOBS) $(venv)
	$(npm) run lint

format: $(web_modules) $(python_tools)
	$(need) lint
	git ls-files -z '*.c' '*.h' '*.cpp' | xargs -0 clang-format -i
	$(venv)/bin/ruff format --no-cache --quiet
	$(npm) run format

clean:
	rm -rf $(BUILD)
