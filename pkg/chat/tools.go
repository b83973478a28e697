package chat

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"conch.example/conch.git/internal/table"
	"conch.example/conch.git/internal/tools"
	"conch.example/conch.git/pkg/picture"
	"conch.example/conch.git/pkg/prompt"
	"conch.example/conch.git/pkg/sniff"
)

// offerTools lets the model search, read and query the attachments that it was
// given, if it can gain by that.
func (o *outgoing) offerTools(ctx context.Context, req *request, all []given) {
	can := req.Model.Capabilities
	if o.turn.noTools || o.service.opt.NoTools || !can.Tools || !slices.ContainsFunc(all, given.needsTools) {
		return
	}
	var inputs []prompt.Input
	var opt tools.Options
	for _, g := range slices.Backward(all) {
		opt.Encoding = cmp.Or(g.turn.shape.Encoding, opt.Encoding)
		opt.OCRLanguage = cmp.Or(g.turn.shape.OCRLanguage, opt.OCRLanguage)
		if g.holdsFiles() {
			opt.Members = g.turn.shape.Members
		}
	}
	for i, own := range slices.Backward(o.copies.distinctInputs(ctx, all)) {
		// The tools follow one set of rules, so an archive that was read by others stays out of reach.
		if all[i].holdsFiles() && !reflect.DeepEqual(all[i].turn.shape.Members, opt.Members) {
			continue
		}
		for _, in := range own {
			if !in.spent {
				inputs = append(inputs, in.later())
			}
		}
	}
	if len(inputs) == 0 {
		return
	}
	if can.Images {
		opt.Pictures = &picture.Limits{Side: can.ImageSide, Bytes: can.ImageBytes, Types: can.ImageTypes}
	}
	set := tools.ForAttachments(inputs, opt)
	req.Tools, req.close = set.Tools(), set.Close
}

// needsTools reports whether an attachment was cut, or is a table. Of one that an
// earlier version sent, only its card says so.
func (g given) needsTools() bool {
	a := g.attachment
	return g.More || g.Table || a.Status == prompt.Cut || table.CanQuery(a.Type, a.Name)
}

func (g given) holdsFiles() bool { return g.Nested || g.attachment.Family == sniff.Archive }
