// Package inspect serves a page on which to look at and edit the materials of a
// running [materialsystem.System], and to save them. See docs/inspector.md.
//
// [Listen] serves it on loopback, and [New] gives a handler for a server of the
// host's own. Either answers only to a link with its secret.
//
// The work is done on the goroutines of the requests, through the system's public
// methods. The render thread is never called, and while no page is open and
// nothing is unsaved, nothing runs.
//
// No other package of Sinter imports this one, or net/http.
package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sinter/sinter/materialsystem"
)

// Options adjust an [Inspector].
type Options struct {
	// Dir is the folder that the system's file system shows. Save replaces material
	// files under it, and writes nothing else. Without it, nothing is saved.
	Dir string
	// Picture, if set, draws a material, at any size but best at this one. It is called from
	// other goroutines than the render thread, several at once, and must return when
	// ctx ends. A nil image is no picture.
	Picture func(ctx context.Context, m *materialsystem.Material, size image.Point) (image.Image, error)
	// Hosts lists names, without ports, that requests may be addressed to besides
	// localhost and the loopback addresses.
	Hosts []string
}

// Inspector is the page of one system. Its methods may be called concurrently.
type Inspector struct {
	system  *materialsystem.System
	options Options
	guard   *guard
	routes  *http.ServeMux
	// server and address are those of [Listen].
	server  *http.Server
	address string

	ctx  context.Context // ends when Close begins
	stop context.CancelFunc
	// working is held for reading by whatever uses the system or the host's function.
	working sync.RWMutex

	documents documents
	catalog   catalog
	problems  problems
	globals   globals
	// edits counts the changes to documents, so that every page sees those of the others.
	edits atomic.Uint64
	// decoding lets one thumbnail's image be in memory at a time.
	decoding chan struct{}
}

// New returns an inspector to serve as an [http.Handler]. Its page is at
// [Inspector.URL]; under a prefix, use [http.StripPrefix]. The caller closes it.
func New(system *materialsystem.System, options Options) *Inspector {
	in := &Inspector{system: system, options: options, guard: newGuard(options.Hosts), decoding: make(chan struct{}, 1)}
	in.ctx, in.stop = context.WithCancel(context.Background())
	in.routes = in.newRoutes()
	return in
}

// Listen serves an inspector at a loopback address such as "localhost:7007". Port 0
// takes any that is free. The caller closes it.
func Listen(address string, system *materialsystem.System, options Options) (*Inspector, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("inspector: %q is not an address such as localhost:7007", address)
	}
	host = cmp.Or(host, "localhost")
	if !isLoopback(host) {
		return nil, fmt.Errorf("inspector: %s is not a loopback address; listen on localhost, and forward the port to other machines", host)
	}
	if net.ParseIP(host) == nil {
		host = "127.0.0.1" // whatever a resolver would say
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("inspector: %w", err)
	}
	in := New(system, options)
	in.address = "http://" + listener.Addr().String()
	in.server = &http.Server{Handler: in, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute}
	go func() { _ = in.server.Serve(listener) }() // it ends when the server closes
	return in, nil
}

// URL returns the page's link, which holds the secret. Without [Listen] it is only a path.
func (in *Inspector) URL() string { return in.address + "/" + in.guard.secret + "/" }

// Close stops serving, waits for the requests in progress, and takes what is
// unsaved out of the game. It may come before or after the system's Close.
func (in *Inspector) Close() {
	in.stop()
	if in.server != nil {
		in.server.Close()
	}
	in.working.Lock()
	defer in.working.Unlock()
	for _, d := range in.documents.unsaved() {
		_ = d.show(context.Background(), d.base) // which fails only if the material or the system has closed
	}
}

var errClosed = errors.New("the inspector has closed")

// work makes a call that Close cancels and waits for.
func (in *Inspector) work(ctx context.Context, call func(context.Context) error) error {
	in.working.RLock()
	defer in.working.RUnlock()
	if in.ctx.Err() != nil {
		return errClosed
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stop := context.AfterFunc(in.ctx, cancel)
	defer stop()
	return call(ctx)
}
