// Command empty does nothing. It is the baseline for the time that a Go program
// with cgo takes to start and exit.
package main

import "C"

func main() {}
