package inspect

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestOnlyThePageIsAnswered(t *testing.T) {
	r := newRig(t, nil)
	s := r.load("paint")
	const own, edit = "localhost:7007", `{"do": "set", "name": "scale.by", "value": 1}`
	status := func(method, host, path, body string, headers ...string) int {
		request := httptest.NewRequest(method, path, strings.NewReader(body))
		request.Host = host
		request.Header.Set("Content-Type", "application/json")
		for i := 0; i < len(headers); i += 2 {
			request.Header.Set(headers[i], headers[i+1])
		}
		response := httptest.NewRecorder()
		r.ServeHTTP(response, request)
		return response.Code
	}
	link := r.URL()
	for name, got := range map[string]int{
		"no secret":          status("GET", own, "/", ""),
		"a script without":   status("GET", own, "/main.js", ""),
		"an edit without":    status("POST", own, "/"+s.address, edit),
		"part of the secret": status("GET", own, link[:9]+"/", ""),
		"another's secret":   status("GET", own, New(r.system, Options{}).URL(), ""),
		"another host":       status("GET", "other.example:7007", link, ""),
		"a lookalike host":   status("GET", "localhost.example", link, ""),
		"another origin":     status("POST", own, link+s.address, edit, "Origin", "http://other.example"),
		"another port":       status("POST", own, link+s.address, edit, "Origin", "http://localhost:8080"),
		"a hidden origin":    status("POST", own, link+s.address, edit, "Origin", "null"),
		"another's image":    status("GET", own, link+"icon.svg", "", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "image"),
	} {
		equal(t, name, got, http.StatusForbidden)
	}
	equal(t, "a form", status("POST", own, link+s.address, edit, "Content-Type", "text/plain"), http.StatusUnsupportedMediaType)
	equal(t, "a long request", status("POST", own, link+s.address, edit+strings.Repeat(" ", maxRequestBytes)), http.StatusRequestEntityTooLarge)
	equal(t, "a way up", status("GET", own, link+"../guard.go", ""), http.StatusNotFound)
	equal(t, "a file outside", status("GET", own, link+"api/thumbnail?file=../x.png", ""), http.StatusUnprocessableEntity)
	equal(t, "unsaved", s.look().IsUnsaved, false)

	equal(t, "a link from a site", status("GET", "[::1]:7007", link, "", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"), http.StatusOK)
	equal(t, "no last slash", status("GET", own, strings.TrimSuffix(link, "/"), ""), http.StatusFound)
	equal(t, "the page's edit", status("POST", own, link+s.address, edit, "Origin", "http://"+own), http.StatusOK)
	r.guard.hosts = []string{"devkit"}
	equal(t, "a host that is allowed", status("GET", "DevKit:7007", link, ""), http.StatusOK)
}

func TestListenIsForLoopback(t *testing.T) {
	r := newRig(t, nil)
	for _, address := range []string{"0.0.0.0:0", "[::]:0", "7007"} {
		if in, err := Listen(address, r.system, Options{}); err == nil {
			in.Close()
			t.Errorf("it listened at %s", address)
		}
	}
	in, err := Listen(":0", r.system, Options{})
	check(t, err)
	defer in.Close()
	equal(t, "the link is on loopback", strings.HasPrefix(in.URL(), "http://127.0.0.1:"), true)
	response, err := http.Get(in.URL())
	check(t, err)
	defer response.Body.Close()
	equal(t, "the page's policy", response.Header.Get("Content-Security-Policy"), contentPolicy)
}

func TestAKeyOpensOnlyItsOwnAddress(t *testing.T) {
	t.Setenv("SINTER_CACHE", t.TempDir())
	first, later := newGuard(nil), newGuard(nil)
	key := []byte(first.keyFor("localhost:1", true))
	equal(t, "in a later run", later.accepts(sign(key, later.challenge), "localhost:1"), true)
	equal(t, "at another port", later.accepts(sign(key, later.challenge), "localhost:2"), false)
	equal(t, "for an earlier challenge", later.accepts(sign(key, first.challenge), "localhost:1"), false)
	equal(t, "the earlier link", later.accepts(first.secret, "localhost:1"), false)
	t.Setenv("SINTER_CACHE", "off")
	keyless := newGuard(nil)
	equal(t, "with no key", keyless.accepts(sign(nil, keyless.challenge), "localhost:1"), false)
}

// FuzzRequests sends requests that have the secret. None may panic, fail on the
// inspector's side, or write anything but a material that loads.
func FuzzRequests(f *testing.F) {
	for _, body := range []string{
		`{"do": "set", "name": "tint.color", "value": "#102030"}`, `{"do": "set", "name": "scale.@opacity", "value": 1e-9}`,
		`{"do": "set", "name": "scale.by", "value": "\"\n[x]"}`, `{"do": "reset", "name": "scale."}`, `{"do": "add", "name": "/"}`,
		`{"do": "move", "name": "tint", "to": -1}`, `{"do": "remove", "name": "tint"}`, `{"do": "switch", "name": ""}`,
		`{"do": "setGlobal", "name": "[", "value": []}`, `{"do": "keepMine"}`, `null`,
	} {
		f.Add("api/materials/1", "", body)
	}
	f.Add("api/thumbnail", "file=dot.toml", "")
	f.Add("api/materials/1/textures/0", "", "")
	f.Add("api/materials/1/picture", "width=-1", "")
	shared := newRig(f, nil)
	address := shared.load("paint").address
	f.Fuzz(func(t *testing.T, path, query, body string) {
		r := *shared
		r.t = t
		s := subject{rig: &r, address: address}
		method := http.MethodPost
		if body == "" {
			method = http.MethodGet
		}
		request := httptest.NewRequest(method, "http://localhost/", strings.NewReader(body))
		request.URL = &url.URL{Path: r.URL() + path, RawQuery: query}
		request.Header.Set("Content-Type", "application/json")
		response := httptest.NewRecorder()
		r.ServeHTTP(response, request)
		if response.Code >= http.StatusInternalServerError {
			t.Fatalf("status %d: %s", response.Code, response.Body)
		}
		s.do(save)
		r.load("paint").instance.Material().Close()
		r.write(files{"paint.toml": paint})
		found := files{}
		check(t, fs.WalkDir(os.DirFS(r.dir+"/.."), ".", func(name string, e fs.DirEntry, err error) error {
			if err == nil && !e.IsDir() {
				found[strings.TrimPrefix(name, "assets/")] = r.read("../" + name)
			}
			return err
		}))
		if diff := cmp.Diff(baseFiles(), found); diff != "" {
			t.Fatal(diff)
		}
		r.saveElsewhere("paint.toml", paint)
		check(t, r.device.Submit(r.system.BeginFrame))
	})
}
