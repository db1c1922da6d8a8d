package inspect

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// guard decides who is answered. The secret is the first part of every path, and
// not a cookie, which a browser would also send to the other ports of localhost.
//
// Each run has a new secret, yet a page outlives a restart of the game. It was given
// a key for its address, which later runs work out again from a file of the user's.
// A refusal carries the run's challenge, and signing that with the key gives a second
// secret. So neither an old link, nor whatever listens at the port between runs, gets in.
type guard struct {
	secret, challenge string
	hosts             []string

	mu      sync.Mutex
	userKey []byte
}

const challengeHeader = "Sinter-Challenge"

func newGuard(hosts []string) *guard {
	return &guard{secret: strings.ToLower(rand.Text()), challenge: rand.Text(), hosts: slices.Clone(hosts)}
}

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// admit returns the path after the secret. If it reports false, it has answered.
func (g *guard) admit(w http.ResponseWriter, r *http.Request) (path string, ok bool) {
	secret, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	switch {
	case !g.knowsHost(r.Host):
		http.Error(w, "The inspector does not answer to this host name. Use localhost.", http.StatusForbidden)
	case !isSameOrigin(r):
		http.Error(w, "The inspector answers only its own page.", http.StatusForbidden)
	case !g.accepts(secret, r.Host):
		w.Header().Set(challengeHeader, g.challenge)
		http.Error(w, "This link lacks the inspector's secret. Open the one that the game printed.", http.StatusForbidden)
	default:
		return strings.TrimPrefix(strings.TrimPrefix(r.URL.Path, "/"), secret), true
	}
	return "", false
}

// knowsHost keeps out a site whose name has been made to resolve to this machine.
func (g *guard) knowsHost(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	return isLoopback(host) || slices.ContainsFunc(g.hosts, func(known string) bool { return strings.EqualFold(known, host) })
}

// isSameOrigin lets another site only link to the page. It is stricter than
// [http.CrossOriginProtection], which lets every GET through.
func isSameOrigin(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		return strings.EqualFold(origin, "http://"+r.Host) || strings.EqualFold(origin, "https://"+r.Host)
	}
	site := r.Header.Get("Sec-Fetch-Site")
	isLink := r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Dest") == "document"
	return site == "" || site == "same-origin" || isLink
}

func (g *guard) accepts(secret, host string) bool {
	if hmac.Equal([]byte(secret), []byte(g.secret)) {
		return true
	}
	key := g.keyFor(host, false)
	return key != "" && hmac.Equal([]byte(secret), []byte(sign([]byte(key), g.challenge)))
}

func sign(key []byte, message string) string {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(message))
	return hex.EncodeToString(mac.Sum(nil))
}

// keyFor returns the key of the pages at an address, or "" if the user has no key file.
func (g *guard) keyFor(host string, mayCreate bool) string {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.userKey == nil {
		g.userKey = readUserKey(mayCreate)
	}
	if g.userKey == nil {
		return ""
	}
	return sign(g.userKey, strings.ToLower(host))
}

// readUserKey returns nil after any failure, which costs only the outliving of restarts.
func readUserKey(mayCreate bool) []byte {
	folder := os.Getenv("SINTER_CACHE")
	if base, err := os.UserCacheDir(); folder == "" && err == nil {
		folder = filepath.Join(base, "sinter")
	}
	if folder == "" || folder == "off" {
		return nil
	}
	path := filepath.Join(folder, "inspector-key")
	fresh := []byte(rand.Text())
	key, _ := os.ReadFile(path)
	switch {
	case len(key) == len(fresh):
		return key
	case !mayCreate || os.MkdirAll(folder, 0o700) != nil || os.WriteFile(path, fresh, 0o600) != nil:
		return nil
	}
	return fresh
}
