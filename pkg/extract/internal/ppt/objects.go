package ppt

import (
	"bytes"
	"compress/zlib"
	"errors"
	"io"

	"conch.example/conch.git/pkg/extract/internal/cfb"
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/officeart"
	"conch.example/conch.git/pkg/extract/internal/officecrypto"
	"conch.example/conch.git/pkg/extract/internal/raw"
)

// The types of record.
const (
	recDocument         = 0x03E8
	recDocumentAtom     = 0x03E9
	recSlide            = 0x03EE
	recSlideAtom        = 0x03EF
	recNotes            = 0x03F0
	recEnvironment      = 0x03F2
	recSlidePersist     = 0x03F3
	recMaster           = 0x03F8
	recSlideShowInfo    = 0x03F9
	recObjectList       = 0x0409
	recDrawingGroup     = 0x040B
	recDrawing          = 0x040C
	recMarginRole       = 0x0420
	recDocumentInfo     = 0x07D0
	recFontCollection   = 0x07D5
	recObjectReference  = 0x0BC1
	recPlaceholder      = 0x0BC3
	recOutlineReference = 0x0F9E
	recTextHeader       = 0x0F9F
	recTextChars        = 0x0FA0
	recTextStyles       = 0x0FA1
	recTextBytes        = 0x0FA8
	recNumberings       = 0x0FAC
	recOutlineNumbering = 0x0FAE
	recOutlineHeader    = 0x0FAF
	recFont             = 0x0FB7
	recString           = 0x0FBA
	recObjectAtom       = 0x0FC3
	recEmbeddedObject   = 0x0FCC
	recLinkAtom         = 0x0FD3
	recLink             = 0x0FD7
	recSlideNumberField = 0x0FD8
	recMargins          = 0x0FD9
	recMarginsAtom      = 0x0FDA
	recActionRange      = 0x0FDF
	recSlideList        = 0x0FF0
	recAction           = 0x0FF2
	recActionAtom       = 0x0FF3
	recUserEdit         = 0x0FF5
	recDateField        = 0x0FF7
	recGenericDateField = 0x0FF8
	recHeaderField      = 0x0FF9
	recFooterField      = 0x0FFA
	recObjectStorage    = 0x1011
	recRTFDateField     = 0x1015
	recTags             = 0x1388
	recBinaryTag        = 0x138A
	recTagData          = 0x138B
	recDirectory        = 0x1772
	recComment          = 0x2EE0
	recEncryption       = 0x2F14
)

// maxRecord bounds a record, and an embedded file once it is unpacked.
const maxRecord = 64 << 20

var errBroken = errors.New("the deck's directory is broken")

// objects finds the live version of each top-level record. A fast save appends new
// versions and leaves the old ones in the stream, where nothing here looks.
type objects struct {
	limits     *doc.Limits
	stream     *cfb.Stream
	offsets    map[int]int
	document   int
	slidesRead map[int]bool     // by offset
	ciphers    officecrypto.RC4 // if it is encrypted

	// The embedded file that was unpacked last.
	unpackedID int
	unpacked   []byte
}

// readDirectory follows the saves from the last to the first.
func readDirectory(limits *doc.Limits, root *cfb.Entry) (*objects, error) {
	o := &objects{limits: limits, stream: root.Child("PowerPoint Document").Open(), offsets: map[int]int{}, slidesRead: map[int]bool{}, unpackedID: -1}
	user, err := root.Child("Current User").Open().Slice(0, 20)
	if err != nil {
		return nil, err
	}
	last, err := o.recordAt(user.U32(16), recUserEdit, nil)
	if err != nil {
		return nil, err
	}
	o.document = last.Data.U32(16)
	seen := map[int]bool{}
	for edit := last; limits.Keep(doc.EntryCost); {
		directory, err := o.recordAt(edit.Data.U32(12), recDirectory, nil)
		if err != nil {
			return nil, err
		}
		o.addOlder(directory.Data)
		before := edit.Data.U32(8)
		if before == 0 {
			break
		}
		if seen[before] {
			return nil, errBroken
		}
		seen[before] = true
		edit, err = o.recordAt(before, recUserEdit, nil)
		if err != nil {
			return nil, err
		}
	}
	if encryption := last.Data.U32(28); encryption != 0 {
		return o, o.unlock(encryption)
	}
	return o, nil
}

func (o *objects) addOlder(directory raw.Bytes) {
	for len(directory) >= 4 {
		first, count := directory.U32(0)&0xFFFFF, directory.U32(0)>>20
		for i := range min(count, len(directory)/4-1) {
			if _, ok := o.offsets[first+i]; !ok {
				o.offsets[first+i] = directory.U32(4 + 4*i)
			}
		}
		directory = directory.From(4 + 4*count)
	}
}

func (o *objects) unlock(id int) error {
	header, err := o.load(id, recEncryption)
	if err != nil {
		return err
	}
	o.ciphers, err = officecrypto.OpenRC4(header.Data, officecrypto.PowerPointPassword)
	if err != nil {
		return doc.Locked()
	}
	return nil
}

// load reads the object with an identifier, which must be of a type.
func (o *objects) load(id, recordType int) (officeart.Record, error) {
	offset, ok := o.offsets[id]
	if !ok {
		return officeart.Record{}, errBroken
	}
	var decrypt func(dst, src []byte)
	if o.ciphers != nil {
		decrypt = o.ciphers(id).XORKeyStream
	}
	return o.recordAt(offset, recordType, decrypt)
}

// loadSlide is load for a slide. Only a broken list leads to one twice.
func (o *objects) loadSlide(id int) (officeart.Record, error) {
	if o.slidesRead[o.offsets[id]] {
		return officeart.Record{}, errBroken
	}
	o.slidesRead[o.offsets[id]] = true
	return o.load(id, recSlide)
}

func (o *objects) recordAt(offset, recordType int, decrypt func(dst, src []byte)) (officeart.Record, error) {
	read := func(at, size int) (raw.Bytes, error) {
		data, err := o.stream.Slice(at, size)
		if decrypt != nil {
			decrypt(data, data)
		}
		o.limits.Spend(len(data))
		return data, err
	}
	header, err := read(offset, officeart.HeaderSize)
	if err != nil {
		return officeart.Record{}, err
	}
	record := officeart.Parse(header)
	if record.Type != recordType || int64(record.Size) > o.stream.Len() {
		return officeart.Record{}, errBroken
	}
	if record.Size > maxRecord {
		return officeart.Record{}, doc.PastLimit("It has a slide or an object of more than %d MB", maxRecord>>20)
	}
	record.Data, err = read(offset+officeart.HeaderSize, record.Size)
	return record, err
}

// unpack returns an embedded file. Only the last one stays in memory.
func (o *objects) unpack(id int) ([]byte, error) {
	if id == o.unpackedID {
		return o.unpacked, nil
	}
	record, err := o.load(id, recObjectStorage)
	if err != nil {
		return nil, err
	}
	file := record.Data
	if record.Instance == 1 {
		packed, err := zlib.NewReader(bytes.NewReader(record.Data.From(4)))
		if err != nil {
			return nil, err
		}
		// PowerPoint often leaves the end of the compressed data out, so the stated
		// size says where to stop.
		var buf bytes.Buffer
		_, err = io.CopyN(&buf, o.limits.Unpack(packed), int64(min(record.Data.U32(0), maxRecord)))
		if err != nil {
			return nil, err
		}
		file = buf.Bytes()
	}
	o.unpackedID, o.unpacked = id, file
	return file, nil
}

// An embeddedFile reads one that is unpacked when it is needed.
type embeddedFile struct {
	objects *objects
	id      int
}

func (f embeddedFile) ReadAt(p []byte, offset int64) (int, error) {
	data, err := f.objects.unpack(f.id)
	if err != nil {
		return 0, err
	}
	return bytes.NewReader(data).ReadAt(p, offset)
}
