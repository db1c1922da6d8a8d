package main

import (
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestTableJudgesRatios(t *testing.T) {
	taking := func(d time.Duration) side {
		return func(n int) (time.Duration, error) {
			time.Sleep(roundTime)
			return time.Duration(n) * d, nil
		}
	}
	b := &bench{rowFilter: regexp.MustCompile("kept")}
	for _, size := range []string{"kept", "filtered out"} {
		err := b.compare(row{"link", "Go", size}, taking(2*time.Microsecond),
			peer{"slow", taking(time.Millisecond), faster(250)},
			peer{"quick", taking(time.Microsecond), within(1.5)})
		if err != nil {
			t.Fatal(err)
		}
	}
	var out strings.Builder
	if err := printTable(&out, b.results); err != nil {
		t.Fatal(err)
	}
	_, got, _ := strings.Cut(strings.Join(strings.Fields(out.String()), " "), "--- | | ")
	want := "link | Go | kept | 2.00 µs | slow | 1.00 ms | 500x faster | at least 250x | " +
		"| link | Go | kept | 2.00 µs | quick | 1.00 µs | 2.00x the time | at most 1.5x: MISSED |"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
