package main

import (
	"fmt"
	"io"
	"text/tabwriter"
)

// result is one line of the table, as text.
type result struct {
	row
	ours, against, theirs, ratio, target string
	missed                               bool
}

// timeRatio makes the line for two times in seconds.
func timeRatio(r row, ours float64, against string, theirs float64, t target) result {
	line := result{row: r, ours: seconds(ours), against: against, theirs: seconds(theirs)}
	if t.atMost || t.bound == 0 && ours > theirs {
		line.judge(ours/theirs, "x the time", t)
	} else {
		line.judge(theirs/ours, "x faster", t)
	}
	return line
}

func (line *result) judge(ratio float64, unit string, t target) {
	line.ratio = number(ratio) + unit
	switch {
	case t.atMost:
		line.target, line.missed = fmt.Sprintf("at most %gx", t.bound), ratio > t.bound
	case t.bound != 0:
		line.target, line.missed = fmt.Sprintf("at least %gx", t.bound), ratio < t.bound
	}
}

// compareAllocation adds a line for the bytes that work allocates from a cold
// start, over the size of its input.
func (b *bench) compareAllocation(r row, work func() error, inputBytes int, t target) error {
	if !b.wants(r) {
		return nil
	}
	n, err := allocated(work)
	if err != nil {
		return fmt.Errorf("%v: %w", r, err)
	}
	line := result{row: r, ours: kilobytes(int(n)), against: "the input", theirs: kilobytes(inputBytes)}
	line.judge(float64(n)/float64(inputBytes), "x the bytes", t)
	b.results = append(b.results, line)
	return nil
}

// figure adds a line that is not a ratio, such as a count or a share of a time.
// The goal says in words what is asked for, or is empty.
func (b *bench) figure(r row, value, goal string, met bool) {
	if b.wants(r) {
		b.results = append(b.results, result{row: r, ours: value, target: goal, missed: goal != "" && !met})
	}
}

// number gives three significant digits, and never an exponent.
func number(v float64) string {
	switch {
	case v >= 100:
		return fmt.Sprintf("%.0f", v)
	case v >= 10:
		return fmt.Sprintf("%.1f", v)
	}
	return fmt.Sprintf("%.2f", v)
}

func seconds(s float64) string {
	for _, unit := range []string{"s", "ms", "µs"} {
		if s >= 1 {
			return number(s) + " " + unit
		}
		s *= 1000
	}
	return number(s) + " ns"
}

func kilobytes(n int) string { return number(float64(n)/1000) + " KB" }

// printTable writes a Markdown table that also reads well in a terminal.
func printTable(out io.Writer, results []result) error {
	w := tabwriter.NewWriter(out, 0, 0, 1, ' ', 0)
	line := func(cells ...string) {
		for _, c := range cells {
			fmt.Fprintf(w, "| %s\t", c)
		}
		fmt.Fprintln(w, "|")
	}
	line("Feature", "Interface", "Size", "Sinter", "Against", "Theirs", "Ratio", "Target")
	line("---", "---", "---", "---", "---", "---", "---", "---")
	for _, r := range results {
		if r.missed {
			r.target += ": MISSED"
		}
		line(r.feature, r.via, r.size, r.ours, r.against, r.theirs, r.ratio, r.target)
	}
	return w.Flush()
}
