package inspect_test

import (
	"context"
	"image"
	"log"
	"net/http"

	"github.com/sinter/sinter/inspect"
	"github.com/sinter/sinter/materialsystem"
)

// These stand for the engine's own.
var (
	system     *materialsystem.System
	debugPages *http.ServeMux
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func ExampleListen() {
	inspector := must(inspect.Listen("localhost:7007", system, inspect.Options{Dir: "assets"}))
	defer inspector.Close()
	log.Print(inspector.URL())
}

func ExampleNew() {
	inspector := inspect.New(system, inspect.Options{Dir: "assets"})
	defer inspector.Close()
	debugPages.Handle("/materials/", http.StripPrefix("/materials", inspector))
	log.Print("http://localhost:6060/materials" + inspector.URL())
}

func ExampleOptions() {
	type request struct {
		material *materialsystem.Material
		size     image.Point
		done     chan image.Image
	}
	requests := make(chan request) // the render thread takes one, if there is one, between frames
	picture := func(ctx context.Context, m *materialsystem.Material, size image.Point) (image.Image, error) {
		done := make(chan image.Image, 1)
		select {
		case requests <- request{m, size, done}:
			return <-done, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	defer inspect.New(system, inspect.Options{Picture: picture}).Close()
}
