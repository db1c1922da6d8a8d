package reflect_test

import (
	"os"
	"testing"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

// BenchmarkCorpus is for profiling. cmd/bench/run has the comparisons.
func BenchmarkCorpus(b *testing.B) {
	var files [][]byte
	for _, path := range oracle.Corpus(b) {
		data, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		files = append(files, data)
	}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if m, err := spirv.Parse("module", files[i%len(files)]); err == nil {
			_, _ = reflect.Of(m) // TestCorpusReflects looks at the errors
		}
	}
}
