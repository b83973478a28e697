package msg

import (
	"errors"
	"io"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/raw"
)

// primer is what the dictionary holds at the start, as [MS-OXRTFCP] lays down.
const primer = `{\rtf1\ansi\mac\deff0\deftab720{\fonttbl;}{\f0\fnil \froman \fswiss \fmodern \fscript \fdecor MS Sans SerifSymbolArialTimes New RomanCourier{\colortbl\red0\green0\blue0` +
	"\r\n" + `\par \pard\plain\f0\fs20\b\i\u\tab\tx`

// unpackRTF returns a body's RTF. It is about as large as its header states, at most.
func unpackRTF(data raw.Bytes) ([]byte, error) {
	const headerSize, dictionarySize, maxRTF = 16, 4096, 2 * maxText
	switch string(data.Slice(8, 4)) {
	case "MELA":
		return data.From(headerSize), nil
	case "LZFu":
	default:
		return nil, errors.New("the body is packed in an unknown way")
	}
	size := data.U32(4)
	if size > maxRTF {
		return nil, doc.PastLimit("Its text is larger than %d MB", maxRTF>>20)
	}
	// The dictionary is the end of the output, with the primer before it.
	out := append(make([]byte, dictionarySize, 2*dictionarySize+min(size, 8*len(data))), primer...)
	start := len(out)
	for at := headerSize; at < len(data) && len(out)-start <= size; {
		flags := data[at]
		at++
		for bit := 0; bit < 8 && at < len(data); bit++ {
			if flags>>bit&1 == 0 {
				out = append(out, data[at])
				at++
				continue
			}
			reference := data.U8(at)<<8 | data.U8(at+1)
			at += 2
			back := (len(out) - reference>>4) % dictionarySize
			if back == 0 {
				return out[start:], nil
			}
			for range reference&0xF + 2 {
				out = append(out, out[len(out)-back])
			}
		}
	}
	if len(out)-start < size {
		return out[start:], io.ErrUnexpectedEOF
	}
	return out[start:], nil
}
