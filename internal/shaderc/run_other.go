//go:build !linux

package shaderc

import "os/exec"

func runChild(cmd *exec.Cmd) error { return cmd.Run() }
