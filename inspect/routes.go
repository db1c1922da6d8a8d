package inspect

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"path"
)

//go:embed page
var page embed.FS

// contentPolicy lets the page load nothing but its own files, and make no markup from text.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// ServeHTTP implements [http.Handler].
func (in *Inspector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("Referrer-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")
	rest, ok := in.guard.admit(w, r)
	switch {
	case !ok:
	case rest == "": // the page's links are relative, and any prefix is unknown here
		header.Set("Location", path.Base(r.URL.Path)+"/")
		w.WriteHeader(http.StatusFound)
	case rest != path.Clean(rest):
		http.NotFound(w, r)
	default:
		inner := r.WithContext(r.Context())
		inner.URL = &url.URL{Path: rest, RawQuery: r.URL.RawQuery}
		in.routes.ServeHTTP(w, inner)
	}
}

func (in *Inspector) newRoutes() *http.ServeMux {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /", serveFile)
	routes.Handle("GET /api/hello", answer(in, in.hello))
	routes.Handle("GET /api/state", answer(in, in.state))
	routes.Handle("GET /api/materials", answer(in, in.list))
	routes.Handle("GET /api/materials/{id}", answer(in, in.view))
	routes.Handle("POST /api/materials/{id}", answer(in, in.edit))
	routes.Handle("GET /api/materials/{id}/picture", answer(in, in.picture))
	routes.Handle("GET /api/materials/{id}/textures/{key}", answer(in, in.textureThumbnail))
	routes.Handle("GET /api/materials/{id}/layers", answer(in, in.layerChoices))
	routes.Handle("GET /api/images", answer(in, in.imageChoices))
	routes.Handle("GET /api/thumbnail", answer(in, in.fileThumbnail))
	return routes
}

// contentTypes does not come from package mime, which on Windows asks the registry and may be told that scripts are text.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml",
}

func serveFile(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Path
	if name == "/" {
		name = "/index.html"
	}
	data, err := page.ReadFile("page" + name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	send(w, http.StatusOK, contentTypes[path.Ext(name)], data)
}

func send(w http.ResponseWriter, status int, contentType string, data []byte) {
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_, _ = w.Write(data) // the page may have gone
}

// request is one whose body has been read.
type request struct {
	*http.Request
	body []byte
}

const maxRequestBytes = 64 << 10

var errNotFound = errors.New("not found")

// pngFile is an answer that is sent as it is, and not as JSON.
type pngFile struct {
	data []byte
	// isLasting says that its address will never give another.
	isLasting bool
}

// answer reads and writes outside [Inspector.work], so that Close never waits for a slow client.
func answer[T any](in *Inspector, handle func(context.Context, request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		contentType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
		if r.Method == http.MethodPost && contentType != "application/json" {
			sendError(w, http.StatusUnsupportedMediaType, errors.New("the request must be application/json"))
			return
		}
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
		if err != nil {
			sendError(w, http.StatusRequestEntityTooLarge, fmt.Errorf("the request is cut short, or over the limit of %d KiB", maxRequestBytes>>10))
			return
		}
		var result T
		err = in.work(r.Context(), func(ctx context.Context) (err error) {
			result, err = handle(ctx, request{r, body})
			return err
		})
		file, isFile := any(result).(pngFile)
		switch {
		case in.ctx.Err() != nil:
			sendError(w, http.StatusServiceUnavailable, errClosed)
		case errors.Is(err, errNotFound):
			sendError(w, http.StatusNotFound, err)
		case err != nil:
			sendError(w, http.StatusUnprocessableEntity, err)
		case isFile:
			if file.isLasting {
				w.Header().Set("Cache-Control", "private, max-age=3600")
			}
			send(w, http.StatusOK, "image/png", file.data)
		default:
			sendJSON(w, http.StatusOK, result)
		}
	}
}

func sendError(w http.ResponseWriter, status int, err error) {
	sendJSON(w, status, map[string]string{"error": err.Error()})
}

func sendJSON(w http.ResponseWriter, status int, value any) {
	var data bytes.Buffer
	if err := json.NewEncoder(&data).Encode(value); err != nil {
		sendError(w, http.StatusInternalServerError, err)
		return
	}
	send(w, status, "application/json", data.Bytes())
}
