package vk

/*
#include <stdint.h>
extern uint32_t sinterDebugMessage(uint32_t severity, uint32_t kinds, void *data, uintptr_t listener);
*/
import "C"

import (
	"runtime/cgo"
	"unsafe"
)

// Listener passes debug messages to a Go function, on whichever thread raised them.
type Listener cgo.Handle

// NewListener returns a listener that must be closed after its instance is destroyed.
func NewListener(receive func(severity uint32, id, text string)) Listener {
	return Listener(cgo.NewHandle(receive))
}

// Attach makes info deliver to l.
func (l Listener) Attach(info *DebugUtilsMessengerCreateInfoEXT) {
	info.PfnUserCallback, info.PUserData = C.sinterDebugMessage, uintptr(l)
}

// Close releases the listener.
func (l Listener) Close() { cgo.Handle(l).Delete() }

//export sinterDebugMessage
func sinterDebugMessage(severity, _ C.uint32_t, data unsafe.Pointer, listener C.uintptr_t) C.uint32_t {
	message := (*DebugUtilsMessengerCallbackDataEXT)(data)
	text := func(p *byte) string { return C.GoString((*C.char)(unsafe.Pointer(p))) }
	cgo.Handle(listener).Value().(func(uint32, string, string))(uint32(severity), text(message.PMessageIdName), text(message.PMessage))
	return 0
}
