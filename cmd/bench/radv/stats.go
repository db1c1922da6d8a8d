//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// shaderStats is part of what RADV_DEBUG=shaderstats prints for one stage.
type shaderStats struct {
	stage                       string
	instructions, vgprs, spills int
}

var (
	statsBlock = regexp.MustCompile(`(?s)(\w+)[^\n]*:\n\*\*\* SHADER STATS \*\*\*(.*?)\*{20}`)
	statsLine  = regexp.MustCompile(`(?m)^(.+): (\d+)$`)
)

func parseStats(report string) ([]shaderStats, error) {
	var stages []shaderStats
	for _, block := range statsBlock.FindAllStringSubmatch(report, -1) {
		values := map[string]int{}
		for _, line := range statsLine.FindAllStringSubmatch(block[2], -1) {
			values[line[1]], _ = strconv.Atoi(line[2]) // a hash may overflow, and is not read
		}
		stages = append(stages, shaderStats{
			stage:        strings.ToLower(block[1]),
			instructions: values["Instructions"],
			vgprs:        values["VGPRs"],
			spills:       values["Spilled VGPRs"] + values["Spilled SGPRs"],
		})
	}
	if len(stages) == 0 || stages[0].instructions == 0 || stages[0].vgprs == 0 {
		return nil, fmt.Errorf("cannot find the statistics in what RADV printed:\n%s", report)
	}
	return stages, nil
}

// processorTime is what the process has used so far. RADV compiles on the calling
// thread and waits for nothing, so this is its time without other programs' share.
func processorTime() (time.Duration, error) {
	var usage syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), err
}

// captureStderr returns what C code writes to the standard error while work runs.
func captureStderr(work func() error) (string, error) {
	file, err := os.CreateTemp("", "sinter-radv")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	original, err := syscall.Dup(syscall.Stderr)
	if err != nil {
		return "", err
	}
	defer syscall.Close(original)
	if err := syscall.Dup3(int(file.Fd()), syscall.Stderr, 0); err != nil {
		return "", err
	}
	workErr := work()
	restoreErr := syscall.Dup3(original, syscall.Stderr, 0)
	text, readErr := os.ReadFile(file.Name())
	return string(text), errors.Join(workErr, restoreErr, readErr)
}
