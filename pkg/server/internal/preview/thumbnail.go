package preview

import (
	"context"
	"errors"
	"fmt"
	"io"

	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/picture"
	"conch.example/conch.git/pkg/store"
)

// Thumbnail returns an upright PNG or JPEG of a stored picture, at most side pixels
// wide and high. For anything else, or a damaged one, the error's code is no_picture.
func Thumbnail(ctx context.Context, s *store.Store, id string, side int) ([]byte, error) {
	key := fmt.Sprint("thumbnail-", side)
	if kept, err := s.OpenDerived(ctx, id, key); err == nil {
		defer kept.Close()
		return io.ReadAll(kept)
	}
	f, a, err := s.OpenAttachment(ctx, id)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if !picture.Reads(a.Type) {
		return nil, &chat.Error{Code: "no_picture", Message: a.Name + " is not a picture"}
	}
	original := make([]byte, a.Size)
	if _, err := io.ReadFull(f, original); err != nil {
		return nil, err
	}
	p, err := picture.Thumbnail(ctx, original, side)
	if e, ok := errors.AsType[*picture.Error](err); ok {
		err = &chat.Error{Code: "no_picture", Message: a.Name + ": " + e.Reason}
	}
	if err != nil {
		return nil, err
	}
	_ = s.PutDerived(ctx, id, key, func(w io.Writer) error { // It can be made again.
		_, err := w.Write(p.Data)
		return err
	})
	return p.Data, nil
}
