// Command gen assembles each listing in a folder into a .dxbc file beside it.
package main

import (
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/sinter/sinter/dxbc/internal/asm"
)

func main() {
	listings, err := filepath.Glob(filepath.Join(os.Args[1], "*.asm"))
	if err != nil {
		log.Fatal(err)
	}
	for _, path := range listings {
		if err := assemble(path); err != nil {
			log.Fatalf("%s: %v", path, err)
		}
	}
}

func assemble(path string) error {
	listing, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file, err := asm.Assemble(string(listing))
	if err != nil {
		return err
	}
	return os.WriteFile(strings.TrimSuffix(path, ".asm")+".dxbc", file, 0o644)
}
