package chat

import (
	"encoding/json"
	"reflect"
	"testing"

	"conch.example/conch.git/pkg/store"
)

// An event is written by one library and read by another, so the two must agree
// on whatever is written, and damage must be no more than an error.
func FuzzDecode(f *testing.F) {
	f.Add(`{"turn":2,"text":"a\u2028\ud83d\ude00<\u0000\\","engine":"e","model":"m","replace":true,"error":{"code":"c","hint":"h"},"learnt":{"tokens":9}}`)
	f.Add(`{"attachments":[{"id":"a","mimeType":"t","size":3,"asSent":true,"warnings":[{"kind":"k"}]}],"time":"2026-01-02T03:04:05Z","told":["x"]}`)
	f.Add(`{"attachments":[],"host":"h","shape":{"budget":{},"numbers":true},"sent":[{"text":{"inline":"é"},"pictures":[{"sum":"s","width":2}],"files":[{"path":"p"}]}]}`)
	f.Fuzz(func(t *testing.T, payload string) {
		_, _ = decode("", store.Event{Payload: []byte(payload)})
		var r, want record
		if json.Unmarshal([]byte(payload), &r) != nil {
			return
		}
		written := r.entry().Payload
		if json.Unmarshal(written, &want) != nil {
			return
		}
		got, err := decode("", store.Event{Type: want.Type, Seq: want.Seq, Time: want.Time, Payload: written})
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v; want %+v", written, got, err, want)
		}
	})
}
