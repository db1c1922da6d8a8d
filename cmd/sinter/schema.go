package main

import (
	"bytes"

	"github.com/sinter/sinter/internal/output"
	"github.com/sinter/sinter/materialsystem/material"
)

type schemaCommand struct {
	Output string `short:"o" placeholder:"OUT.json" help:"Write it to this file instead."`
}

func (*schemaCommand) Help() string {
	return `With it, a TOML editor completes keys and words, explains them, and marks mistakes.
One schema serves both kinds of file.

Example:
    sinter schema -o sinter.schema.json`
}

func (c *schemaCommand) Run(con *console) error {
	if c.Output == "" {
		_, err := con.out.Write(material.Schema())
		return err
	}
	kind := output.FileKind("a schema of Sinter's", func(head []byte) bool {
		return bytes.Contains(head, []byte(`"title": "Sinter material or template"`))
	})
	return new(output.Inputs).Write(c.Output, kind, material.Schema())
}
