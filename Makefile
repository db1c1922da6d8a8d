# Each target installs what it needs first; scripts/setup says what and how.
export SINTER_TOOLS ?= $(HOME)/.cache/sinter/tools

.PHONY: demo edit test test-variants test-windows drivers test-drivers lint bench generate

demo:
	@scripts/setup demo
	@if [ -n "$$DISPLAY" ] || [ "$$(uname -s)" != Linux ]; then \
		go run ./cmd/demo; \
	elif [ -n "$$WAYLAND_DISPLAY" ]; then \
		go run ./cmd/demo --headless -o demo.png && echo "The window needs X11, and this Wayland session has no XWayland: install or enable xwayland. The picture is in $(CURDIR)/demo.png"; \
	else \
		go run ./cmd/demo --headless -o demo.png && echo "There is no display, so the picture is in $(CURDIR)/demo.png"; \
	fi

# Copies the gallery's sources to ./gallery and reloads them as they are saved.
edit:
	@scripts/setup demo
	go run ./cmd/demo --edit gallery

# The race detector would sleep for a second at the end of each process, and the commands' tests start hundreds.
test:
	@scripts/setup test
	GORACE="atexit_sleep_ms=0 $$GORACE" go test -race -count=1 -timeout 60m ./...

# The tests that reach a driver again: on the newer lavapipe, and then with
# cgo's full pointer checks and the worst limits that Vulkan allows.
GPU_PACKAGES = $$(go list -f '{{.ImportPath}} {{.Imports}} {{.TestImports}} {{.XTestImports}}' ./... | awk '/sinter\/(vulkan|internal\/testkit\/gputest)[] ]/ {print $$1}')
ON = '$(CURDIR)/scripts/on'
test-variants:
	@scripts/setup test
	go test -exec "$(ON) new-lavapipe" -count=1 -timeout 30m $(GPU_PACKAGES)
	GOEXPERIMENT=cgocheck2 SINTER_TEST_WORST_LIMITS=1 go test -count=1 -timeout 30m $(GPU_PACKAGES)

# Installs all that scripts/on can choose.
drivers:
	@scripts/setup test
	@scripts/setup-drivers

# The same tests on SwiftShader, with those tagged "drivers": its gallery against
# lavapipe's, and the gallery on RADV. Then a driver that is newer than its validation layer.
test-drivers: drivers
	go test -exec "$(ON) swiftshader" -tags drivers -count=1 -timeout 30m $(GPU_PACKAGES)
	go test -exec "$(ON) --system-layer new-lavapipe" -count=1 -timeout 30m ./vulkan ./materialsystem ./examples/...

# The Windows build under Wine. ARGS, if given, are for `go test`.
test-windows:
	@scripts/setup test
	@scripts/windows/setup
	scripts/windows/test $(ARGS)

# GLFW and the peers need Apple's SDK or their own libraries, so their users are left out.
MACOS = GOOS=darwin GOARCH=arm64 CGO_ENABLED=1 CC="$(SINTER_TOOLS)-zig/bin/zig cc -target aarch64-macos"
MACOS_PACKAGES = $$(go list ./... | grep -v -e /bench -e /examples/embed -e '/cmd/demo$$')
lint:
	@scripts/setup lint
	@unformatted=$$(gofmt -l .); [ -z "$$unformatted" ] || { echo "Not formatted: $$unformatted"; exit 1; }
	go vet -tags peers,drivers ./...
	$(SINTER_TOOLS)/bin/golangci-lint run ./...
	GOOS=windows CGO_ENABLED=1 CC=x86_64-w64-mingw32-gcc go build $$(go list ./... | grep -v -e /bench -e /examples/embed)
	$(MACOS) go vet $(MACOS_PACKAGES)

bench:
	@scripts/setup bench
	@scripts/setup-drivers
	cmd/bench/run $(ARGS)

generate:
	@scripts/setup test
	go generate ./...
