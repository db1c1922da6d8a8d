package inspect

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"time"

	"github.com/sinter/sinter/inspect/internal/sheet"
	"github.com/sinter/sinter/materialsystem/material"
)

// obstacle is why a file that someone else has saved cannot be taken in: an error, or conflicts.
type obstacle struct {
	theirs    []byte
	err       error
	conflicts []sheet.Conflict
	// events is the system's count. Mending some other file may clear the way.
	events uint64
}

// stamp names a version of the file, so that nobody settles conflicts which they have not seen.
func (o *obstacle) stamp() string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(o.theirs)) }

func (o *obstacle) Error() string {
	if o.err != nil {
		return "the file on disk has to be mended first: " + o.err.Error()
	}
	return "the file has changed on disk in ways that conflict with these edits; choose which to keep first"
}

// followEvery is how long a save of a file takes to show while a draft hides it from the system.
const followEvery = 250 * time.Millisecond

func (in *Inspector) startFollowing() {
	ds := &in.documents
	ds.mu.Lock()
	defer ds.mu.Unlock()
	if !ds.isFollowing {
		ds.isFollowing = true
		go in.follow()
	}
}

// follow runs while some file has unsaved edits, with or without a page.
func (in *Inspector) follow() {
	ticker := time.NewTicker(followEvery)
	defer ticker.Stop()
	for range ticker.C {
		unsaved := in.documents.toFollow()
		err := in.work(in.ctx, func(ctx context.Context) error {
			for _, d := range unsaved {
				if d.mu.TryLock() { // whoever has it is catching up anyway
					d.catchUpWithFile(ctx)
					d.mu.Unlock()
				}
			}
			return nil
		})
		if err != nil || len(unsaved) == 0 {
			return
		}
	}
}

// toFollow notes that the following ends if it returns none.
func (ds *documents) toFollow() []*document {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	unsaved := slices.DeleteFunc(ds.unsavedLocked(), func(d *document) bool { return d.file == "" })
	ds.isFollowing = len(unsaved) > 0
	return unsaved
}

// catchUp takes in what has happened to the material outside the inspector.
func (d *document) catchUp(ctx context.Context, linked *material.Material) {
	switch {
	case d.file != "":
		d.catchUpWithFile(ctx)
	case !d.isUnsaved():
		d.request, d.definition = linked.Request(), linked.Definition()
	}
}

func (d *document) catchUpWithFile(ctx context.Context) {
	theirs, err := d.in.system.ReadFile(d.file)
	next := &obstacle{theirs: theirs, err: err, events: d.in.system.Status().Events}
	known := d.obstacle
	switch {
	case err != nil:
	case d.base != nil && bytes.Equal(theirs, d.base):
		next = nil
	case known != nil && known.events == next.events && bytes.Equal(known.theirs, theirs):
		return
	default:
		next.conflicts, next.err = d.takeIn(ctx, theirs)
		if next.conflicts == nil && next.err == nil {
			next = nil
		}
	}
	if ctx.Err() != nil && next != nil {
		return
	}
	if (known == nil) != (next == nil) || known != nil && !bytes.Equal(known.theirs, theirs) {
		d.in.edits.Add(1)
	}
	d.obstacle = next
}

// takeIn makes a newer file the base, with what is unsaved merged into it, unless they conflict.
func (d *document) takeIn(ctx context.Context, theirs []byte) ([]sheet.Conflict, error) {
	if _, err := d.parse(theirs); err != nil {
		return nil, err
	}
	if !d.isUnsaved() {
		// An editor that is halfway through saving must not be merged into the history.
		if _, err := d.inherited(); err != nil {
			return nil, err
		}
		return nil, d.rebase(ctx, theirs, theirs)
	}
	merged, conflicts, err := d.merge(d.base, d.text, theirs, sheet.Mine)
	if conflicts != nil || err != nil {
		return conflicts, err
	}
	return nil, d.rebase(ctx, theirs, merged)
}

func (d *document) merge(base, mine, theirs []byte, winner sheet.Side) ([]byte, []sheet.Conflict, error) {
	var sheets [3]*sheet.Sheet
	for i, text := range [][]byte{base, mine, theirs} {
		parsed, err := d.parse(text)
		if err != nil {
			return nil, nil, err
		}
		sheets[i] = parsed
	}
	merged, conflicts, err := sheet.Merge(sheets[0], sheets[1], sheets[2], winner)
	if err != nil {
		return nil, nil, fmt.Errorf("%s cannot be merged with the unsaved edits: %w", d.file, err)
	}
	return merged.Bytes(), conflicts, nil
}

// rebase also merges their changes into the history, so that undo never takes them out.
func (d *document) rebase(ctx context.Context, theirs, text []byte) error {
	old := d.base
	if err := d.showOver(ctx, theirs, text); err != nil {
		return err
	}
	for _, steps := range []*[]step{&d.history.undo, &d.history.redo} {
		var kept []step
		for _, s := range *steps {
			var err error
			if s.global == nil {
				s.text, _, err = d.merge(old, s.text, theirs, sheet.Mine)
			}
			if err == nil {
				kept = append(kept, s)
			}
		}
		*steps = kept
	}
	d.history.gesture = ""
	return nil
}

// resolve settles the conflicts with a version of the file. Undo gives the other side's.
func (d *document) resolve(ctx context.Context, stamp string, winner, loser sheet.Side) error {
	o := d.obstacle
	if o == nil || o.conflicts == nil || o.stamp() != stamp {
		return errors.New("the file has changed again; look at it once more")
	}
	won, _, winErr := d.merge(d.base, d.text, o.theirs, winner)
	lost, _, loseErr := d.merge(d.base, d.text, o.theirs, loser)
	if err := errors.Join(winErr, loseErr); err != nil {
		return err
	}
	if err := d.rebase(ctx, o.theirs, won); err != nil {
		return err
	}
	d.obstacle = nil
	d.history.record(step{text: lost}, "")
	return nil
}
