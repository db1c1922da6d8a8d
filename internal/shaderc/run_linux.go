package shaderc

import (
	"os/exec"
	"runtime"
	"syscall"
)

// runChild runs a program that ends with this process, which need not wait for it.
func runChild(cmd *exec.Cmd) error {
	runtime.LockOSThread() // Linux sends the signal when the starting thread ends
	defer runtime.UnlockOSThread()
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd.Run()
}
