// Command embed is a small engine that owns its Vulkan 1.1 device, render pass,
// mesh and frame set, and uses Sinter for materials. It calls the system's
// vulkan.h through plain cgo. All that concerns Sinter is in sinter.go.
//
//	go run ./examples/embed -o ball.png
//
// With -watch, it saves the picture again whenever an edit changes it:
//
//	go run ./examples/embed -o ball.png -watch examples/embed/assets
package main

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"os/signal"
	"time"
)

//go:embed assets
var assets embed.FS

func main() {
	output := flag.String("o", "embed.png", "the PNG `file` to save")
	watch := flag.String("watch", "", "keep drawing rusty_steel.toml from this `folder` until interrupted")
	validate := flag.Bool("validate", false, "turn on the validation layer, and fail if it says anything")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := run(ctx, *output, *watch, *validate); err != nil {
		fmt.Fprintln(os.Stderr, "embed:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, output, dir string, validate bool) error {
	once := dir == ""
	if once {
		var err error
		if dir, err = os.MkdirTemp("", "sinter-embed"); err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		if err := copyAssets(dir); err != nil {
			return err
		}
	}
	var saved []byte
	return play(ctx, dir, validate, func(picture *image.NRGBA) (more bool, err error) {
		if !bytes.Equal(picture.Pix, saved) {
			saved, err = picture.Pix, save(output, picture)
		}
		if !once {
			time.Sleep(time.Second / 60)
		}
		return !once, err
	})
}

func copyAssets(dir string) error {
	files, err := fs.Sub(assets, "assets")
	if err != nil {
		return err
	}
	return os.CopyFS(dir, files)
}

func save(path string, picture image.Image) error {
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		return err
	}
	if err := os.WriteFile(path, file.Bytes(), 0o666); err != nil {
		return err
	}
	fmt.Println("saved", path)
	return nil
}

// play is the engine's main loop. It hands each frame to show.
func play(ctx context.Context, dir string, validate bool, show func(*image.NRGBA) (more bool, err error)) (err error) {
	e := new(engine)
	defer func() { err = errors.Join(err, e.close()) }()
	if err := e.open(validate); err != nil {
		return err
	}
	var m materials
	defer func() {
		if m.system != nil {
			err = errors.Join(err, m.close())
		}
	}()
	if err := m.open(ctx, e, dir); err != nil {
		return err
	}
	// Each frame is waited for and read back, so the one before has always completed.
	for frame, more := uint64(1), true; more && ctx.Err() == nil; frame++ {
		picture, err := e.draw(func(cmd commandBuffer) error { return m.beginFrame(cmd, frame, frame-1) }, m.bind)
		if err != nil {
			return err
		}
		if more, err = show(picture); err != nil {
			return err
		}
	}
	return nil
}
