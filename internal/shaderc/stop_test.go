package shaderc

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/spirv"
)

func TestJobsMoveToAProgramWhileUnwantedOnesAreStuck(t *testing.T) {
	library, err := Open("")
	if err != nil {
		oracle.Missing(t, "libshaderc")
	}
	job := Job{Name: "a", Text: "#version 450\nvoid main() {}", Stage: Compute, Target: spirv.Version1_3}
	unwanted, abandon := context.WithCancel(t.Context())
	defer abandon()
	if library.InProcess() {
		entered, release := make(chan struct{}, 10*maxAbandoned), make(chan struct{}) // shaderc may ask again
		stuck := job
		stuck.Text += "\n#include \"b\"\n"
		stuck.Include = func(string, bool, int) (string, string, error) {
			entered <- struct{}{}
			<-release
			return "", "", errors.New("released")
		}
		var jobs sync.WaitGroup
		defer jobs.Wait()
		defer close(release)
		for range maxAbandoned {
			jobs.Go(func() { _, _ = library.Until(unwanted).Preprocess(stuck) })
			<-entered
		}
	}
	abandon()
	for deadline := time.Now().Add(20 * time.Second); library.Until(t.Context()).InProcess(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("jobs stay in this process")
		}
	}
	if _, err := library.Until(t.Context()).Compile(job, "a"); err != nil {
		t.Error(err)
	}
	if _, err := library.Until(unwanted).Compile(job, "a"); !errors.Is(err, context.Canceled) {
		t.Errorf("an unwanted job gave %v", err)
	}
}
