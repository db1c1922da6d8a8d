package store

import "slices"

func (in *Instance) uploadBuffers() error {
	for _, c := range in.look.choices {
		if c.data == nil || c.inherited || !slices.Contains(in.rewritten, c.name) {
			continue
		}
		if err := c.descriptors[0].claim.(*bufferClaim).Value.Write(0, c.data); err != nil {
			return err
		}
	}
	in.rewritten = nil
	return nil
}
