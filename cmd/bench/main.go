// Command bench times Sinter beside its peers, in one run, and prints a table
// of ratios. Start it with cmd/bench/run, which builds the peers that need it.
//
// A suite is an exported method of [bench] with the signature func() error, in
// any file of this folder. It prepares its inputs, then calls compare or figure
// for each row. Files that call a peer through cgo have the build tag "peers".
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"runtime/pprof"
	"strings"
	"time"
)

// bench is one run. It is for one goroutine.
type bench struct {
	rowFilter *regexp.Regexp
	budget    time.Duration // for each comparison
	scratch   string        // a folder that lasts as long as the run
	programs  map[string]string
	results   []result
}

func main() {
	filter := flag.String("run", "", "`SUITE[/ROW]`: regular expressions for the suites, and the rows of them, to run")
	budget := flag.Duration("time", time.Second, "how long to spend on each comparison")
	profile := flag.String("cpuprofile", "", "write a profile of the whole run to `FILE`")
	flag.Parse()
	// cmd/bench/run sets this for the peers in this process. It would slow the start of others.
	os.Unsetenv("LD_PRELOAD")
	// Otherwise Mesa would compile each shader in the first round only.
	os.Setenv("MESA_SHADER_CACHE_DISABLE", "true")
	if err := profiled(*profile, func() error { return run(*filter, *budget) }); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// profiled makes a call, with a CPU profile if path is not empty.
func profiled(path string, call func() error) error {
	if path == "" {
		return call()
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if err := pprof.StartCPUProfile(file); err != nil {
		return errors.Join(err, file.Close())
	}
	err = call()
	pprof.StopCPUProfile()
	return errors.Join(err, file.Close())
}

func run(filter string, budget time.Duration) error {
	suitePattern, rowPattern, _ := strings.Cut(filter, "/")
	suiteFilter, suiteErr := regexp.Compile("(?i)" + suitePattern)
	rowFilter, rowErr := regexp.Compile("(?i)" + rowPattern)
	if err := errors.Join(suiteErr, rowErr); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "sinter-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	b := &bench{rowFilter: rowFilter, budget: budget, scratch: scratch, programs: map[string]string{}}
	var failures []error
	for method, value := range reflect.ValueOf(b).Methods() {
		if suite, ok := value.Interface().(func() error); ok && suiteFilter.MatchString(method.Name) {
			if err := suite(); err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", method.Name, err))
			}
		}
	}
	if len(b.results) == 0 && len(failures) == 0 {
		return fmt.Errorf("nothing matches %q", filter)
	}
	return errors.Join(printTable(os.Stdout, b.results), errors.Join(failures...))
}
