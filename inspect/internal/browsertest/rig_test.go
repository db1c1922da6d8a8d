package browsertest

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/sinter/sinter/internal/testkit/oracle"
)

// patience only ends a test that has failed.
const patience = 3 * time.Minute

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// game is the demo, showing a folder.
type game struct {
	program, folder, cache string
	link                   string
	stop                   func()
}

func newGame(t *testing.T, files map[string]string) *game {
	t.Helper()
	g := &game{program: filepath.Join(t.TempDir(), "demo.exe"), folder: t.TempDir(), cache: t.TempDir()}
	args := []string{"build", "-o", g.program}
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race")
	}
	out, err := exec.CommandContext(t.Context(), "go", append(args, "github.com/sinter/sinter/cmd/demo")...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for name, text := range files {
		g.write(t, name, text)
	}
	return g
}

func (g *game) write(t *testing.T, name, text string) {
	t.Helper()
	check(t, os.WriteFile(filepath.Join(g.folder, name), []byte(text), 0o644))
}

func (g *game) expectFile(t *testing.T, name, want string) {
	t.Helper()
	got, err := os.ReadFile(filepath.Join(g.folder, name))
	check(t, err)
	if string(got) != want {
		t.Fatalf("%s is\n%q, want\n%q", name, got, want)
	}
}

// start runs the demo under the validation layer, whose messages fail the test when it stops.
func (g *game) start(t *testing.T, address string) {
	t.Helper()
	var errors bytes.Buffer
	cmd := exec.Command(g.program, "--headless", "--validate", "--size", "64", "--inspect", address, g.folder)
	cmd.Env, cmd.Stderr = append(os.Environ(), "SINTER_CACHE="+g.cache), &errors
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	line, _ := bufio.NewReader(out).ReadString('\n')
	g.link = regexp.MustCompile(`http://\S+`).FindString(line)
	if g.link == "" {
		oracle.Missing(t, fmt.Sprintf("a Vulkan driver, the validation layer and shaderc, for the demo (%v: %s)", cmd.Wait(), &errors))
	}
	g.stop = sync.OnceFunc(func() {
		if err := cmd.Process.Signal(os.Interrupt); err != nil { // Windows has no such signal
			_, _ = cmd.Process.Kill(), cmd.Wait()
		} else if err := cmd.Wait(); err != nil {
			t.Errorf("the demo: %v\n%s", err, &errors)
		}
	})
	t.Cleanup(g.stop)
}

func openBrowser(t *testing.T) context.Context {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		oracle.Missing(t, "chromium")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.WindowSize(1100, 900), chromedp.StartTimeout(patience),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 { // Chromium has no sandbox for root
		options = append(options, chromedp.NoSandbox)
	}
	allocator, closeAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(closeAllocator)
	ctx, closeBrowser := chromedp.NewContext(allocator)
	messages := chromedp.Console(ctx)
	var listening sync.WaitGroup
	listening.Go(func() {
		for message, err := range messages {
			// Refusals and a game that has gone are network errors, and part of the tests.
			if err == nil && message.Source != "network" {
				t.Errorf("the page's console: %s", message.Text)
			}
		}
	})
	t.Cleanup(func() {
		closeBrowser()
		listening.Wait()
	})
	check(t, chromedp.Do(ctx))
	return ctx
}

// user works the page with real key presses and clicks.
type user struct {
	t       *testing.T
	browser context.Context
}

func (u user) do(actions ...chromedp.Action[chromedp.Void]) {
	u.t.Helper()
	ctx, cancel := context.WithTimeout(u.browser, patience)
	defer cancel()
	check(u.t, chromedp.Do(ctx, actions...))
}

// helpers are what the conditions of [user.await] may use.
const helpers = `
	const one = (selector) => document.querySelector(selector);
	const all = (selector) => [...document.querySelectorAll(selector)];
	const says = (selector, text) => one(selector)?.checkVisibility() && one(selector).textContent.includes(text);
	const layers = () => all('[data-layer]').map((card) => card.dataset.layer).join();
	const pixel = () => {
		const picture = one('#picture');
		if (!picture.complete || !picture.naturalWidth) return [];
		const canvas = new OffscreenCanvas(1, 1).getContext('2d');
		canvas.drawImage(picture, -(picture.naturalWidth >> 1), -(picture.naturalHeight >> 1));
		return [...canvas.getImageData(0, 0, 1, 1).data];
	};`

// await waits until a condition holds and the page has no edit on its way.
func (u user) await(format string, args ...any) {
	u.t.Helper()
	condition := fmt.Sprintf(format, args...)
	function := "() => {" + helpers + "return !one('.busy') && Boolean(" + condition + "); }"
	_, err := chromedp.Run(u.browser, chromedp.PollFunction[bool](function, chromedp.WithPollingInterval(30*time.Millisecond), chromedp.WithPollingTimeout(patience)))
	if err != nil {
		seen, _ := chromedp.Run(u.browser, chromedp.Evaluate[string]("{"+helpers+"document.body.innerText + '\\npixel ' + pixel() }"))
		u.t.Fatalf("waiting for %s: %v\n%s", condition, err, strings.ReplaceAll(seen, "\n", " | "))
	}
}

// see waits until the middle of the game's picture has a colour.
func (u user) see(red, green, blue int) {
	u.t.Helper()
	u.await("[%d, %d, %d].every((want, i) => Math.abs(pixel()[i] - want) <= 2)", red, green, blue)
}

func (u user) click(selector string) {
	u.t.Helper()
	u.await("one(%q)?.checkVisibility()", selector)
	u.do(chromedp.Click(chromedp.CSS(selector)))
}

// enter types into a field, in place of what it holds.
func (u user) enter(selector, text string) {
	u.t.Helper()
	u.click(selector)
	u.press("a", chromedp.ModifierCtrl)
	u.press(text + "\r")
}

func (u user) press(keys string, modifiers ...chromedp.Modifier) {
	u.t.Helper()
	u.do(chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
}
