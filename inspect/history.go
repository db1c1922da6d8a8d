package inspect

import (
	"context"
	"slices"
)

// history is a document's undo and redo. Globals that were changed beside it are in it too.
type history struct {
	undo, redo []step
	// gesture names the drag that made the newest step, so that the whole drag is one.
	gesture string
}

// step is a state to return to: a global's, or else the document's text.
type step struct {
	text   []byte
	global *globalValue
}

const maxSteps = 200

// record notes the state before an edit.
func (h *history) record(before step, gesture string) {
	h.redo = nil
	if gesture != "" && gesture == h.gesture {
		return
	}
	h.gesture = gesture
	h.undo = append(h.undo, before)
	h.undo = slices.Delete(h.undo, 0, max(len(h.undo)-maxSteps, 0))
}

// travel returns to the newest step of one list, and adds the state that it leaves to the other.
func (d *document) travel(ctx context.Context, from, to *[]step) error {
	if len(*from) == 0 {
		return nil
	}
	last := len(*from) - 1
	target := (*from)[last]
	left := step{text: d.text}
	var err error
	if target.global != nil {
		left = step{global: d.in.globalNow(target.global.name)}
		err = d.in.restoreGlobal(target.global)
	} else {
		err = d.show(ctx, target.text)
	}
	if err != nil {
		return err
	}
	*from = (*from)[:last]
	*to = append(*to, left)
	d.history.gesture = ""
	return nil
}
